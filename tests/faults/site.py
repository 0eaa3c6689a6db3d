"""A whole deployment on servers of its own, and the ways in which it can fail."""

import os
import signal
import subprocess
import sys
import time
from contextlib import contextmanager, suppress
from pathlib import Path

import psycopg
import redis
from psycopg.rows import namedtuple_row

from config.stack import PROJECT_ROOT
from config.stack.private import throwaway_environment, throwaway_servers
from config.stack.processes import Process
from config.stack.system import free_port, wait_until, when_orphaned
from tests.helpers import AGE, Api, routing_steps

REMOTE = {"scorer": "remote", "task": "team.score", "queue": "team", "timeout_ms": 250, "shortlist": 5}
OTHER_TEAM = "celery --app tests.remote_tasks --quiet worker --queues team --pool solo --without-mingle"


def children_of(pid):
    return [int(child) for child in Path(f"/proc/{pid}/task/{pid}/children").read_text().split()]


def kill(*pids):
    for pid in pids:
        with suppress(ProcessLookupError):
            os.kill(pid, signal.SIGKILL)


class Site:
    """Each fault is a context manager, which ends by starting what it stopped and nothing else."""

    def __init__(self, servers):
        self.postgres, self.redis = servers.postgres, servers.redis
        self.environment = throwaway_environment(servers)
        self.token = self.command("create_token", "faults", "--role", "admin").stdout.strip()
        self.webs = [Process("web", free_port(), self.environment) for _ in range(2)]
        self.worker = Process("worker", free_port(), self.environment)
        self.scheduler = Process("scheduler", 0, self.environment)
        self.other_team = subprocess.Popen(
            [sys.executable, "-m", *OTHER_TEAM.split(), "--loglevel", "CRITICAL"],
            cwd=PROJECT_ROOT,
            env={"REDIS_URL": self.redis.url, "C_FORCE_ROOT": "1", "PYTHONWARNINGS": "ignore"},
            preexec_fn=when_orphaned(signal.SIGKILL),  # noqa: PLW1509
        )
        self.api = Api(self.token, self.webs[0].url)

    def command(self, *arguments):
        command = [sys.executable, PROJECT_ROOT / "manage.py", *arguments]
        return subprocess.run(command, env=os.environ | self.environment, capture_output=True, text=True, check=False)

    def sql(self, statement):
        with psycopg.connect(self.postgres.url, autocommit=True, row_factory=namedtuple_row) as connection:
            cursor = connection.execute(statement)
            return cursor.fetchall() if cursor.description else None

    @contextmanager
    def web_server_killed(self):
        self.webs.reverse()
        yield from self._killed(self.webs[0])

    @contextmanager
    def web_processes_killed(self):
        """The ones that hold requests. gunicorn replaces them itself."""
        kill(*(pid for web in self.webs for pid in children_of(web.pid)))
        yield

    @contextmanager
    def worker_killed(self):
        yield from self._killed(self.worker)

    @contextmanager
    def worker_processes_killed(self):
        kill(*children_of(self.worker.pid))
        yield

    @contextmanager
    def scheduler_killed(self):
        yield from self._killed(self.scheduler)

    @contextmanager
    def redis_frozen(self):
        os.kill(self.redis.pid, signal.SIGSTOP)
        try:
            yield
        finally:
            os.kill(self.redis.pid, signal.SIGCONT)

    @contextmanager
    def redis_killed(self):
        self.redis.stop(signal.SIGKILL)
        try:
            yield
        finally:
            self.redis.start()

    @contextmanager
    def redis_wiped(self):
        with redis.Redis.from_url(self.redis.url) as client:
            for _ in range(20):  # Messages live for about a millisecond, so once might hit none.
                client.flushall()
                time.sleep(0.01)
        yield

    @contextmanager
    def postgres_crashed(self):
        """Every process at once, so that none writes out what it holds."""
        os.kill(self.postgres.pid, signal.SIGSTOP)
        kill(*children_of(self.postgres.pid))
        self.postgres.stop(signal.SIGKILL)
        try:
            yield
        finally:
            self.postgres.start()

    def _killed(self, process):
        process.kill()
        try:
            yield
        finally:
            process.start()


@contextmanager
def running_site():
    """Members of the team `remote` are routed through another team's scorer."""
    with throwaway_servers(durable=True) as servers:
        site = Site(servers)
        try:
            assert wait_until(lambda: all(web.is_healthy() for web in site.webs), 60)
            site.api.ok("PUT", "/workflows/remote", {"steps": routing_steps(scorers=[AGE, REMOTE])})
            site.api.ok("PUT", "/teams/remote", {"workflow": "remote"})
            yield site
        finally:
            for process in (*site.webs, site.worker, site.scheduler, site.other_team):
                process.kill()
            site.other_team.wait()
