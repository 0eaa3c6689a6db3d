from datetime import timedelta

import pytest
from django.utils import timezone

from config.stack.system import wait_until
from routing import housekeeping
from routing.models import Assignment, Event, TicketRun
from routing.webhooks import outbox
from routing.webhooks.models import Delivery, Endpoint
from tickets.models import Ticket


@pytest.fixture
def floor(api, monkeypatch):
    monkeypatch.setattr(housekeeping, "BATCH", 2)
    api.ok("PUT", "/workflows/rules", {"trigger": "ticket_created", "steps": [{"step": "emit", "event": "seen"}]})
    api.agent("a")
    api.ticket("closed", subject="private", data={"phone": "private"})
    assignment = api.post("/agents/a/next", headers={"Idempotency-Key": "k"}).json()["id"]
    api.ok("POST", f"/assignments/{assignment}/complete", {"reason": "private"})
    api.ticket("open")
    return len(api.events())


def prune(days_later):
    return list(housekeeping.prune(timezone.now() + timedelta(days=days_later)))


def test_by_default_only_the_history_of_closed_tickets_and_old_keys_go(api, floor):
    assert prune(0.5) == []
    assert prune(89) == [("idempotency keys", 1)]
    prune(91)
    assert {event["ticket"] for event in api.events()} == {None, "open"}
    assert [run.ticket.external_id for run in TicketRun.objects.all()] == ["open"]
    assert api.events("type=workflow.published")
    prune(36_500)
    assert {event["ticket"] for event in api.events()} == {"open"}
    assert (Ticket.objects.count(), Assignment.objects.count()) == (2, 1)


def test_closed_tickets_go_only_under_a_retention_period(api, floor, settings):
    settings.ROUTER_TICKET_DAYS = 30
    prune(29)
    assert Ticket.objects.count() == 2
    prune(31)
    assert [ticket.external_id for ticket in Ticket.objects.all()] == ["open"]
    assert not Assignment.objects.exists()
    assert not Event.objects.exclude(ticket=None).exclude(ticket__in=Ticket.objects.all()).exists()


def test_the_scheduler_prunes_by_itself(api, floor, start_process):
    Assignment.objects.update(created_at=timezone.now() - timedelta(days=2))
    start_process("scheduler")
    assert wait_until(lambda: Assignment.objects.get().idempotency_key is None, 60)


def test_erasing_a_ticket_leaves_none_of_its_text(api, floor):
    outbox.enqueue(
        Endpoint.objects.create(name="helpdesk", url="https://helpdesk.example", cursor=0).pk, timezone.now()
    )
    assert Delivery.objects.filter(body__contains="private").exists()

    def everything():
        return str([list(model.objects.values()) for model in (Ticket, Assignment, Event, TicketRun, Delivery)])

    assert "private" in everything()
    assert api.ok("POST", "/tickets/closed/erase")["status"] == "completed"
    assert "private" not in everything()
