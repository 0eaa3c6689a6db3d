"""The entry point, run as a user runs it."""

import os
import signal
import socket
import subprocess
import sys

import httpx
import pytest
from django.conf import settings
from django.db import connection
from psycopg.conninfo import make_conninfo

from config.stack import PROJECT_ROOT
from config.stack.datadir import DataDir
from config.stack.private import PrivateServers
from config.stack.server import is_locked
from config.stack.system import free_port, wait_until
from routing.models import Pulse

MANAGE = [sys.executable, str(PROJECT_ROOT / "manage.py")]
OURS = {"DATABASE_URL", "REDIS_URL", "SECRET_KEY", "ROUTER_PLAIN_HTTP", "DJANGO_SETTINGS_MODULE"}


@pytest.fixture
def data_dir(tmp_path):
    return tmp_path / "data"


@pytest.fixture
def environment(data_dir):
    inherited = {name: value for name, value in os.environ.items() if name not in OURS}
    return {**inherited, "ROUTER_DATA_DIR": str(data_dir)}


@pytest.fixture
def run(environment):
    def run(*arguments, program=MANAGE, **extra):
        command = [*program, *arguments]
        options = {"cwd": PROJECT_ROOT, "capture_output": True, "text": True, "timeout": 120}
        return subprocess.run(command, env=environment | extra, check=False, **options)

    return run


@pytest.fixture
def up(environment):
    started = []

    def up(port):
        command = [*MANAGE, "up", "--port", str(port)]
        process = subprocess.Popen(command, env=environment, stdout=subprocess.PIPE, text=True)
        started.append(process)
        assert f"http://127.0.0.1:{port}" in process.stdout.readline()
        return process

    yield up
    for process in started:
        process.terminate()
        process.communicate(timeout=60)


def test_a_command_that_needs_no_server_leaves_no_trace(run, data_dir):
    result = run("makemigrations", "--check", "--dry-run", "auth")

    assert (result.returncode, result.stderr) == (0, "")
    assert not data_dir.exists()


def test_a_one_off_command_on_demo_data_ignores_the_real_database(run, data_dir, tmp_path):
    script = "from django.contrib.auth.models import User; print(User.objects.count())"

    result = run("--demo", "shell", "-v0", "-c", script, DATABASE_URL=f"host={tmp_path} dbname=real")

    assert result.stdout == "0\n", result.stderr
    assert [path.name for path in data_dir.iterdir()] == ["demo"]
    servers = PrivateServers(DataDir(data_dir / "demo"))
    assert not servers.postgres.is_running()
    assert not servers.redis.is_running()


def test_up_survives_crashes_and_stops_all_it_started(up, run, data_dir):
    port = free_port()
    servers = PrivateServers(DataDir(data_dir))
    first = up(port)
    assert "createsuperuser" in first.stdout.readline()
    assert run("createsuperuser", "--noinput", "--username=ada", "--email=ada@example.com").returncode == 0
    assert servers.postgres.answers()

    first.kill()
    servers.postgres.stop(signal.SIGKILL)
    servers.redis.stop(signal.SIGKILL)
    second = up(port)
    assert httpx.get(f"http://127.0.0.1:{port}/admin/login/").status_code == 200

    os.kill(crashed := servers.redis.pid, signal.SIGKILL)
    assert wait_until(lambda: servers.redis.answers() and servers.redis.pid != crashed, 30)

    second.terminate()
    assert second.wait(timeout=60) == 0
    assert "createsuperuser" not in second.stdout.read()
    assert not servers.postgres.is_running()
    assert not servers.redis.is_running()
    assert free_port(port) == port


@pytest.mark.parametrize("signum", [signal.SIGTERM, signal.SIGHUP])
def test_a_scheduler_run_by_hand_stops_cleanly(transactional_db, signum):
    database = make_conninfo(settings.DATABASE_URL, dbname=connection.settings_dict["NAME"])
    command = ["env", "--default-signal", *MANAGE, "scheduler"]  # Or it would honour a test run's nohup.
    scheduler = subprocess.Popen(command, env=os.environ | {"DATABASE_URL": database})
    try:
        assert wait_until(Pulse.objects.exists, 60)
        scheduler.send_signal(signum)
        assert scheduler.wait(timeout=20) == 0
    finally:
        scheduler.kill()


def test_a_test_run_ends_when_its_command_is_killed(environment, tmp_path):
    running = tmp_path / "running"
    (tmp_path / "test_slow.py").write_text(
        "import filelock, time\n"
        "def test_slow():\n"
        f"    with filelock.FileLock({str(running)!r}):\n"
        "        time.sleep(60)\n"
    )
    command = [*MANAGE, "test", tmp_path / "test_slow.py"]
    with subprocess.Popen(command, env=environment | {"TMPDIR": str(tmp_path)}, stdout=subprocess.DEVNULL) as tests:
        assert wait_until(lambda: is_locked(running), 60)
        tests.kill()

    assert wait_until(lambda: not is_locked(running), 20)
    (left_behind,) = tmp_path.glob("ticket-router-*")
    PrivateServers(DataDir(left_behind)).postgres.forget_address()


def test_a_busy_port_is_named(run):
    with socket.create_server(("127.0.0.1", 0)) as other_program:
        port = other_program.getsockname()[1]
        result = run("up", "--port", str(port))

    assert result.returncode == 1
    assert result.stderr.startswith(f"Cannot use port {port}")


def test_the_default_settings_are_fit_to_deploy(run):
    check = ("check", "--deploy", "--tag", "security", "--fail-level", "WARNING")

    assert run(*check, SECRET_KEY="$" + os.urandom(32).hex()).returncode == 0
    assert "SECRET_KEY" in run(*check).stderr


def test_the_web_server_will_not_start_without_a_secret(run):
    result = run("-c", "import config.wsgi", program=[sys.executable])

    assert "Set SECRET_KEY, DATABASE_URL, REDIS_URL" in result.stderr


def test_a_malformed_database_url_is_named_but_not_repeated(run):
    result = run("check", DATABASE_URL="mysql://user:hunter2@/name")

    assert result.stderr.startswith("DATABASE_URL must look like")
    assert "hunter2" not in result.stderr


def test_plugins_are_installed(run, tmp_path):
    commands = tmp_path / "my_plugin" / "management" / "commands"
    commands.mkdir(parents=True)
    (commands / "my_command.py").touch()

    result = run("help", "--commands", ROUTER_PLUGINS="my_plugin", PYTHONPATH=str(tmp_path))

    assert "my_command" in result.stdout.split()
