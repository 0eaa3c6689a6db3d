"""A ticket's life after it arrives."""

from datetime import datetime, timedelta

import pytest
from django.utils import timezone

from routing import timers
from routing.tickets import bulk
from tests.helpers import ago, ahead, fault, when
from tickets.models import Ticket


def last_reason(api, ticket):
    assignment = api.read(f"/assignments?ticket={ticket}")["results"][-1]
    return assignment["status"], assignment["reason"]


def moment(ticket, field):
    return datetime.fromisoformat(ticket[field])


def test_a_released_ticket_keeps_its_age_and_skips_that_agent_for_five_minutes(api, clock):
    api.agent("a")
    before = api.ticket("t", age=100)
    assignment = api.next("a")["id"]
    for _ in range(2):
        assert api.ok("POST", f"/assignments/{assignment}/release", {"reason": "lunch"})["ticket"] == before
    assert "released" in fault(api.post(f"/assignments/{assignment}/complete"), 409)[1]
    clock(299)
    assert api.next("a") is None
    assert api.read("/tickets/t/explanation")["reason"] == "passed"
    clock(1)
    assert api.drain("a") == ["t"]


def test_a_transfer_keeps_id_age_and_history(api):
    api.agent("a")
    api.agent("b", {"language": ["fr"]}, capacity=0)
    before = api.ticket("t", age=100, language="hi")
    api.next("a")
    for _ in range(2):
        after = api.ok("POST", "/tickets/t/assign", {"agent": "b"})
    assert after == before | {"status": "assigned", "agent": "b"}
    routed, manual = api.read("/assignments?ticket=t")["results"]
    assert (routed["status"], routed["manual"]) == ("transferred", False)
    assert (manual["status"], manual["manual"]) == ("assigned", True)
    why = api.read(f"/assignments/{manual['id']}/explanation")
    assert (why["eligible"], why["over_capacity"], why["assigned_by"]) == (False, True, "token:tests")
    assert [api.read(f"/agents/{name}")["load"] for name in "ab"] == [0, 1]
    assert [(event["type"], event["agent"]) for event in api.read("/tickets/t/events")["results"]] == [
        ("ticket.created", None),
        ("assignment.assigned", "a"),
        ("assignment.transferred", "a"),
        ("assignment.assigned", "b"),
    ]


def test_requeueing_with_other_attributes(api):
    api.agent("a")
    api.agent("french", {"language": ["fr"], "type": ["*"]})
    api.ticket("t", language="en", type="billing")
    api.next("a")
    assert api.ok("POST", "/tickets/t/requeue", {"attributes": {"language": "fr"}})["attributes"] == {
        "language": "fr",
        "type": "billing",
    }
    assert api.drain("french") == ["t"]


def test_pause_frees_capacity_and_stops_age_and_deadline(api, clock):
    api.agent("a")
    api.agent("b")
    before = api.ticket("t", age=100, due_in=50)
    api.next("a")
    api.ok("POST", "/tickets/t/pause", {"until": ahead(seconds=1000)})
    assert (api.read("/agents/a")["load"], api.next("a")) == (0, None)
    clock(1000)
    after = api.read("/tickets/t")
    for field in ("waiting_since", "due_at"):
        assert moment(after, field) - moment(before, field) == timedelta(seconds=1000)
    assert not api.events("type=ticket.deadline_missed")
    assert api.next("b") is None
    assert api.read("/tickets/t/explanation")["reason"] == "held"
    assert api.next("a")["ticket"]["id"] == "t"


def test_pauses_that_end_together_share_their_queries_but_not_their_holds(api, clock, django_assert_max_num_queries):
    api.agent("here")
    api.agent("away", status="away")
    api.agent("let-go")
    previous = {f"{agent}-{number}": agent for agent in ("here", "away", "let-go") for number in range(10)}
    for ticket, agent in previous.items():
        api.ok("PUT", f"/tickets/{ticket}", {"agent": agent})
        if agent == "let-go":
            api.ok("POST", f"/assignments/{api.live(agent)[0]['id']}/release")
            api.ok("POST", f"/tickets/{ticket}/assign", {"agent": agent})
        api.ok("POST", f"/tickets/{ticket}/pause", {"until": ahead(seconds=60)})

    with django_assert_max_num_queries(5):
        assert timers.resume_paused(timezone.now() + timedelta(seconds=60)) == 30

    held = Ticket.objects.exclude(held_until=None).values_list("external_id", flat=True)
    assert sorted(held) == [f"here-{number}" for number in range(10)]


