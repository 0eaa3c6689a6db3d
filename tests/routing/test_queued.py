"""The chain through the broker, on real workers."""

import json
from datetime import timedelta
from itertools import count

import pytest
import redis
from django.conf import settings as django_settings
from django.utils import timezone
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from agents.state import read_state
from config.stack.system import free_port, wait_until
from routing.backlog.postgres import POSTGRES
from routing.execution import queued
from routing.execution.chain import chain_for, run_eagerly
from routing.execution.messages import decode, encode
from routing.execution.pull import begin, next_ticket
from routing.explanation import explain
from routing.models import Assignment, QueuedRun
from routing.run import Request
from tests import strategies
from tests.helpers import AGE, fault

ASYNC = {"Prefer": "respond-async"}


def outcome(api, response):
    assert response.status_code == 202, response.text
    url = response.headers["Location"]
    assert wait_until(lambda: api.read(url)["status"] != "pending", 30)
    return api.read(url)


def first_message(agent):
    """A queued run that has been recorded, and the message that starts it."""
    row = queued.start(*read_state(agent), Request())
    return row, encode(row.pk, begin(*read_state(agent), Request(), timezone.now()))


def test_prefer_async_answers_202_and_workers_finish_the_run(api, live_worker):
    api.agent("a", capacity=2)
    api.ticket("t")
    run = outcome(api, api.post("/agents/a/next", headers=ASYNC))
    assert (run["status"], run["assignment"]["ticket"]["id"]) == ("assigned", "t")

    api.publish(execution="queued")
    assert outcome(api, api.post("/agents/a/next"))["status"] == "empty"

    api.ticket("u")
    missing = {"scorer": "remote", "task": "nobody.score", "queue": "nobody", "timeout_ms": 5, "required": True}
    api.publish(scorers=[missing], execution="queued")
    failed = outcome(api, api.post("/agents/a/next"))
    assert failed["status"] == "failed"
    assert "required scorer" in failed["error"]


def test_runs_that_race_for_one_ticket_each_end_with_their_own(api, live_worker):
    for name in "abcdef":
        api.agent(name)
        api.ticket(name)
    started = [api.post(f"/agents/{name}/next", headers=ASYNC) for name in "abcdef"]
    assert sorted(outcome(api, response)["assignment"]["ticket"]["id"] for response in started) == list("abcdef")


def test_eager_and_queued_runs_choose_the_same_ticket(api, live_worker):
    numbers = count()

    @settings(max_examples=15, suppress_health_check=list(HealthCheck))
    @given(
        st.lists(strategies.tickets, min_size=5, max_size=10),
        strategies.skill_sets,
        strategies.groups,
        st.lists(strategies.built_in_scorers, max_size=3),
    )
    def check(tickets, skill_sets, groups, scorers):
        api.ok("POST", "/tickets/bulk/actions", {"action": "cancel", "filter": {}, "confirm": True})
        queued_agent, eager_agent = (api.agent(f"a{next(numbers)}", *skill_sets)["id"] for _ in range(2))
        api.publish(groups, scorers)
        for ticket in tickets:
            api.ticket(f"t{next(numbers)}", age=ticket["age"], due_in=ticket["due_in"], **ticket["attributes"])

        run = outcome(api, api.post(f"/agents/{queued_agent}/next", headers=ASYNC))
        if chosen := run["assignment"]:
            api.ok("POST", f"/assignments/{chosen['id']}/release")
        eager = next_ticket(eager_agent, now=QueuedRun.objects.get(pk=run["id"]).created_at)

        assert (eager and (eager.ticket.id, eager.group, eager.score)) == (
            chosen and (chosen["ticket"]["id"], chosen["group"], chosen["score"])
        )

    check()


def test_every_steps_input_and_output_survive_json(api):
    api.agent("a", limits={"channel": {"chat": 1}})
    api.publish(scorers=[AGE, {"scorer": "proficiency"}])
    api.ticket("one", age=9, due_in=5, language="hi", segment=["a", "b"])
    api.ticket("two", language="en")
    row, _ = first_message("a")
    direct = begin(*read_state("a"), Request(), timezone.now())
    message = encode(row.pk, direct)
    for position in range(3):
        run_eagerly(direct, POSTGRES, slice(position, position + 1))
        message = queued.continue_run(json.loads(json.dumps(message)), position)
    travelled = decode(message)[1]
    assert travelled.groups == direct.groups
    assert explain(travelled) == explain(direct)
    assert [link.options["queue"] for link in chain_for(direct.route).tasks] == [
        "prioritize",
        "fetch",
        "score",
        "assign",
    ]


def test_a_redelivered_task_never_assigns_twice(api):
    api.agent("a", capacity=5)
    api.ticket("one")
    api.ticket("two")
    _, first = first_message("a")
    for _ in range(2):
        message = first
        for position in range(4):
            message = queued.continue_run(message, position)
    assert Assignment.objects.count() == 1


def test_a_run_uses_one_version_throughout(api):
    api.agent("a")
    api.ticket("t")
    _, message = first_message("a")
    for position in range(4):
        api.publish([{"name": "nothing", "min_wait_seconds": 10**6}])
        message = queued.continue_run(message, position)
    assert api.live("a")[0]["workflow_version"] == 1


def test_a_lost_run_fails_visibly_and_a_late_worker_assigns_nothing(api):
    api.agent("a")
    api.ticket("t")
    row, message = first_message("a")
    redis.Redis.from_url(django_settings.REDIS_URL).flushdb()
    assert queued.fail_abandoned(timezone.now()) == 0
    assert queued.fail_abandoned(timezone.now() + queued.PATIENCE + timedelta(seconds=1)) == 1
    for position in range(4):
        message = queued.continue_run(message, position)
    assert api.read(f"/runs/{row.pk}")["status"] == "failed"
    assert api.holder("t") == ("queued", None)


def test_with_the_broker_down_the_web_process_finishes_the_run(api, start_process):
    api = api.over(start_process("web", REDIS_URL=f"redis://127.0.0.1:{free_port()}").url)
    api.agent("a")
    api.ticket("t")
    assert api.post("/agents/a/next", headers=ASYNC).json()["status"] == "assigned"


@pytest.mark.django_db(transaction=True)
def test_one_key_names_one_run_and_only_its_agent_may_poll_it(api):
    api.agent("a")
    api.agent("b", status="away")
    first, again = (api.post("/agents/a/next", headers=ASYNC | {"Idempotency-Key": "k"}).json() for _ in range(2))
    assert first["id"] == again["id"]
    assert api.as_role("agent", "a").get(first["url"]).status_code == 200
    assert api.as_role("agent", "b").get(first["url"]).status_code == 404
    assert fault(api.post("/agents/b/next", headers=ASYNC), 409)[0] == "status"
