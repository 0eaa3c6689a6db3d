"""Real processes, from the table that `up` uses, on the test database.

They see only committed rows, so mark the test `django_db(transaction=True)`.
"""

import pytest
import redis
from django.conf import settings
from django.db import connection
from psycopg.conninfo import make_conninfo

from config.celery import app
from config.stack.processes import Process
from config.stack.system import free_port, wait_until


def answers_ping(worker):
    return app.control.ping(timeout=0.2, pattern=f"worker-{worker.port}@*", matcher="glob", limit=1)


READY = {"web": Process.is_healthy, "stream": Process.is_healthy, "worker": answers_ping}


@pytest.fixture
def start_process(transactional_db, tmp_path_factory):
    """`start_process(name, port=None, **environment)` returns a ready `Process`, killed after the test.

    Crash it with `.kill()`, and bring it back with `.start()`.
    """
    started = []
    shared = {
        "DATABASE_URL": make_conninfo(settings.DATABASE_URL, dbname=connection.settings_dict["NAME"]),
        "PROMETHEUS_MULTIPROC_DIR": str(tmp_path_factory.mktemp("metrics")),
    }
    with redis.Redis.from_url(settings.REDIS_URL) as broker:
        broker.flushdb()  # Earlier tests queued tasks for rows that are gone.

    def start(name, port=None, **environment):
        process = Process(name, port or free_port(), {**shared, **environment})
        started.append(process)
        is_ready = READY.get(name, Process.is_running)
        assert wait_until(lambda: not process.is_running() or is_ready(process), 60), f"{name} is not ready"
        assert process.is_running(), f"{name} exited"
        return process

    yield start
    for process in started:
        process.kill()


@pytest.fixture
def live_web(start_process):
    """The base URL of gunicorn, with several worker processes."""
    return start_process("web").url


@pytest.fixture
def live_worker(start_process):
    """A Celery worker that consumes every queue."""
    return start_process("worker")
