import random
import socket
from collections import defaultdict
from datetime import timedelta

import pytest
from django.utils import timezone
from standardwebhooks import Webhook, WebhookVerificationError

from config.stack.system import wait_until
from routing.events.feed import last_number, number_events
from routing.webhooks import outbox, sender, transport
from routing.webhooks.endpoints import OLD_SECRET_LASTS, rotate_secret
from routing.webhooks.models import Delivery
from routing.webhooks.progress import lag_seconds, oldest_needed_sequence
from routing.webhooks.transport import Attempt
from tests.routing.webhooks.receiver import LOOPBACK, receiving
from tests.routing.webhooks.sending import hook, last_attempt, send

pytestmark = pytest.mark.django_db


def test_a_webhook_is_signed_names_its_actor_and_carries_its_ticket(api, receiver):
    api.ticket("before")
    endpoint = hook(f"{receiver.url}?key=1", event_types=["assignment.assigned", "ticket.cancelled"])
    api.agent("ana")
    api.ticket("T1", age=60, subject="Ça ne marche pas", language="fr")
    assignment = api.next("ana")

    send()

    (request,) = receiver.received
    event = Webhook(endpoint.secret).verify(request.body, request.headers)
    assert (event["type"], event["actor"], event["agent"]) == ("assignment.assigned", "token:tests", "ana")
    assert (event["assignment"], event["ticket"]) == (assignment, assignment["ticket"])
    assert (request.path, request.headers["webhook-id"]) == ("/hook?key=1", f"evt_{event['id']}")
    assert Delivery.objects.get().status == "delivered"


def test_an_old_secret_signs_for_a_day(api, receiver):
    endpoint = hook(receiver.url)
    old = endpoint.secret
    rotate_secret(endpoint, "tests")
    api.ticket("T1")
    send()

    (request,) = receiver.received
    assert old != endpoint.secret
    assert all(Webhook(secret).verify(request.body, request.headers) for secret in (old, endpoint.secret))
    endpoint.previous_secret_until -= OLD_SECRET_LASTS
    with pytest.raises(WebhookVerificationError):
        Webhook(old).verify(request.body, transport.signed_headers(endpoint, Delivery.objects.get(), timezone.now()))


def test_a_failure_holds_back_only_its_own_ticket(api, receiver):
    hook(receiver.url)
    receiver.answer = lambda handler, request: handler.reply(500 if request.event["ticket"]["id"] == "A" else 200)
    for ticket in "AB":
        api.ticket(ticket)
        api.ok("POST", f"/tickets/{ticket}/cancel")

    send()
    assert sorted(receiver.seen()) == [("A", "ticket.created"), ("B", "ticket.cancelled"), ("B", "ticket.created")]
    assert lag_seconds(timezone.now() + timedelta(minutes=1)) >= 60

    (failed,) = (request for request in receiver.received if request.event["ticket"]["id"] == "A")
    receiver.received.clear()
    receiver.answer = lambda handler, request: handler.reply(204)
    send(seconds=2)
    assert receiver.seen() == [("A", "ticket.created"), ("A", "ticket.cancelled")]
    assert receiver.received[0].body == failed.body
    assert lag_seconds() == 0


def test_waits_double_up_to_a_limit_and_honour_retry_after(api, receiver):
    for attempts, most in [(1, 1), (2, 2), (7, 64), (11, 600), (10_000, 600)]:
        assert 0.8 * most <= outbox.back_off(attempts).total_seconds() <= most
    hook(receiver.url)
    receiver.answer = lambda handler, request: handler.reply(429, Retry_After=120)
    api.ticket("T1")

    for seconds, requests in [(0, 1), (60, 1), (121, 2)]:
        send(seconds=seconds)
        assert len(receiver.received) == requests


def test_a_delivery_is_given_up_in_the_end_and_can_be_sent_again(api, receiver):
    hook(receiver.url)
    receiver.answer = lambda handler, request: handler.reply(400 if "created" in request.event["type"] else 200)
    api.ticket("T1")
    api.ok("POST", "/tickets/T1/cancel")
    send()
    send(days=3, seconds=1)
    assert list(Delivery.objects.order_by("pk").values_list("status", flat=True)) == ["failed", "delivered"]

    receiver.answer = lambda handler, request: handler.reply()
    assert outbox.redeliver(Delivery.objects.filter(status="failed"), timezone.now()) == 1
    send()

    assert receiver.received[-1].headers["webhook-id"] == receiver.received[0].headers["webhook-id"]
    assert outbox.prune(timezone.now() + timedelta(days=11)) == 2
    assert Delivery.objects.get().status == "failed"


def test_a_dead_senders_lease_ends_and_its_late_answer_is_ignored(api, receiver):
    endpoint, now = hook(receiver.url), timezone.now()
    api.ticket("T1")
    number_events()
    outbox.enqueue(endpoint.pk, now)
    (lost,) = outbox.claim(endpoint, 8, now)

    assert outbox.claim(endpoint, 8, now + outbox.LEASE / 2) == []
    send(seconds=outbox.LEASE.total_seconds())
    outbox.settle(endpoint.pk, [(lost, Attempt(at=now, status_code=500))], now)

    assert (Delivery.objects.get().status, Delivery.objects.get().due_at) == ("delivered", None)


