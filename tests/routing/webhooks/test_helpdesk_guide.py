"""Runs the bridge that docs/helpdesk.md shows."""

import re
from types import SimpleNamespace

import pytest
from django.utils import timezone

from api.models import Token
from config.stack import PROJECT_ROOT
from config.stack.system import wait_until
from routing.events.feed import number_events
from routing.webhooks.progress import lag_seconds
from tests.routing.webhooks.receiver import LOOPBACK

pytestmark = pytest.mark.django_db(transaction=True)


@pytest.fixture
def bridge(live_web, monkeypatch):
    monkeypatch.setenv("ROUTER", live_web)
    monkeypatch.setenv("ROUTER_TOKEN", Token(name="helpdesk", role="integration").issue("tests"))
    guide, names = (PROJECT_ROOT / "docs/helpdesk.md").read_text(), {}
    exec("\n".join(re.findall(r"```python\n(.*?)```", guide, re.DOTALL)), names)  # noqa: S102
    yield SimpleNamespace(**names)
    names["router"].close()


@pytest.mark.parametrize("way", ["webhook", "feed"])
def test_tickets_go_in_and_assignments_come_back_without_an_echo(api, bridge, receiver, start_process, way):
    updates, cursor = [], 0
    helpdesk = SimpleNamespace(update=lambda ticket, **fields: updates.append((ticket, fields)))
    ticket = {"id": "ZD 1", "subject": "Refund", "language": "en", "status": "open", "assignee": None}
    if way == "webhook":
        hook = api.ok("PUT", "/webhooks/helpdesk", {"url": receiver.url, "event_types": ["assignment.*"]})

        def answer(handler, request):
            bridge.receive(request.body, request.headers, hook["secret"], helpdesk)
            handler.reply(204)

        receiver.answer = answer
        start_process("scheduler", ROUTER_WEBHOOK_PRIVATE_NETWORKS=LOOPBACK)

    def edit(**fields):
        bridge.send_ticket(ticket | fields | {"updated_at": timezone.now().isoformat()}, fields)

    def heard():
        nonlocal cursor
        if way == "feed":
            cursor = bridge.catch_up(cursor, helpdesk)
        else:
            number_events()
            assert wait_until(lambda: lag_seconds() == 0, 60)
        return [updates.pop(0) for _ in list(updates)]

    api.agent("ana")
    api.agent("bo")
    edit(status="open")
    api.next("ana")
    edit(subject="Refund, please")
    assert heard() == [("ZD 1", {"assignee": "ana"})]

    edit(assignee="bo")
    assert heard() == []

    api.ok("POST", f"/assignments/{api.live('bo')[0]['id']}/complete")
    assert heard() == [("ZD 1", {"status": "solved", "assignee": "bo"})]
