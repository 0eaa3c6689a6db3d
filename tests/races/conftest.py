"""Races with one possible course: a lock is held until every request stands waiting behind it.

Each race has a control, which runs the same course with the guard taken out and expects the fault.
"""

from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager

import psycopg
import pytest
from django.conf import settings
from django.db import connection, connections
from psycopg.conninfo import make_conninfo

from config.stack.processes import PROCESSES, Process
from config.stack.system import free_port, wait_until
from tests.races import guards

CONTENDERS = 20


def database_url():
    return make_conninfo(settings.DATABASE_URL, dbname=connection.settings_dict["NAME"])


@pytest.fixture(scope="module")
def server(django_db_setup):
    """The stack's gunicorn, with a process for every contender."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setitem(PROCESSES, "web", f"{PROCESSES['web']} --workers {CONTENDERS}")
        web = Process("web", free_port(), {"DATABASE_URL": database_url()})
    try:
        assert wait_until(web.is_healthy, 60)
        yield web
    finally:
        web.kill()


@pytest.fixture
def live(transactional_db, api, server):
    """The API, through the server's processes."""
    over_http = api.over(server.url)
    yield over_http
    over_http.http.close()


@pytest.fixture
def remove(transactional_db):
    """`remove(*guards)` takes them out until the test ends."""
    repairs = []
    yield lambda *unwanted: repairs.extend(guard.remove() for guard in unwanted)
    for repair in reversed(repairs):
        guards.run(repair)


class Race:
    def __init__(self, threads):
        self._threads = threads
        self._entered = []

    def enter(self, send, *arguments, **options):
        """Sends a request, and returns when it waits on a lock or is answered. Waiters go on in this order."""
        self._entered.append(self._threads.submit(self._send, send, *arguments, **options))
        assert wait_until(lambda: self._answered() + self.waiting() == len(self._entered), 30)

    @staticmethod
    def _send(send, *arguments, **options):
        try:
            return send(*arguments, **options)
        finally:
            connections.close_all()

    def _answered(self):
        return sum(request.done() for request in self._entered)

    def waiting(self):
        return guards.run("SELECT count(DISTINCT pid) FROM pg_locks WHERE NOT granted")[0]

    @property
    def responses(self):
        return [request.result() for request in self._entered]

    @property
    def statuses(self):
        return [response.status_code for response in self.responses]


@pytest.fixture
def behind(transactional_db):
    """`with behind(LOCK) as race` holds the lock while requests enter the race, and then lets them all go."""

    @contextmanager
    def hold(lock, *, all_wait=True):
        with ThreadPoolExecutor(CONTENDERS) as threads, psycopg.connect(database_url()) as holder:
            holder.execute(lock)
            yield (race := Race(threads))
            assert not all_wait or race.waiting() == len(race._entered), "A request never met the lock."

    return hold
