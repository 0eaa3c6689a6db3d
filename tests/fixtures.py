import subprocess
import sys
from importlib import import_module
from uuid import uuid4

import pytest
import time_machine
from django.apps import apps
from django.conf import settings
from django.db import transaction
from django.utils import timezone

from api.models import Token
from config.celery import app as celery
from config.stack import PROJECT_ROOT
from config.stack.system import wait_until
from routing.backlog import circuits
from routing.dispatch.contract import rankers
from routing.steps.contract import steps
from scoring.contract import scorers
from tests.helpers import Api, fire_timers
from tickets.models import Revision
from tickets.revisions import advance

install_defaults = import_module("routing.migrations.0002_functions_and_defaults").install_defaults


@pytest.fixture(autouse=True)
def fresh_install(request):
    """Every test with a database starts from a new install, although `transaction=True` empties the tables."""
    marker = request.node.get_closest_marker("django_db")
    if not marker and not {"db", "transactional_db"} & set(request.fixturenames):
        return
    request.getfixturevalue("_django_db_helper")
    with transaction.atomic():
        if not Revision.objects.exists():
            install_defaults(apps)
        advance("attributes")
        advance("workflows")
    circuits._open_until.clear()


@pytest.fixture
def api(db):
    """The API with an admin token, in this process. `api.over(url)` is the same over HTTP."""
    return Api(Token(name="tests", role="admin").issue("tests"))


@pytest.fixture
def start_other_team():
    """`start_other_team(folder, module, queue)` starts someone else's Celery worker, and returns its process."""
    started = []

    def start(folder, module, queue):
        name = f"{queue}-{uuid4().hex}"
        options = f"--app {module} --quiet worker --queues {queue} --pool solo --hostname {name} --without-mingle"
        # Without the router on its path, it could not import from it by accident.
        environment = {"REDIS_URL": settings.REDIS_URL, "C_FORCE_ROOT": "1", "PYTHONWARNINGS": "ignore"}
        command = [sys.executable, "-m", "celery", *options.split()]
        started.append(subprocess.Popen(command, cwd=PROJECT_ROOT / folder, env=environment))
        assert wait_until(lambda: celery.control.ping([f"celery@{name}"], timeout=0.2), 60)
        return started[-1]

    yield start
    for process in started:
        process.kill()
        process.wait()


@pytest.fixture
def clock():
    """Time stands still in this process, until `clock(seconds)` moves it and fires the timers that are due."""
    with time_machine.travel(timezone.now(), tick=False) as traveller:

        def move(seconds):
            traveller.shift(seconds)
            fire_timers()

        yield move


@pytest.fixture
def plugin(monkeypatch):
    """`@plugin` registers a scorer, step or ranker for one test."""

    def register(cls):
        registry = next(registry for registry in (scorers, steps, rankers) if issubclass(cls, registry.base))
        monkeypatch.setitem(registry.classes, cls.name, cls)
        return cls

    return register