def test_a_reopened_ticket_is_held_briefly_and_its_age_starts_again(api, clock):
    api.agent("a")
    api.agent("b")
    api.ticket("t", age=5000)
    api.drain("a")
    assert moment(api.ok("POST", "/tickets/t/reopen"), "waiting_since") == datetime.fromisoformat(ago(seconds=0))
    clock(299)
    assert api.next("b") is None
    clock(1)
    assert api.drain("b") == ["t"]


@pytest.mark.parametrize("leaves", ["before", "after"])
def test_a_reopened_ticket_whose_last_agent_is_offline_goes_to_anyone(api, leaves):
    api.agent("a")
    api.agent("b")
    api.ticket("t")
    api.drain("a")
    steps = [("PATCH", "/agents/a", {"status": "offline"}), ("POST", "/tickets/t/reopen")]
    for step in steps if leaves == "before" else reversed(steps):
        api.ok(*step)
    assert api.drain("b") == ["t"]


def test_offline_grace_varies_by_value_and_a_quick_return_keeps_the_rest(api, clock):
    api.publish(overrides=[{"when": when("ticket.channel", "is", "chat"), "offline_grace_seconds": 60}])
    api.agent("a", capacity=2)
    for channel in ("chat", "email"):
        api.ticket(channel, channel=channel)
        api.next("a")
    api.ok("PATCH", "/agents/a", {"status": "offline"})
    clock(60)
    assert (api.holder("chat"), api.holder("email")) == (("queued", None), ("assigned", "a"))
    assert last_reason(api, "chat") == ("requeued", "agent_offline")
    api.ok("PATCH", "/agents/a", {"status": "away"})
    clock(5000)
    assert api.holder("email") == ("assigned", "a")
    api.ok("PATCH", "/agents/a", {"status": "offline"})
    clock(900)
    assert api.holder("email") == ("queued", None)


def test_hold_limit_and_heartbeats(api, clock):
    api.publish(hold_seconds=100, heartbeat_seconds=60)
    api.agent("a")
    api.ticket("t")
    api.next("a")
    clock(59)
    api.ok("POST", "/agents/a/heartbeat")
    clock(41)
    assert last_reason(api, "t") == ("expired", "hold_limit")
    assert api.read("/agents/a")["status"] == "available"
    clock(19)
    assert api.events("type=agent.status_changed")[-1]["data"] == {
        "status": "offline",
        "previous": "available",
        "reason": "no_heartbeat",
    }


def test_deactivating_requeues_work_and_ends_tokens_for_good(api):
    api.agent("a")
    own = api.as_role("agent", "a")
    api.ticket("t")
    own.next("a")
    assert api.ok("PATCH", "/agents/a", {"active": False})["status"] == "offline"
    assert last_reason(api, "t") == ("requeued", "agent_deactivated")
    assert fault(api.post("/tickets/t/assign", {"agent": "a"}), 409)[0] == "agent"
    assert fault(api.patch("/agents/a", {"status": "available"}), 409)[0] == "status"
    api.ok("PATCH", "/agents/a", {"active": True, "status": "available"})
    assert own.get("/agents/a").status_code == 401
    assert api.as_role("agent", "a").drain("a") == ["t"]


def test_limits_by_value_inside_capacity(api):
    api.agent("a", capacity=4, limits={"channel": {"Chat": 2}})
    for number, channel in enumerate(["chat", "chat", "chat", "email"]):
        api.ticket(f"{channel}{number}", age=100 - number, channel=channel)
    assert [api.next("a")["ticket"]["id"] for _ in range(3)] == ["chat0", "chat1", "email3"]
    assert api.next("a") is None
    assert [row["reason"] for row in api.read("/unroutable")["results"]] == ["all_full"]
    api.ok("POST", "/tickets/chat0/complete")
    assert api.next("a")["ticket"]["id"] == "chat2"


def test_response_targets_set_deadlines_and_a_miss_is_reported_once(api, clock):
    api.ok("PUT", "/attributes/channel", {"response_seconds": {"chat": 60, "email": 3600}})
    chat, given = api.ticket("chat", channel="Chat"), api.ticket("given", due_in=500, channel="chat")
    assert moment(chat, "due_at") - moment(chat, "created_at") == timedelta(seconds=60)
    assert api.ok("PATCH", "/tickets/given", {"attributes": {"channel": "email"}})["due_at"] == given["due_at"]
    api.ticket("moved", channel="chat")
    api.ok("PATCH", "/tickets/moved", {"attributes": {"channel": "email"}})
    clock(61)
    clock(61)
    api.agent("a")
    api.drain("a")
    assert [event["ticket"] for event in api.events("type=ticket.deadline_missed")] == ["chat"]


