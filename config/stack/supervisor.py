import logging
import shutil
import time
from collections.abc import Callable

from django.conf import settings
from django.db import connections

from config.stack import StackError, database
from config.stack.datadir import DataDir
from config.stack.private import PrivateServers
from config.stack.processes import PROCESSES, Process, stop_all
from config.stack.system import HOST, free_port, wait_until

DEFAULT_PORT = 8000
PORT_SECONDS = 2
READY_SECONDS = 120
CHECK_SECONDS = 0.5

logger = logging.getLogger(__name__)


def serve(port: int, on_ready: Callable[[str], None]) -> None:
    """Migrate, then run every process until SIGTERM or Ctrl-C. `on_ready` is given the base URL."""
    port = wait_for_port(port)
    database.migrate()
    stream_port = wait_for_port(settings.ROUTER_STREAM_PORT, "ROUTER_STREAM_PORT")
    environment = {
        "PROMETHEUS_MULTIPROC_DIR": empty_metrics_folder(port),
        "ROUTER_STREAM_URL": settings.ROUTER_STREAM_URL or f"http://{HOST}:{stream_port}",
    }
    processes: dict[str, Process] = {}
    try:
        for name in PROCESSES:
            processes[name] = Process(name, stream_port if name == "stream" else port, environment)
        wait_for_server(processes["web"])
        wait_for_server(processes["stream"])
        on_ready(processes["web"].url)
        connections.close_all()
        while True:
            time.sleep(CHECK_SECONDS)
            restart_the_dead(list(processes.values()))
    except KeyboardInterrupt:  # The entry point turns SIGTERM into this too.
        pass
    finally:
        stop_all(list(processes.values()))


def wait_for_server(server: Process) -> None:
    if not wait_until(lambda: not server.is_running() or server.is_healthy(), READY_SECONDS):
        raise StackError(f"{server.url}/healthz did not answer within {READY_SECONDS} seconds.")
    if not server.is_running():
        raise StackError(f"The {server.name} server did not start; the cause is above.")


def wait_for_port(port: int, option: str = "--port") -> int:
    """A server of an `up` that was killed a moment ago may still be closing it."""
    deadline = time.monotonic() + PORT_SECONDS
    while True:
        try:
            return free_port(port)
        except (OSError, OverflowError) as error:
            if time.monotonic() > deadline:
                raise StackError(f"Cannot use port {port}: {error}. Choose another with {option}.") from error
            time.sleep(0.1)


def restart_the_dead(processes: list[Process]) -> None:
    if PrivateServers.in_use:
        try:
            PrivateServers.in_use.revive()
        except StackError as error:
            logger.error("%s", error)
    for process in processes:
        if not process.is_running():
            logger.warning("The %s process died; restarting it.", process.name)
            process.kill()
            process.start()


def empty_metrics_folder(port: int) -> str:
    folder = DataDir.from_environment().folder("metrics") / str(port)
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir()
    return str(folder)
