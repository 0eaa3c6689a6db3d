from datetime import timedelta

import pytest
import redis
import time_machine
from django.conf import settings
from django.utils import timezone

from config.stack.system import wait_until
from routing.simulation import history, jobs
from routing.simulation.models import Simulation
from routing.simulation.policy import Policy
from routing.simulation.scenario import FAR_FUTURE
from routing.workflows.published import current_workflows
from routing.workflows.versions import save_draft
from tests.helpers import fire_timers, routing_steps, when
from tests.routing.simulation.floor import START, at
from tickets.errors import Invalid

pytestmark = pytest.mark.django_db(transaction=True)
HIGH_FIRST = [{"name": "high", "when": when("ticket.priority", "is", "high")}, {"name": "rest"}]


@pytest.fixture
def past(api):
    """An agent comes in at 10 s, and takes 100 s over each of three tickets."""
    with time_machine.travel(START, tick=False) as clock:
        api.agent("asha", status="offline")
        for name, priority in (("1", "normal"), ("2", "normal"), ("3", "high")):
            api.ticket(name, priority=priority)
        clock.shift(10)
        api.agent("asha", status="available")
        while assignment := api.next("asha"):
            clock.shift(100)
            api.ok("POST", f"/assignments/{assignment['id']}/complete")
    save_draft("default", {"steps": routing_steps(HIGH_FIRST)}, actor="tests")


def requested(**fields):
    day = START.date()
    jobs.request(simulation := Simulation(**{"workflow": "default", "first_day": day, "last_day": day} | fields), "me")
    return simulation


def stored(simulation):
    return Simulation.objects.get(pk=simulation.pk)


def scenario():
    workflows = current_workflows()
    live = Policy("live", [workflows.default, *workflows.on("ticket_created")])
    period = history.period_of(START.date(), START.date())
    return history.scenario_of(period, live, always_present=False, handle_seconds=300, with_content=False)


def test_a_worker_runs_each_draft_beside_the_live_version(past, live_worker):
    first, second = requested(), requested(always_present=True)
    assert wait_until(lambda: stored(first).is_over and stored(second).is_over, 60)

    def high_waits(simulation):
        runs = stored(simulation).result["runs"]
        return {
            run["workflow"]: row["mean_wait_seconds"]
            for run in runs
            for row in run["by_attribute"]
            if row["value"] == "high"
        }

    assert high_waits(first) == {"live v1": 210, "draft": 10}
    assert high_waits(second) == {"live v1": 200, "draft": 0}
    assert current_workflows().default.number == 1


def test_a_killed_worker_fails_its_simulation_and_frees_the_queue(past, api, live_worker):
    slow = {"step": "remote", "task": "nobody.answers", "queue": "nobody", "timeout_ms": 10_000}
    save_draft("slow", {"trigger": "ticket_created", "steps": [slow]}, actor="tests")
    doomed, waiting = requested(workflow="slow", call_remote=True), requested()
    assert wait_until(lambda: stored(doomed).progress > 0, 60)
    assert stored(waiting).status == "queued"
    assert jobs.watch(timezone.now()) == 0

    live_worker.kill()
    with redis.Redis.from_url(settings.REDIS_URL) as broker:
        broker.flushdb()
    live_worker.start()
    assert jobs.watch(timezone.now() + jobs.SILENCE) == 1

    assert stored(doomed).status == "failed"
    assert "worker stopped" in stored(doomed).error
    assert wait_until(lambda: stored(waiting).status == "done", 60)


def test_with_no_worker_it_fails_in_the_end(past):
    simulation = requested()
    jobs.watch(timezone.now() + jobs.GIVE_UP / 2)
    assert stored(simulation).status == "queued"
    jobs.watch(timezone.now() + jobs.GIVE_UP)
    assert "No worker took it" in stored(simulation).error


def test_a_refusal_in_the_job_is_shown(past):
    simulation = requested(what_if={"remove_agents": ["gone"]})
    jobs.run_next()
    assert (stored(simulation).status, stored(simulation).error) == (
        "failed",
        "There is no agent 'gone' in this simulation.",
    )


def test_what_cannot_run_is_refused_at_once(past):
    with pytest.raises(Invalid, match="No ticket"):
        requested(first_day=START.date() - timedelta(2), last_day=START.date() - timedelta(1))
    save_draft("broken", {"steps": [{"step": "assign"}]}, actor="tests")
    with pytest.raises(Invalid, match="draft has faults"):
        requested(workflow="broken")
    assert not Simulation.objects.exists()


def test_history_gives_times_patience_and_presence(past, api):
    escalate = [{"step": "wait", "seconds": 20}, {"step": "set", "attributes": {"priority": "urgent"}}]
    api.ok("PUT", "/workflows/escalate", {"trigger": "ticket_created", "steps": escalate})
    with time_machine.travel(at(400), tick=False) as clock:
        api.agent("asha", status="away")
        api.ticket("gave up", language="hi")
        clock.shift(45)
        fire_timers()
        assert api.ok("POST", "/tickets/gave up/cancel")["attributes"]["priority"] == "urgent"
        api.agent("new")

    given = scenario()

    assert [(a.handle_seconds, a.patience_seconds) for a in given.arrivals] == [(100, None)] * 3 + [(100, 45)]
    assert given.arrivals[-1].attributes == {"language": ["hi"]}
    assert [member.shifts for member in given.staff] == [[(at(10), at(400))], [(at(445), FAR_FUTURE)]]


def test_imported_history_has_no_record_of_presence_or_handling(api):
    api.ok("POST", "/tickets", {"id": "old", "created_at": START.isoformat()})
    api.agent("asha")
    given = scenario()
    assert [member.shifts for member in given.staff] == [None]
    assert "mean of 300 s" in given.notes[0]
    assert "Nobody is on record" in given.notes[1]