@pytest.mark.parametrize(
    ("state", "refused"),
    [
        ("queued", ["reopen", "resume"]),
        ("paused", ["reopen", "pause", "requeue"]),
        ("completed", ["complete", "cancel", "pause", "resume", "requeue", "assign"]),
        ("cancelled", ["complete", "cancel", "pause", "resume", "requeue", "assign"]),
    ],
)
def test_a_transition_that_is_not_allowed_names_the_state_and_changes_nothing(api, state, refused):
    api.agent("a")
    before, events = api.ok("PUT", "/tickets/t", {"status": state}), api.events()
    for action in refused:
        response = api.post(f"/tickets/t/{action}", {"agent": "a"} if action == "assign" else {})
        assert f"is {state}" in fault(response, 409)[1]
    assert (api.read("/tickets/t"), api.events()) == (before, events)


STATES = [
    ("queued", None),
    ("assigned", "a"),
    ("assigned", "b"),
    ("paused", None),
    ("completed", "a"),
    ("cancelled", "b"),
]


@pytest.mark.parametrize("start", STATES)
def test_a_mirror_reaches_every_state_from_every_state(api, start):
    api.agent("a")
    api.agent("b")
    for number, end in enumerate(STATES):
        for status, agent in (start, end):
            api.ok("PUT", f"/tickets/t{number}", {"status": status, "agent": agent})
            assert api.holder(f"t{number}") == (status, agent)
    assert [api.read(f"/agents/{name}")["load"] for name in "ab"] == [1, 1]


def test_a_mirror_ignores_an_older_update_and_an_identical_one_is_silent(api):
    newer = {"subject": "new", "attributes": {"language": "hi"}, "source_updated_at": ago(seconds=5)}
    assert [api.put("/tickets/t", newer).status_code for _ in range(2)] == [201, 200]
    older = {"subject": "old", "status": "completed", "source_updated_at": ago(seconds=9)}
    assert api.ok("PUT", "/tickets/t", older)["subject"] == "new"
    assert [event["type"] for event in api.events("ticket=t")] == ["ticket.created"]


def test_bulk_actions_count_first(api):
    api.agent("a")
    for number in range(4):
        api.ticket(f"t{number}", type="outage" if number else "billing")
    api.ok("POST", "/tickets/t1/assign", {"agent": "a"})
    outage = {"filter": {"attributes": {"type": "OUTAGE"}}}

    def act(action, **options):
        return api.ok("POST", "/tickets/bulk/actions", {"action": action, **outage, **options})["count"]

    assert act("pause") == 3
    assert api.holder("t1") == ("assigned", "a")
    assert [act("pause", confirm=True), act("pause"), act("resume", confirm=True)] == [3, 0, 3]
    assert act("set_attributes", attributes={"priority": "low"}, confirm=True) == 3
    assert act("complete", confirm=True) == 3
    assert [t["id"] for t in api.read("/tickets?status=completed&priority=low")["results"]] == ["t1", "t2", "t3"]
    assert api.drain("a") == ["t0"]


def test_unroutable_tells_the_four_reasons_apart(api):
    api.publish([{"name": "not spam", "when": {"not": when("ticket.priority", "is", "spam")}}])
    api.agent("last", {"language": ["fr"]})
    api.agent("free", {"language": ["en"], "country": ["US"]})
    api.agent("away", {"language": ["hi"], "country": ["IN"]}, status="away")
    api.agent("full", {"language": ["pt"]}, capacity=0)
    for language in ("fr", "en", "hi", "pt"):
        api.ticket(language, language=language)
    api.ticket("fr2", language="fr")
    api.ticket("spam", language="en", priority="spam")
    api.ticket("mix", language="en", country="IN")
    api.ok("PATCH", "/agents/last", {"active": False})

    rows = api.read("/unroutable")["results"]
    assert [(r["reason"], r["attributes"]["language"], r["waiting"], r["missing"]) for r in rows] == [
        ("no_skill", "fr", 2, {"language": ["fr"]}),
        ("no_skill", "en", 1, {"country": ["IN"]}),
        ("no_group", "en", 1, {}),
        ("nobody_available", "hi", 1, {}),
        ("all_full", "pt", 1, {}),
    ]
    reasons = {t: api.read(f"/tickets/{t}/explanation")["reason"] for t in ("fr", "spam", "hi", "pt", "en")}
    assert list(reasons.values()) == ["no_skill", "no_group", "nobody_available", "all_full", "in_line"]


