from importlib import import_module

import pytest
from django.apps import apps
from django.db import transaction

from api.models import Token
from routing.backlog import circuits
from tests.helpers import Api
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
