"""Scorers on other teams' real Celery workers."""

import signal
from datetime import timedelta

import pytest
import redis
from django.conf import settings
from django.utils import timezone

from routing.backlog import circuits
from routing.execution.pull import next_ticket
from routing.models import Circuit
from scoring import remote
from tests.helpers import AGE, fault, when

PATIENT = 10_000


def team(do=None, **options):
    return {
        "scorer": "remote",
        "task": "team.score",
        "queue": "team",
        "timeout_ms": PATIENT,
        "params": {"do": do},
    } | options


@pytest.fixture
def floor(api):
    broker = redis.Redis.from_url(settings.REDIS_URL)
    broker.flushdb()
    api.agent("a", capacity=100)
    for number in range(20):
        api.ticket(f"t{number}", age=1000 - number * 10)
    return broker


def ask(api):
    """The ticket, and what became of the remote scorer."""
    why = api.read(f"/assignments/{api.next('a')['id']}/explanation")
    return why["ticket"], next(s.get("error") for s in why["scorers"] if s["scorer"].startswith("remote:"))


def test_the_example_worker_changes_the_order_and_its_death_stops_nothing(api, live_web, start_other_team):
    api = api.over(live_web)
    api.agent("a", capacity=10)
    for number in range(6):
        api.ticket(f"t{number}", age=600 - number, data={"in_flight": number >= 4})
    assert api.next("a")["ticket"]["id"] == "t0"

    worker = start_other_team("examples/remote_scorer", "eats", "eats")
    eats = {"scorer": "remote", "task": "eats.score", "queue": "eats", "shortlist": 100}
    api.publish(scorers=[AGE, eats | {"timeout_ms": PATIENT}])
    assert ask(api) == ("t4", None)

    worker.send_signal(signal.SIGKILL)
    api.publish(scorers=[AGE, eats | {"timeout_ms": 50}])
    # The breaker is shared, so it opens after three failures whichever processes saw them.
    assert [ask(api) for _ in range(4)] == [
        ("t1", "timeout"),
        ("t2", "timeout"),
        ("t3", "timeout"),
        ("t5", "circuit_open"),
    ]
    metrics = api.get("/metrics").text
    assert 'router_scorer_errors_total{kind="timeout",scorer="remote:eats.score"} 3.0' in metrics
    assert 'router_outcomes_total{group="all",outcome="assigned",workflow="default"} 5.0' in metrics
    # Not `fetch`, which a process repeats if it remembers the agent from before a publish.
    assert 'router_step_seconds_count{step="assign"} 6.0' in metrics


def test_whatever_goes_wrong_the_scores_stay_as_they_were(api, floor, start_other_team):
    start_other_team("tests", "remote_tasks", "team")
    nonsense = dict.fromkeys(["wrong shape", "missing id", "unknown id", "repeated id", "nan"], "invalid")
    for number, (do, kind) in enumerate({**nonsense, "raise": "error", "sleep": "timeout"}.items()):
        Circuit.objects.all().delete()
        api.publish(scorers=[AGE, team(do, timeout_ms=50 if do == "sleep" else PATIENT)])
        assert ask(api) == (f"t{number}", kind)
    assert "secret" not in str(api.read("/assignments")) + str(
        api.read(f"/assignments/{api.live('a')[5]['id']}/explanation")
    )


def test_it_sees_the_best_so_far_and_later_scorers_only_those(api, floor, start_other_team):
    start_other_team("tests", "remote_tasks", "team")
    api.ticket("boosted", country="IN")
    api.publish(
        scorers=[AGE, team(shortlist=5), {"scorer": "add", "ms": 10**9, "when": when("ticket.country", "exists")}]
    )
    assert ask(api) == ("t4", None)
    assert not floor.keys("celery-task-meta-*")


def test_an_open_breaker_stops_the_calls_until_the_worker_is_back(api, floor, start_other_team):
    api.publish(scorers=[AGE, team(timeout_ms=200, shortlist=5)])
    assert [ask(api)[1] for _ in range(5)] == ["timeout"] * 3 + ["circuit_open"] * 2
    assert floor.llen("team") == 3

    start_other_team("tests", "remote_tasks", "team")
    api.publish(scorers=[AGE, team(shortlist=5)])
    later = timezone.now() + circuits.OPEN_FOR + timedelta(seconds=1)
    api.ok("PUT", "/agents/finds-nothing", {})
    api.ok(
        "POST",
        "/tickets/bulk/actions",
        {"action": "set_attributes", "attributes": {"type": "x"}, "filter": {}, "confirm": True},
    )
    assert next_ticket("finds-nothing", now=later) is None
    assert next_ticket("a", now=later).ticket.id == "t9"
    assert not Circuit.objects.exists()


def test_a_queue_that_nobody_reads_stops_growing(api, floor):
    floor.lpush("team", *range(remote.DEEPEST_QUEUE))
    api.publish(scorers=[AGE, team()])
    assert ask(api) == ("t0", "unreachable")
    assert floor.llen("team") == remote.DEEPEST_QUEUE
    floor.delete("team")


def test_a_required_scorer_that_fails_assigns_nothing(api, floor):
    api.publish(scorers=[AGE, team(timeout_ms=20, required=True)])
    for _ in range(circuits.FAILURES_TO_OPEN + 1):
        response = api.post("/agents/a/next")
        assert "required scorer remote:team.score" in fault(response, 503)[1]
    assert response["Retry-After"]
    assert api.live("a") == []
