"""The long form: ROUTER_FAULT_OPERATIONS=100000 ./run test tests/faults/test_storm.py -s -k promise"""

import os
from collections import Counter
from dataclasses import replace

import pytest

from tests.faults.checker import ANSWERS, RULES, violations
from tests.faults.storm import hire, run_storm

OPERATIONS = int(os.environ.get("ROUTER_FAULT_OPERATIONS", "0"))
MOST_SECONDS = int(os.environ.get("ROUTER_FAULT_SECONDS", "3600"))


@pytest.fixture(scope="module")
def site(site):
    hire(site)
    return site


@pytest.fixture(scope="module")
def history(site, tmp_path_factory):
    return run_storm(site, tmp_path_factory.mktemp("clients"), operations=OPERATIONS, seconds=MOST_SECONDS)


def test_every_promise_holds_through_the_faults(site, history):
    calls = history.entries(*ANSWERS.keys() - {"look", "poll"})
    setbacks = Counter(setback for call in calls for setback in call["setbacks"])
    print(f"\n{len(calls):,} operations, not counting polls:", Counter((c["op"], c["status"]) for c in calls))
    print(f"{len(history.tickets):,} tickets, {len(history.assignments):,} assignments, {len(history.events):,} events")
    print("Faults:", Counter(fault for each in history.rounds for fault in each["faults"]), "Retries:", setbacks)
    print("Slowest recovery:", max(history.recovery_seconds(), key=lambda pair: pair[1], default=None))

    assert {rule: cases[:5] for rule, cases in violations(history).items()} == {}
    assert len(calls) >= OPERATIONS
    assert setbacks.keys() == {503, "broken"}, "The faults did not reach the clients."
    doctor = site.command("doctor")
    assert doctor.returncode == 0, doctor.stdout + doctor.stderr


def first(history, op):
    return history.entries(op, status=None if op == "given" else (200, 201))[0]


def with_entries(history, *entries):
    return replace(history, log=[*history.log, *entries])


def with_row(history, **changes):
    """One more assignment, like one that was pulled and completed."""
    row = next(row for row in history.assignments if row.key and row.status == "completed")
    return replace(history, assignments=[*history.assignments, row._replace(id=0, **changes)])


def with_status(history, table, old, new):
    rows = getattr(history, table)
    return replace(history, **{table: [row._replace(status=new) if row.status == old else row for row in rows]})


def without_row(history, table, pk):
    return replace(history, **{table: [row for row in getattr(history, table) if row.id != pk]})


def given_at_once(history, number):
    entry = first(history, "given")
    told = entry["answer"] | {"ticket": {"id": "contested"}}
    return with_entries(history, *(entry | {"answer": told | {"id": -n}} for n in range(number)))


def without_entries(history, is_dropped):
    return replace(history, log=[entry for entry in history.log if not is_dropped(entry)])


PLANTED = {
    "every_answer_is_documented": lambda h: with_entries(h, first(h, "next") | {"status": 500}),
    "no_ticket_is_lost": lambda h: without_row(h, "tickets", first(h, "create")["tickets"][0]["id"]),
    "no_ticket_is_doubled": lambda h: replace(h, tickets=[*h.tickets, h.tickets[0]]),
    "no_assignment_is_lost": lambda h: without_row(h, "assignments", first(h, "given")["answer"]["id"]),
    "no_outcome_is_lost": lambda h: with_status(h, "assignments", "completed", "assigned"),
    "tickets_agree_with_assignments": lambda h: with_status(h, "tickets", "completed", "queued"),
    "no_request_assigns_twice": lambda h: with_row(h, ticket="another"),
    "no_ticket_has_two_holders": lambda h: given_at_once(h, 2),
    "no_capacity_is_exceeded": lambda h: given_at_once(h, h.capacity + 1),
    "no_event_is_missing": lambda h: without_entries(h, first(h, "feed").__eq__),
    "no_event_is_doubled_or_undone": lambda h: with_entries(h, first(h, "feed")),
    "everything_recovers": lambda h: without_entries(
        h, lambda entry: entry.get("what") == "push" and entry["asked"] > h.rounds[-1]["ended"]
    ),
}


@pytest.mark.parametrize("rule", RULES)
def test_each_rule_catches_a_fault_planted_in_the_evidence(history, rule):
    assert not list(rule(history))
    assert list(rule(PLANTED[rule.__name__](history)))


SABOTAGE = """
    TRUNCATE tickets_ticket, routing_event CASCADE;
    UPDATE agents_agent SET load = 0;
    CREATE FUNCTION swallow() RETURNS trigger LANGUAGE plpgsql AS 'BEGIN RETURN NULL; END';
    CREATE TRIGGER lose_events BEFORE INSERT ON routing_event FOR EACH ROW
        WHEN (NEW.type = 'ticket.completed') EXECUTE FUNCTION swallow();
    CREATE FUNCTION blank() RETURNS trigger LANGUAGE plpgsql AS $$BEGIN NEW.subject = ''; RETURN NEW; END$$;
    CREATE TRIGGER lose_text BEFORE INSERT ON tickets_ticket FOR EACH ROW EXECUTE FUNCTION blank();
    UPDATE agents_agent SET capacity = capacity + 2;
"""


def test_faults_planted_in_the_running_database_are_caught(site, tmp_path):
    """Last, because it ruins the site."""
    site.sql(SABOTAGE)
    site.api.ok("POST", "/tickets/bulk", [{"id": f"enough-to-overfill-{number}"} for number in range(500)])
    for agent in ("pushed-1", "pushed-2"):
        site.api.ok("PATCH", f"/agents/{agent}", {"status": "available"})

    found = violations(run_storm(site, tmp_path, faults=False, name="again-"))

    assert found.keys() >= {"no_event_is_missing", "no_ticket_is_lost", "no_capacity_is_exceeded"}
