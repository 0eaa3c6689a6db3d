import pytest
import redis
from django.conf import settings
from django.utils import timezone

from config.stack.system import wait_until
from routing import timers
from routing.models import TicketRun
from routing.steps.contract import TicketStep
from routing.tickets.runs import take_due_steps
from tests.helpers import fault, fire_timers, when


def escalation(seconds):
    urgent = {"step": "set", "attributes": {"priority": "urgent"}}
    return [
        {
            "step": "if",
            "when": when("ticket.data.order_value", "gt", 500),
            "then": [
                {"step": "set", "attributes": {"segment": ["vip"]}},
                {"step": "wait", "seconds": seconds},
                {"step": "if", "when": when("ticket.status", "is", "queued"), "then": [urgent]},
            ],
        }
    ]


def on_create(api, *steps, name="rules", trigger="ticket_created"):
    return api.ok("PUT", f"/workflows/{name}", {"trigger": trigger, "steps": list(steps)})


def classifier(answer, **options):
    step = {"step": "remote", "task": "team.classify", "queue": "team", "timeout_ms": 10_000}
    return step | {"params": {"answer": answer}} | options


def attributes(api, ticket):
    return api.read(f"/tickets/{ticket}")["attributes"]


def test_a_large_order_becomes_vip_and_then_urgent_if_it_still_waits(api, clock):
    on_create(api, *escalation(900))
    api.agent("a")
    assert api.ticket("taken", data={"order_value": 501})["attributes"] == {"segment": ["vip"]}
    api.ok("POST", "/tickets/bulk", [{"id": "waits", "data": {"order_value": "750.50"}}])
    api.ok("PUT", "/tickets/small", {"data": {"order_value": 500}})
    assert api.next("a")["ticket"]["id"] == "taken"

    clock(899)
    assert attributes(api, "waits") == {"segment": ["vip"]}
    clock(1)
    assert attributes(api, "waits") == {"segment": ["vip"], "priority": "urgent"}
    assert (attributes(api, "taken"), attributes(api, "small")) == ({"segment": ["vip"]}, {})
    (run,) = api.read("/tickets/waits/runs")["results"]
    assert run["finished"]
    assert [entry["step"] for entry in run["history"]] == ["if", "set", "wait", "if", "set"]


def test_a_wait_survives_a_killed_scheduler_and_a_wiped_redis(api, start_process):
    on_create(api, *escalation(900))
    scheduler = start_process("scheduler")
    api.ticket("t", data={"order_value": 900})
    scheduler.kill()
    redis.Redis.from_url(settings.REDIS_URL).flushall()
    assert TicketRun.objects.update(wake_at=timezone.now()) == 1  # Fifteen minutes pass.
    scheduler.start()
    assert wait_until(lambda: attributes(api, "t").get("priority") == "urgent", 60)


def test_a_wait_takes_effect_once_and_under_the_version_that_began_it(api, clock):
    on_create(api, {"step": "wait", "seconds": 5}, {"step": "emit", "event": "nudge", "data": {"n": 1}})
    api.ticket("t")
    on_create(api, {"step": "emit", "event": "other"})
    clock(5)
    take_due_steps([TicketRun.objects.get().ticket_id], timezone.now())
    assert [(e["type"], e["data"]) for e in api.events("ticket=t")[1:]] == [("custom.nudge", {"n": 1})]


def test_workflows_run_in_name_order_and_can_set_a_deadline(api, clock):
    on_create(
        api,
        {"step": "if", "when": when("ticket.type", "is", "refund"), "then": [{"step": "set", "due_in_seconds": 60}]},
        name="b",
    )
    on_create(
        api,
        {
            "step": "if",
            "when": when("ticket.subject", "contains", "MONEY"),
            "then": [{"step": "set", "attributes": {"type": "refund"}, "add": {"segment": "money"}}],
        },
        name="a",
    )
    ticket = api.ticket("t", subject="I want my money back", segment="new")
    assert ticket["attributes"] == {"type": "refund", "segment": ["money", "new"]}
    assert ticket["due_at"]


def test_a_remote_step_finishes_before_the_ticket_can_be_routed(api, start_other_team):
    start_other_team("tests", "remote_tasks", "team")
    on_create(api, classifier({"attributes": {"language": "fr"}, "data": {"sure": 0.9}}), name="a")
    french = {
        "step": "if",
        "when": when("ticket.language", "is", "fr"),
        "then": [{"step": "set", "attributes": {"country": "FR"}}],
    }
    on_create(api, french, name="b")
    api.agent("a", capacity=9)

    assert api.ticket("single")["attributes"] == {"language": "fr", "country": "FR"}
    assert api.ok("PUT", "/tickets/mirrored")["data"] == {"sure": 0.9}
    api.ok("POST", "/tickets/bulk", [{"id": "many"}])
    assert api.drain("a") == ["single", "mirrored"]
    assert api.read("/tickets/many/explanation")["reason"] == "in_workflow"
    timers.call_remote_steps(timezone.now())
    assert api.next("a")["ticket"]["attributes"] == {"language": "fr", "country": "FR"}


