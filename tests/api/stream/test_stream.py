import asyncio
import random
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, suppress
from datetime import timedelta

import httpx
import pytest
import time_machine
from django.db import connection
from django.utils import timezone

from agents.models import Agent
from api.models import Token
from api.stream import app, hub
from api.stream.access import PASS_STREAM_LASTS, Grant, lapsed
from api.stream.reader import BACKLOG_AT_ONCE, Backlog
from config.stack.system import wait_until
from routing.events import passes
from routing.events.log import record
from tests.api.stream.sse import open_stream
from tests.helpers import push
from tickets.sql import run_sql

pytestmark = pytest.mark.django_db(transaction=True)


@pytest.fixture
def server(start_process):
    return start_process("stream")


def note(agent, *numbers):
    pk = Agent.objects.get(external_id=agent).pk
    for number in numbers:
        record("custom.note", "tests", timezone.now(), agent_id=pk, n=number)


def notes(stream, count):
    return [event["data"]["n"] for event in stream.take(count)]


def test_an_offer_reaches_its_agent_alone_with_its_ticket(api, server, start_process):
    start_process("scheduler")
    api.agent("zoë", {"language": ["hi"]}, push=True)
    api.agent("bo", {"language": ["en"]}, push=True)
    own = api.as_role("agent", "zoë").token
    subject = "Late\n\nevent: assignment.completed\ndata: {}"

    with open_stream(server, "zoë", own) as zoe, open_stream(server, "bo", api.token) as bo:
        api.ticket("T1", subject=subject, language="hi")
        (offer,) = zoe.take()
        api.ticket("T2", language="en")

        assert (offer["type"], offer["actor"], offer["agent"]) == ("assignment.offered", "router", "zoë")
        assert offer["assignment"] == api.live("zoë")[0]
        assert offer["ticket"]["subject"] == subject
        assert bo.take()[0]["ticket"]["id"] == "T2"


def test_a_fresh_stream_starts_with_live_work_and_no_history(api, server):
    api.agent("ana", push=True, capacity=3)
    for name in ("done", "accepted", "offered"):
        api.ticket(name)
    push()
    done, accepted, _ = (assignment["id"] for assignment in api.live("ana"))
    for path in (f"{done}/accept", f"{done}/complete", f"{accepted}/accept"):
        api.ok("POST", f"/assignments/{path}")

    with open_stream(server, "ana", api.token) as stream:
        note("ana", 1)
        seen = [(event["type"], event["ticket"] and event["ticket"]["id"]) for event in stream.take(3)]

    assert seen == [("assignment.offered", "offered"), ("assignment.assigned", "accepted"), ("custom.note", None)]


def test_a_stream_that_had_no_event_resumes_across_a_crash(api, server):
    api.agent("ana")
    with open_stream(server, "ana", api.token) as stream:
        while stream.last_id is None:
            stream.frame()
    server.kill()
    missed = list(range(2 * BACKLOG_AT_ONCE + 7))
    note("ana", *missed)
    server.start()
    assert wait_until(server.is_healthy, 60)

    with open_stream(server, "ana", api.token, after=stream.last_id) as resumed:
        note("ana", -1)
        assert notes(resumed, len(missed) + 1) == [*missed, -1]


def test_reconnecting_while_events_are_written_leaves_no_gap_or_repeat(api, server):
    api.agent("ana")
    after, seen, chance = api.events()[-1]["id"], [], random.Random(1)

    def write():
        note("ana", *range(1500))
        connection.close()

    with ThreadPoolExecutor(1) as writer:
        writer.submit(write)
        while len(seen) < 1500:
            with open_stream(server, "ana", api.token, after=after) as stream:
                seen += notes(stream, min(chance.randint(1, 120), 1500 - len(seen)))
                after = stream.last_id

    assert seen == list(range(1500))


def test_a_cursor_from_another_database_starts_afresh(api, server):
    api.agent("ana")
    with open_stream(server, "ana", api.token, after=10**15) as stream:
        note("ana", 1)
        assert notes(stream, 1) == [1]


def test_refusals_have_the_shape_of_the_api(api, server):
    api.agent("ana")
    api.agent("bo")
    api.agent("gone", active=False)
    own = api.as_role("agent", "ana").token
    for_ana = passes.sign(passes.Pass("ana", "http://127.0.0.1:1"))
    with time_machine.travel(timezone.now() - timedelta(seconds=passes.VALID_SECONDS + 1)):
        expired = passes.sign(passes.Pass("ana", "http://127.0.0.1:1"))

    for status, agent, options in [
        (401, "ana", {}),
        (401, "ana", {"token": "tr_unknown"}),
        (401, "ana", {"pass": expired}),
        (401, "bo", {"pass": for_ana}),
        (403, "bo", {"token": own}),
        (403, "nobody", {"token": own}),
        (404, "nobody", {"token": api.token}),
        (409, "gone", {"token": api.token}),
        (400, "ana", {"token": own, "after": "yesterday"}),
    ]:
        with open_stream(server, agent, **options) as stream:
            assert stream.response.status_code == status, (agent, options)
            stream.response.read()
            assert stream.response.json()["detail"]
    assert httpx.post(f"{server.url}/api/v1/agents/ana/stream").status_code == 405
    assert httpx.get(f"{server.url}/api/v1/tickets").status_code == 404


