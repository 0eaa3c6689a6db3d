import os
import shutil
import signal
import subprocess
import sys
from contextlib import suppress

import pytest

from config.stack import PROJECT_ROOT
from config.stack.private import throwaway_servers
from config.stack.system import when_orphaned


@pytest.fixture(scope="session")
def program():
    """The path of a program that `.ci/run` installs. Without it a test skips, except in CI."""

    def find(name):
        if path := shutil.which(name, path=os.pathsep.join([*os.get_exec_path(), "/usr/sbin"])):
            return path
        return (pytest.fail if os.environ.get("CI") else pytest.skip)(f"{name} is not installed.")

    return find


@pytest.fixture
def servers():
    with throwaway_servers() as servers:
        yield servers


@pytest.fixture
def bare_environment(tmp_path):
    """Nothing of the test run's servers, or of the user's data."""
    kept = {name: value for name, value in os.environ.items() if name in ("PATH", "LD_LIBRARY_PATH")}
    choose_programs = ("HOME", "ROUTER_CACHE_DIR", "ROUTER_FETCH_SERVERS")
    caches = {name: os.environ[name] for name in choose_programs if name in os.environ}
    return {**kept, **caches, "ROUTER_DATA_DIR": str(tmp_path / "data")}


@pytest.fixture
def manage(bare_environment):
    def manage(*arguments, stdin=None, **environment):
        command = [sys.executable, PROJECT_ROOT / "manage.py", *arguments]
        options = {"input": stdin, "capture_output": True, "timeout": 300}
        return subprocess.run(command, env=bare_environment | environment, check=False, **options)

    return manage


@pytest.fixture
def spawn():
    """`Popen`, for a process that is killed with its children after the test."""
    started = []

    def spawn(command, **options):
        follow = when_orphaned(signal.SIGTERM)
        started.append(subprocess.Popen(command, start_new_session=True, preexec_fn=follow, **options))  # noqa: PLW1509
        return started[-1]

    yield spawn
    for process in started:
        if process.poll() is None:
            with suppress(ProcessLookupError):
                os.killpg(process.pid, signal.SIGKILL)
            process.wait()


@pytest.fixture(scope="session")
def installed(tmp_path_factory):
    """The folder into which a wheel is installed. It is built from only what an image's build would be sent."""
    folder = tmp_path_factory.mktemp("image")
    (source := folder / "source").mkdir()
    lines = (PROJECT_ROOT / ".dockerignore").read_text().splitlines()
    for path in (PROJECT_ROOT / line[1:] for line in lines if line.startswith("!")):
        if path.exists():
            (shutil.copytree if path.is_dir() else shutil.copy)(path, source / path.name)
    pip = [sys.executable, "-m", "pip", "install", "--quiet", "--no-deps", "--target", folder / "site", source]
    subprocess.run(pip, check=True)
    shutil.rmtree(source)
    return folder / "site"


@pytest.fixture
def installed_environment(installed, bare_environment):
    programs = [str(installed / "bin"), str(PROJECT_ROOT / ".venv" / "bin"), bare_environment["PATH"]]
    return bare_environment | {"PYTHONPATH": str(installed), "PATH": os.pathsep.join(programs)}