def test_a_tickets_explanation_says_who_could_take_it_and_how_many_are_ahead(api):
    api.agent("a", {"language": ["en"]})
    api.agent("b", {"language": ["en"]}, status="away")
    api.agent("c", {"language": ["fr"]})
    api.ticket("older", age=90, language="en")
    api.ticket("french", age=90, language="fr")
    api.ticket("t", age=50, language="en")
    api.ticket("newer", age=10, language="en")
    api.ticket("urgent", language="en", priority="urgent")
    why = api.read("/tickets/t/explanation")
    assert [(agent["id"], agent["can_take_now"]) for agent in why["agents"]] == [("a", True), ("b", False)]
    assert why["ahead"] == 2


def test_a_retried_mirror_does_not_undo_the_routing_since(api):
    api.agent("a")
    sent = {"status": "queued", "source_updated_at": ago(seconds=5)}
    api.ok("PUT", "/tickets/t", sent)
    api.next("a")
    assert api.ok("PUT", "/tickets/t", sent)["agent"] == "a"
    assert api.ok("PUT", "/tickets/t", sent | {"source_updated_at": ago(seconds=1)})["agent"] is None


def test_a_mirror_queues_the_ticket_of_someone_who_has_left(api):
    api.agent("gone", active=False)
    for subject in ("first", "second"):
        ticket = api.ok("PUT", "/tickets/t", {"agent": "gone", "subject": subject})
        assert (ticket["status"], ticket["subject"]) == ("queued", subject)


def test_bulk_takes_tickets_in_any_state(api):
    api.agent("a")
    sent = [{"id": "owned", "agent": "a"}, {"id": "done", "status": "completed"}]
    assert [api.ok("POST", "/tickets/bulk", sent)["created"] for _ in range(2)] == [2, 0]
    assert (api.holder("owned"), api.holder("done")) == (("assigned", "a"), ("completed", None))
    assert fault(api.post("/tickets/bulk", [{"id": "new"}, {"id": "done", "status": "paused"}]), 409)[0] == "[1].id"
    assert api.get("/tickets/new").status_code == 404


def test_a_bulk_action_spares_a_ticket_that_stopped_matching_meanwhile(api, monkeypatch):
    api.agent("a")
    api.ticket("t")
    changing = bulk.changing
    monkeypatch.setattr(bulk, "changing", lambda *arguments: api.next("a") and changing(*arguments))
    cancel = {"action": "cancel", "filter": {"status": "queued"}, "confirm": True}
    assert api.ok("POST", "/tickets/bulk/actions", cancel)["count"] == 0
    assert api.holder("t") == ("assigned", "a")


@pytest.mark.parametrize(
    "steps",
    [
        [("PUT", "/tickets/t", {"status": "queued", "attributes": {"language": "fr"}})],
        [("POST", "/tickets/t/resume"), ("PATCH", "/tickets/t", {"attributes": {"language": "fr"}})],
        [("POST", "/tickets/t/resume"), ("PATCH", "/agents/a", {"teams": []})],
        [("POST", "/tickets/t/resume"), ("PUT", "/teams/english", {"skills": []})],
    ],
)
def test_no_ticket_is_held_for_an_agent_who_cannot_take_it(api, steps):
    api.ok("PUT", "/teams/english", {"skills": [{"language": ["en"]}]})
    api.ok("PUT", "/agents/a", {"teams": ["english"]})
    api.agent("b")
    api.ok("PUT", "/tickets/t", {"status": "paused", "agent": "a", "attributes": {"language": "en"}})
    for step in steps:
        api.ok(*step)
    assert api.drain("b") == ["t"]


def test_heartbeats_follow_the_workflow_for_agents_already_online(api, clock):
    api.agent("a")
    api.publish(heartbeat_seconds=60)
    clock(1)
    api.publish()
    clock(100)
    assert api.read("/agents/a")["status"] == "available"
    api.publish(heartbeat_seconds=60)
    clock(1)
    clock(60)
    assert api.read("/agents/a")["status"] == "offline"


def test_a_target_survives_an_alias_and_a_wildcard_takes_none(api):
    api.ok("PUT", "/attributes/channel", {"response_seconds": {"chat": 60}})
    api.ok("PUT", "/attributes/channel", {"aliases": {"chat": "messaging"}})
    assert api.ticket("t", channel="chat")["due_at"]
    assert fault(api.put("/attributes/type", {"aliases": {"*": "other"}}))[0] == "aliases.*"
