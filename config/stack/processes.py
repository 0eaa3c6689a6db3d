"""The processes of a stack, and how to start and stop one."""

import os
import shlex
import signal
import subprocess
import sys
from collections.abc import Mapping
from contextlib import suppress
from http.client import HTTPConnection, HTTPException
from pathlib import Path

from django.conf import settings

from config.stack import PROJECT_ROOT
from config.stack.system import HOST, wait_until, when_orphaned

# Each row is run as `python -m ROW`. For a management command, write "django COMMAND".
PROCESSES = {
    "web": "gunicorn config.wsgi --bind {host}:{port} --workers 3 --preload --timeout 120"
    " --graceful-timeout 5 --no-control-socket --log-level warning",
    "worker": "celery --app config.celery --quiet worker --queues {queues} --concurrency 2"
    " --hostname worker-{port}@%h --without-gossip --without-mingle --without-heartbeat",
    "scheduler": "django scheduler",
    # After a restart every agent connects at once, hence the backlog. An access log would hold the desk's passes.
    "stream": "uvicorn config.asgi:application --host {host} --port {port} --backlog 8192 --lifespan on --ws none"
    " --timeout-graceful-shutdown 3 --no-access-log --log-level warning",
}

STOP_SECONDS = 8


class Process:
    """One row of PROCESSES, in a process group of its own so that its children end with it."""

    def __init__(self, name: str, port: int, environment: Mapping[str, str] | None = None) -> None:
        self.name = name
        self.port = port
        self.url = f"http://{HOST}:{port}"
        self._environment = {
            # Celery's warning suggests an option that `up` does not have. The docs cover running as root.
            "PYTHONWARNINGS": "ignore:You're running the worker with superuser privileges",
            **os.environ,
            **(environment or {}),
        }
        self.start()

    def start(self) -> None:
        row = PROCESSES[self.name].format(host=HOST, port=self.port, queues=",".join(settings.ROUTER_QUEUES))
        self._child = subprocess.Popen(
            [sys.executable, "-m", *shlex.split(row)],
            cwd=PROJECT_ROOT,
            env={**self._environment, "PYTHONPATH": absolute_paths(self._environment.get("PYTHONPATH", ""))},
            stdin=subprocess.DEVNULL,
            start_new_session=True,
            preexec_fn=when_orphaned(signal.SIGTERM),  # noqa: PLW1509
        )
        self._killed = False

    @property
    def pid(self) -> int:
        return self._child.pid

    def is_running(self) -> bool:
        return self._child.poll() is None

    def is_healthy(self) -> bool:
        """Whether /healthz answers on its port."""
        connection = HTTPConnection(HOST, self.port, timeout=2)
        try:
            connection.request("GET", "/healthz")
            return connection.getresponse().status == 200
        except (OSError, HTTPException):
            return False
        finally:
            connection.close()

    def ask_to_stop(self) -> None:
        self._child.terminate()

    def kill(self) -> None:
        """`kill -9` the process and whatever it has forked."""
        if not self._killed:  # Later, the group's id could be someone else's.
            with suppress(ProcessLookupError, PermissionError):
                os.killpg(self.pid, signal.SIGKILL)
            self._child.wait()
            self._killed = True


def stop_all(processes: list[Process]) -> None:
    for process in processes:
        process.ask_to_stop()
    try:
        wait_until(lambda: not any(process.is_running() for process in processes), STOP_SECONDS)
    finally:
        for process in processes:
            process.kill()


def absolute_paths(search_path: str) -> str:
    return os.pathsep.join(str(Path(entry).resolve()) for entry in search_path.split(os.pathsep) if entry)
