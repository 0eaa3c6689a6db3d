"""The entry point behind ./run, manage.py and ticket-router: Django's commands, given what they need."""

import os
import secrets
import signal
import subprocess
import sys
import warnings
from contextlib import ExitStack, suppress
from types import FrameType

import django
from django.core.management import execute_from_command_line
from django.db import OperationalError, connections

from config.stack import PROJECT_ROOT, StackError
from config.stack.datadir import DataDir
from config.stack.private import PrivateServers, throwaway_environment, throwaway_servers
from config.stack.system import when_orphaned

SERVER_VARIABLES = ("DATABASE_URL", "REDIS_URL")
STOP_SIGNALS = (signal.SIGINT, signal.SIGTERM, signal.SIGHUP)

NEED_NO_SERVER = {
    *("help", "version", "--version", "check", "diffsettings", "simulate", "spectacular", "workflow_schema", "vendor"),
    *("makemigrations", "startapp", "findstatic", "collectstatic", "makemessages", "compilemessages"),
}
SERVE_PLAIN_HTTP = {"up", "demo", "runserver"}
SEE_THE_SCHEMA_AS_IT_IS = {"migrate", "showmigrations", "sqlmigrate", "dbshell", "doctor", "backup", "restore"}


def main() -> None:
    for signum in STOP_SIGNALS:
        if signum != signal.SIGHUP or signal.getsignal(signum) != signal.SIG_IGN:  # Honour nohup.
            signal.signal(signum, interrupt)
    try:
        dispatch(sys.argv[1:])
    except StackError as error:
        sys.exit(str(error))
    except OperationalError as error:
        if "--traceback" in sys.argv:
            raise
        sys.exit(f"PostgreSQL: {error}")
    except KeyboardInterrupt:
        sys.exit(130)


def interrupt(signum: int, frame: FrameType | None) -> None:
    """Unwind as for Ctrl-C. Only once, so that a repeat cannot cut the clean-up short."""
    for each in STOP_SIGNALS:
        signal.signal(each, lambda *_: None)
    raise KeyboardInterrupt


def program_name() -> str:
    return "./run" if (PROJECT_ROOT / "run").is_file() else "ticket-router"


def dispatch(arguments: list[str]) -> None:
    if arguments[:1] in (["demo"], ["--demo"]):
        use_demo_data()
    if arguments[:1] == ["--demo"]:
        arguments = arguments[1:]
    command, *rest = arguments or ["help"]
    if command == "test":
        require_checkout("tests")
        with throwaway_servers() as servers:
            sys.exit(run_module("pytest", rest, throwaway_environment(servers)))
    if command == "bench":
        require_checkout("benchmarks")
        sys.exit(run_module("benchmarks", rest, {}))

    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "config.settings")
    if command in SERVE_PLAIN_HTTP:
        os.environ["ROUTER_PLAIN_HTTP"] = "true"
    if command == "shell":  # There, Ctrl-C only abandons a line.
        signal.signal(signal.SIGINT, signal.default_int_handler)
    with ExitStack() as cleanup:
        if command in NEED_NO_SERVER or {"-h", "--help"} & set(arguments):
            use_no_servers()
        else:
            use_servers(cleanup)
            if command not in SEE_THE_SCHEMA_AS_IT_IS:
                prepare_database()
        execute_from_command_line([program_name(), *arguments])


def use_demo_data() -> None:
    os.environ["ROUTER_DATA_DIR"] = str(DataDir.from_environment().path / "demo")
    for name in (*SERVER_VARIABLES, "SECRET_KEY"):
        os.environ.pop(name, None)


def use_no_servers() -> None:
    # The prefix makes `check --deploy` report that there is no real secret.
    os.environ.setdefault("SECRET_KEY", f"django-insecure-{secrets.token_hex(32)}")
    if not os.environ.get("DATABASE_URL"):
        os.environ["DATABASE_URL"] = "host=/dev/null dbname=none"
        warnings.filterwarnings("ignore", "Got an error checking a consistent migration history")


def use_servers(cleanup: ExitStack) -> None:
    """Stand in, from the data directory, for whatever the environment does not give."""
    data_dir = DataDir.from_environment()
    if not os.environ.get("SECRET_KEY"):
        os.environ["SECRET_KEY"] = data_dir.secret("secret-key")
    if missing := [name for name in SERVER_VARIABLES if not os.environ.get(name)]:
        servers = PrivateServers.in_use = PrivateServers(data_dir)
        cleanup.enter_context(servers.running(missing))
        os.environ.update(servers.environment)
        if "DATABASE_URL" in missing:  # `dbshell` runs psql, which a fetched PostgreSQL keeps off the path.
            os.environ["PATH"] = os.pathsep.join([*os.get_exec_path(), str(servers.postgres.programs)])
    cleanup.callback(connections.close_all)


def prepare_database() -> None:
    """Migrate the private database. The user's own is upgraded only on request, but is set up if empty."""
    from config.stack import database

    django.setup()
    if PrivateServers.in_use and "DATABASE_URL" in PrivateServers.in_use.environment:
        database.migrate()
        return
    with suppress(OperationalError):  # The command may be one that waits for the server, or reports on it.
        if database.is_empty():
            database.migrate()


def require_checkout(folder: str) -> None:
    if not ((PROJECT_ROOT / "run").is_file() and (PROJECT_ROOT / folder).is_dir()):
        raise StackError(f"This command needs a checkout of the project, with its {folder}/ folder.")


def run_module(module: str, arguments: list[str], environment: dict[str, str]) -> int:
    command = [sys.executable, "-m", module, *arguments]
    environment = {**os.environ, **environment}
    follow = when_orphaned(signal.SIGINT)
    with subprocess.Popen(command, cwd=PROJECT_ROOT, env=environment, preexec_fn=follow) as child:  # noqa: PLW1509
        try:
            return child.wait()
        except KeyboardInterrupt:
            # Ctrl-C has reached the child too, and it is cleaning up. SIGTERM has not.
            with suppress(subprocess.TimeoutExpired):
                return child.wait(timeout=3)
            child.send_signal(signal.SIGINT)
            return child.wait()
