"""A token that asks for the same agent again is not read again, yet every change governs that request."""

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from psycopg import RawCursor

from api.models import Token
from routing.steps.contract import RoutingStep
from scoring.scorers.age import Age
from tests.helpers import routing_steps, when
from tickets.models import Ticket

NEXT = "/agents/ana/next"


@pytest.fixture
def ana(api):
    """Her own token, which has just taken the first of five tickets."""
    api.agent("ana", {"language": ["en"]}, capacity=3)
    for number in range(1, 6):
        api.ticket(f"t{number}", language="en")
    ana = api.as_role("agent", "ana")
    assert ana.post(NEXT).status_code == 200
    return ana


@pytest.fixture
def statements(monkeypatch):
    seen, execute = [], RawCursor.execute
    monkeypatch.setattr(RawCursor, "execute", lambda *a, **k: seen.append(a[1]) or execute(*a, **k))
    return seen


def test_it_takes_two_statements_and_a_new_token_three(api, ana, statements):
    with CaptureQueriesContext(connection) as orm:
        assert ana.post(NEXT).status_code == 200
        assert len(statements) == 2
        assert api.post(NEXT).status_code == 200
        assert (len(statements), len(orm)) == (5, 0)


def test_losing_a_ticket_costs_only_another_fetch_and_claim(ana, statements, monkeypatch):
    def cancel_meanwhile(*arguments):
        Ticket.objects.filter(external_id="t2").update(status="cancelled")
        return score(*arguments)

    score = Age.score
    monkeypatch.setattr(Age, "score", cancel_meanwhile)
    assert ana.post(NEXT).json()["ticket"]["id"] == "t3"
    assert len(statements) == 4


def revoke(api):
    Token.objects.get(role="agent").revoke("tests")


def edit(**fields):
    return lambda api: api.ok("PATCH", "/agents/ana", fields)


REFUSALS = {
    "revoked": ([revoke], 401),
    "deleted": ([lambda api: Token.objects.filter(role="agent").delete()], 401),
    "deactivated": ([edit(active=False)], 401),
    "deactivated and back": ([edit(active=False), edit(active=True, status="available")], 401),
    "away": ([edit(status="away")], 409),
    "less capacity": ([edit(capacity=1)], 409),
    "filled by hand": (
        [lambda api, t=t: api.ok("POST", f"/tickets/{t}/assign", {"agent": "ana"}) for t in ("t4", "t5")],
        409,
    ),
    "no skills": ([edit(skills=[])], 204),
    "no group": ([lambda api: api.publish([{"name": "fr", "when": when("ticket.language", "is", "fr")}])], 204),
}


@pytest.mark.parametrize(("changes", "status"), REFUSALS.values(), ids=REFUSALS)
def test_a_change_governs_it_before_any_scorer_sees_a_ticket(api, ana, monkeypatch, changes, status):
    for change in changes:
        change(api)
    scored = []
    monkeypatch.setattr(Age, "score", lambda *arguments: scored.append(arguments))
    assert (ana.post(NEXT).status_code, scored) == (status, [])


def test_a_revoked_token_gets_no_earlier_answer_and_no_word_of_an_empty_queue(api, ana):
    key = {"Idempotency-Key": "k"}
    assert ana.post(NEXT, headers=key).status_code == 200
    Ticket.objects.filter(status="queued").update(status="cancelled")
    revoke(api)
    assert ana.post(NEXT, headers=key).status_code == 401


def test_a_ticket_of_a_new_category_is_seen(api, ana):
    api.ticket("urgent", language="en", priority="urgent")
    assert ana.post(NEXT).json()["ticket"]["id"] == "urgent"


def test_a_limit_follows_what_the_agent_holds_now(api, ana):
    api.ok("PATCH", "/agents/ana", {"capacity": 9, "limits": {"language": {"en": 1}}})
    assert ana.post(NEXT).status_code == 204
    api.ok("POST", "/tickets/t1/complete")
    assert [ana.post(NEXT).status_code for _ in range(2)] == [200, 204]


def test_a_workflow_that_has_become_queued_is_queued(api, ana):
    api.publish(execution="queued")
    assert ana.post(NEXT).status_code == 202


def test_a_plugins_step_sees_the_agents_present_load(api, ana, plugin):
    loads = []

    @plugin
    class Peek(RoutingStep):
        name = "peek"

        def run(self, run, backlog):
            loads.append(run.state.load)

    first, *rest = routing_steps()
    api.ok("PUT", "/workflows/default", {"steps": [first, {"step": "peek"}, *rest]})
    assert [ana.post(NEXT).status_code for _ in range(2)] == [200, 200]
    assert loads[-2:] == [1, 2]