def test_only_a_pass_opens_the_stream_to_another_origin(api, server):
    api.agent("ana")
    signed = passes.sign(passes.Pass("ana", "http://127.0.0.1:1"))

    with open_stream(server, "ana", **{"pass": signed}) as page, open_stream(server, "ana", api.token) as service:
        note("ana", 1)
        assert notes(page, 1) == notes(service, 1) == [1]
        assert page.response.headers["Access-Control-Allow-Origin"] == "http://127.0.0.1:1"
        assert "Access-Control-Allow-Origin" not in service.response.headers


def test_losing_access_ends_a_stream_before_any_later_event(api, server):
    for name in ("ana", "bo"):
        api.agent(name)
    revoked, deleted = api.as_role("agent", "ana").token, api.as_role("integration").token

    with ExitStack() as stack:
        pairs = [("ana", revoked), ("ana", deleted), ("bo", api.token), ("ana", api.token)]
        *cut, kept = (stack.enter_context(open_stream(server, *pair)) for pair in pairs)
        Token.objects.filter(role="integration").delete()
        assert list(cut[1]) == []
        Token.objects.get(role="agent").revoke("tests")
        api.ok("PATCH", "/agents/bo", {"active": False})
        api.ok("PATCH", "/agents/bo", {"active": True})
        note("ana", 1)
        note("bo", 1)

        assert list(cut[0]) == list(cut[2]) == []
        assert notes(kept, 1) == [1]


def test_a_stream_opened_with_a_pass_lasts_a_few_minutes(api):
    api.agent("ana")
    now, agent = timezone.now(), Agent.objects.get().pk
    grants = [Grant(agent, now), Grant(agent, now, Token.objects.get().pk)]

    assert lapsed(grants, now + PASS_STREAM_LASTS) == set()
    assert lapsed(grants, now + PASS_STREAM_LASTS + timedelta(seconds=1)) == {grants[0]}


def test_streams_share_one_connection_and_are_limited_for_each_agent(api, server):
    api.agent("ana")
    others = "FROM pg_stat_activity WHERE datname = current_database() AND pid <> pg_backend_pid() AND usename = user"
    before = {pid for (pid,) in run_sql(f"SELECT pid {others}")}

    with ExitStack() as stack:
        streams = [stack.enter_context(open_stream(server, "ana", api.token)) for _ in range(hub.STREAMS_PER_AGENT + 1)]
        note("ana", 1)

        assert streams.pop().response.status_code == 429
        assert all(notes(stream, 1) == [1] for stream in streams)
        (its_own,) = {pid for (pid,) in run_sql(f"SELECT pid {others}")} - before

        run_sql("SELECT pg_terminate_backend($1, 5000)", its_own)
        note("ana", 2)
        assert notes(streams[0], 1) == [2]


def test_the_first_stream_after_a_restart_of_the_database_is_served(api, server):
    api.agent("ana")
    with open_stream(server, "nobody", api.token) as refused:  # It has connected, but has nobody to poll for.
        assert refused.response.status_code == 404
    others = "FROM pg_stat_activity WHERE datname = current_database() AND pid <> pg_backend_pid() AND usename = user"
    assert run_sql(f"SELECT pg_terminate_backend(pid, 5000) {others}")

    with open_stream(server, "ana", api.token) as stream:
        assert stream.response.status_code == 200


def test_stopping_ends_streams_cleanly(api, server):
    api.agent("ana")
    with open_stream(server, "ana", api.token) as stream:
        server.ask_to_stop()
        assert list(stream) == []  # A connection that was merely dropped would raise.
    assert wait_until(lambda: not server.is_running(), 10)


def test_a_stalled_reader_is_dropped_delays_nobody_and_loses_nothing(api, server):
    api.agent("ana")
    agent, count = Agent.objects.get().pk, 400  # 40 MB: far more than sockets buffer.

    with open_stream(server, "ana", api.token) as stalled, open_stream(server, "ana", api.token) as prompt:
        for number in range(count):
            record("custom.note", "tests", timezone.now(), agent_id=agent, n=number, padding="x" * 100_000)
            assert notes(prompt, 1) == [number]
        seen = []
        with suppress(httpx.RemoteProtocolError):
            for event in stalled:
                seen.append(event["data"]["n"])
    assert len(seen) < count

    with open_stream(server, "ana", api.token, after=stalled.last_id) as resumed:
        assert seen + notes(resumed, count - len(seen)) == list(range(count))


def test_a_silent_stream_is_kept_alive(monkeypatch):
    monkeypatch.setattr(app, "KEEP_ALIVE_SECONDS", 0)

    async def first_writes():
        sent = asyncio.Queue(1)
        listener = hub.Listener(Grant(1, timezone.now()))
        writer = asyncio.create_task(app.StreamApp()._write(listener, Backlog([], 7, more=False), sent.put))
        bodies = [(await sent.get())["body"] for _ in range(3)]
        writer.cancel()
        return bodies

    assert asyncio.run(first_writes()) == [b"retry: 1000\n\n", b"id: 7\n\n", b": keep-alive\n\n"]
