"""Ids commit out of order. Neither the feed nor a stream may skip an event because of that."""

import random
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from threading import Event as Signal

import pytest
from django.db import connection, transaction
from django.utils import timezone

from agents.models import Agent
from routing.events.feed import number_events
from routing.events.log import record
from routing.models import Event
from tests.api.stream.sse import open_stream

pytestmark = pytest.mark.django_db(transaction=True)


def note(name, agent=None):
    record("custom.note", "tests", timezone.now(), agent_id=agent, name=name)


@contextmanager
def uncommitted_note(name, agent=None):
    written, may_commit = Signal(), Signal()

    def write():
        with transaction.atomic():
            note(name, agent)
            written.set()
            may_commit.wait(60)
        connection.close()

    with ThreadPoolExecutor(1) as thread:
        thread.submit(write)
        assert written.wait(60)
        try:
            yield
        finally:
            may_commit.set()


def read(api, after):
    page = api.read(f"/events?type=custom.note&limit=1000&after={after}")
    return [event["data"]["name"] for event in page["results"]], page["cursor"]


def test_the_feed_gives_an_event_that_committed_late(api):
    with uncommitted_note("late"):
        note("early")
        first, cursor = read(api, 0)

    assert (first, read(api, cursor)[0]) == (["early"], ["late"])
    by_id = Event.objects.filter(type="custom.note").order_by("pk")
    assert [event.data["name"] for event in by_id] == ["late", "early"]  # So a cursor on ids would have skipped it.


def test_an_event_is_numbered_however_many_passes_it_outlasts(api):
    def passes():
        for _ in range(4):
            note("early")
            number_events()
        return vars(connection.connection)["numbering"].settled

    with uncommitted_note("late"):
        late = Event.objects.order_by("pk").last().pk + 1
        assert passes() < late
    assert passes() > late
    assert not Event.objects.filter(sequence=None).exists()


def test_a_stream_gives_an_event_that_committed_late(api, start_process):
    api.agent("ana")
    agent = Agent.objects.get().pk

    with open_stream(start_process("stream"), "ana", api.token) as stream:
        with uncommitted_note("late", agent):
            note("early", agent)
            seen = stream.take()
        seen += stream.take()

    assert [event["data"]["name"] for event in seen] == ["early", "late"]


def test_a_reader_misses_nothing_among_racing_writers_and_numberers(api):
    def write(writer):
        chance = random.Random(writer)
        for number in range(100):
            with transaction.atomic():
                note(f"{writer}-{number}")
                connection.cursor().execute("SELECT pg_sleep(%s)", [chance.random() / 200])
            number_events()
        connection.close()

    seen, cursor, finished = [], 0, False
    with ThreadPoolExecutor(6) as threads:
        writers = [threads.submit(write, writer) for writer in range(6)]
        while not finished:
            finished = all(writer.done() for writer in writers)
            names, cursor = read(api, cursor)
            seen += names

    assert sorted(seen) == sorted(f"{writer}-{number}" for writer in range(6) for number in range(100))


def test_numbering_that_was_planned_on_a_tiny_table_reads_only_the_new_events():
    def rows_read():
        cursor.execute("SELECT seq_tup_read + idx_tup_fetch FROM pg_stat_xact_user_tables WHERE relname = %s", [table])
        return cursor.fetchone()[0]

    table, cursor = Event._meta.db_table, connection.cursor()
    note("first")
    cursor.execute(f"VACUUM ANALYZE {table}")
    cursor.execute("DISCARD PLANS")
    number_events()
    with transaction.atomic():
        Event.objects.bulk_create(Event(sequence=-n, type="old", at=timezone.now()) for n in range(1, 1_000))
        note("new")
        before = rows_read()
        assert number_events() == 1
        assert rows_read() - before < 10