def test_a_paused_endpoint_catches_up(api, receiver):
    endpoint = hook(receiver.url, active=False)
    api.ticket("T1")
    send()
    assert (receiver.received, oldest_needed_sequence()) == ([], None)

    hook(receiver.url, active=True)
    assert oldest_needed_sequence() == endpoint.cursor + 1
    assert lag_seconds() > 0
    send()

    assert receiver.seen() == [("T1", "ticket.created")]
    assert oldest_needed_sequence() == last_number() + 1


def test_an_endpoint_that_is_down_is_only_probed(api, receiver):
    hook(receiver.url)
    receiver.answer = lambda handler, request: handler.reply(503)
    api.ok("POST", "/tickets/bulk", [{"id": f"T{number}"} for number in range(100)])

    send()

    assert len(receiver.received) <= sender.DOWN_AFTER_FAILURES + sender.ATTEMPTS_AT_ONCE


def test_a_redirect_is_not_followed(api, receiver):
    hook(receiver.url)
    receiver.answer = lambda handler, request: handler.reply(307, Location=f"{receiver.url}/elsewhere")
    api.ticket("T1")
    send()

    assert [request.path for request in receiver.received] == ["/hook"]
    assert (Delivery.objects.get().status, last_attempt().status_code) == ("pending", 307)


def test_an_endless_answer_is_cut_short(api, receiver):
    def flood(handler, request):
        handler.wfile.write(b"HTTP/1.1 200 OK\r\n\r\n")
        while True:
            handler.wfile.write(b"\x00\xff" * 4096)

    hook(receiver.url)
    receiver.answer = flood
    api.ticket("T1")
    send()

    attempt = last_attempt()
    assert (attempt.succeeded, attempt.error, len(attempt.response)) == (True, "", transport.LOGGED_BYTES)


def test_a_dripping_answer_meets_the_deadline(api, receiver, monkeypatch):
    def drip(handler, request):
        handler.wfile.write(b"HTTP/1.1 200 OK\r\nX-Slow: ")
        while not receiver.closing.wait(0.01):
            handler.wfile.write(b".")

    monkeypatch.setattr(transport, "DEADLINE_SECONDS", 0.2)
    hook(receiver.url)
    receiver.answer = drip
    api.ticket("T1")
    send()

    assert not last_attempt().succeeded
    assert last_attempt().error == "No complete answer within 0.2 seconds."


def test_a_name_is_judged_by_the_address_it_has_when_sending(api, receiver, settings):
    hook(receiver.url.replace("127.0.0.1", "localhost"))
    allowed, settings.ROUTER_WEBHOOK_PRIVATE_NETWORKS = settings.ROUTER_WEBHOOK_PRIVATE_NETWORKS, []
    api.ticket("T1")
    send()
    assert receiver.received == []
    assert "is a private address" in last_attempt().error

    settings.ROUTER_WEBHOOK_PRIVATE_NETWORKS = allowed
    send(seconds=2)
    assert [request.headers["Host"] for request in receiver.received] == [f"localhost:{receiver.server_port}"]


@pytest.mark.django_db(transaction=True)
def test_two_schedulers_keep_order_for_a_flaky_endpoint_beside_a_hung_one(api, receiver, start_process):
    chance, accepted = random.Random(1), defaultdict(list)

    def flaky(handler, request):
        if works := chance.random() > 0.15:
            accepted[request.event["ticket"]["id"]].append(request.event["type"])
        handler.reply(200 if works else 409)

    with receiving() as hung:
        hung.answer, receiver.answer = hung.hang, flaky
        stuck, healthy = hook(hung.url, "a-hung"), hook(receiver.url, "flaky")
        for _ in range(2):
            start_process("scheduler", ROUTER_WEBHOOK_PRIVATE_NETWORKS=LOOPBACK)
        tickets = [f"T{number}" for number in range(25)]
        for ticket in tickets:
            api.ticket(ticket)
            for action in ("pause", "resume", "cancel"):
                api.ok("POST", f"/tickets/{ticket}/{action}")

        assert wait_until(lambda: healthy.deliveries.filter(status="delivered").count() == 100, 90)
        assert hung.received
        assert stuck.deliveries.filter(status="pending").count() == 100

    in_order = ["ticket.created", "ticket.paused", "ticket.resumed", "ticket.cancelled"]
    assert accepted == dict.fromkeys(tickets, in_order)


def test_a_hung_endpoint_is_not_waited_for(api, receiver):
    with receiving() as hung, sender.sending() as tick:
        hung.answer = hung.hang
        stuck, healthy = hook(hung.url, "a-hung"), hook(receiver.url, "healthy")
        api.ok("POST", "/tickets/bulk", [{"id": f"T{number}"} for number in range(20)])
        number_events()
        while healthy.deliveries.filter(status="delivered").count() < 20:
            tick()

        assert stuck.deliveries.exclude(leased_until=None).count() == sender.ATTEMPTS_AT_ONCE
        assert not stuck.deliveries.exclude(log=[]).exists()  # Not one of its attempts has ended.


def test_a_refused_connection_is_logged(api, receiver):
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))  # The port is ours, and nothing listens on it.
        hook(f"http://127.0.0.1:{deaf.getsockname()[1]}/")
        api.ticket("T1")
        send()

    assert last_attempt().error.startswith("ConnectError")