def test_the_example_classifier(api, start_other_team):
    start_other_team("examples/remote_scorer", "eats", "eats")
    on_create(api, {"step": "remote", "task": "eats.classify", "queue": "eats", "timeout_ms": 10_000})
    assert api.ticket("t", subject="Allergic reaction")["attributes"] == {"type": "safety"}


def test_a_ticket_is_still_queued_when_a_step_fails(api, plugin, start_other_team):
    @plugin
    class Broken(TicketStep):
        name = "broken"

        def run(self, ticket, vocabulary, now):
            raise KeyError

    start_other_team("tests", "remote_tasks", "team")
    absent = classifier({}, queue="nobody", timeout_ms=10)
    on_create(api, classifier({"attributes": {"colour": "red"}}), classifier("nonsense"), absent, {"step": "broken"})
    api.agent("a")
    api.ticket("t")
    assert api.drain("a") == ["t"]
    errors = [entry["error"] for entry in api.read("/tickets/t/runs")["results"][0]["history"]]
    for error, expected in zip(errors, ["Unknown attribute", "an object", "No answer", "KeyError"], strict=True):
        assert expected in error


def test_reopening_stops_old_waits_and_runs_its_own_workflows(api, clock):
    on_create(api, {"step": "wait", "seconds": 60}, {"step": "set", "attributes": {"priority": "urgent"}})
    on_create(api, {"step": "set", "attributes": {"type": "again"}}, name="again", trigger="ticket_reopened")
    api.ticket("t")
    api.ok("POST", "/tickets/t/complete")
    api.ok("POST", "/tickets/t/reopen")
    clock(60)
    assert attributes(api, "t") == {"type": "again"}


def test_a_mirror_keeps_what_a_workflow_derived_and_a_repeat_is_still_a_repeat(api):
    on_create(api, {"step": "set", "attributes": {"segment": "vip"}})
    sent = {"id": "t", "attributes": {"language": "hi", "country": "IN"}}
    assert [api.post("/tickets", sent).status_code for _ in range(2)] == [201, 200]
    assert api.ok("PUT", "/tickets/t", {"attributes": {"language": "en"}})["attributes"] == {
        "language": "en",
        "segment": ["vip"],
    }


@pytest.mark.parametrize("status", ["completed", "cancelled"])
def test_no_workflow_runs_on_a_ticket_that_arrives_closed(api, status):
    on_create(api, {"step": "emit", "event": "welcome"})
    api.ok("PUT", "/tickets/t", {"status": status})
    fire_timers()
    assert [event["type"] for event in api.events("ticket=t")] == ["ticket.created"]


def test_a_bulk_action_runs_a_workflow_again(api):
    api.ticket("t", subject="outage")
    on_create(api, {"step": "set", "attributes": {"type": "outage"}})
    again = {"action": "run_workflow", "workflow": "rules", "filter": {"subject": "OUT"}, "confirm": True}
    assert api.ok("POST", "/tickets/bulk/actions", again)["count"] == 1
    assert attributes(api, "t") == {"type": "outage"}
    assert fault(api.post("/tickets/bulk/actions", again | {"workflow": "default"}))[0] == "workflow"


def test_a_mirror_undoes_a_workflow_only_where_the_helpdesk_changed_the_value_itself(api):
    on_create(
        api, {"step": "set", "attributes": {"priority": "urgent"}, "add": {"segment": "vip"}, "due_in_seconds": 60}
    )
    sent = {"attributes": {"segment": ["rider"], "priority": "normal"}, "due_at": None}
    first = api.ok("PUT", "/tickets/t", sent)
    assert (first["attributes"], bool(first["due_at"])) == ({"segment": ["rider", "vip"], "priority": "urgent"}, True)
    assert api.ok("PUT", "/tickets/t", sent | {"subject": "edited"}) == first | {"subject": "edited"}
    lowered = api.ok("PUT", "/tickets/t", {"attributes": {"segment": ["rider"], "priority": "low"}})
    assert lowered["attributes"] == {"segment": ["rider", "vip"], "priority": "low"}
