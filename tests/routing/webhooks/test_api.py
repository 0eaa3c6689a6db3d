import pytest

from tests.helpers import fault
from tests.routing.webhooks.sending import send

pytestmark = pytest.mark.django_db
URL = "https://helpdesk.example/hook"


def test_a_webhook_is_created_changed_and_deleted(api):
    created = api.put("/webhooks/helpdesk", {"url": URL, "event_types": ["assignment.*", "custom.vip"]})
    assert created.status_code == 201

    assert api.ok("PUT", "/webhooks/helpdesk", {"active": False}) == created.json() | {"active": False}
    rotated = api.ok("POST", "/webhooks/helpdesk/rotate-secret")
    assert rotated["secret"] != created.json()["secret"]
    assert api.read("/webhooks")["results"] == [rotated]
    assert api.delete("/webhooks/helpdesk").status_code == 204
    assert api.get("/webhooks/helpdesk").status_code == 404
    logged = [event for event in api.events() if event["type"].startswith("webhook.")]
    assert len(logged) == 4
    assert "whsec_" not in str(logged)


def test_only_admins_manage_webhooks(api):
    api.ok("PUT", "/webhooks/helpdesk", {"url": URL})
    other = api.as_role("integration")

    for path in ("/webhooks", "/webhooks/helpdesk", "/webhooks/helpdesk/deliveries"):
        assert other.get(path).status_code == 403
    assert other.put("/webhooks/helpdesk", {"active": False}).status_code == 403


@pytest.mark.parametrize(
    ("body", "field", "words"),
    [
        ({}, "url", "required"),
        ({"url": ""}, "url", "full URL"),
        ({"url": "ftp://helpdesk.example/"}, "url", "full URL"),
        ({"url": "https://helpdesk.example:99999/"}, "url", "full URL"),
        ({"url": "https://helpdesk.example/\x00"}, "url", "not a URL"),
        ({"url": "https://me:secret@helpdesk.example/"}, "url", "password"),
        ({"url": "http://localhost/"}, "url", "ROUTER_WEBHOOK_PRIVATE_NETWORKS"),
        ({"url": "http://[::1]/"}, "url", "private address"),
        ({"url": URL, "event_types": ["tickets.*"]}, "event_types[0]", "Types start with: ticket"),
        ({"url": URL, "event_types": ["ticket.assigned"]}, "event_types[0]", "created"),
    ],
)
def test_a_bad_webhook_is_refused_and_not_saved(api, body, field, words):
    found, message = fault(api.put("/webhooks/helpdesk", body))

    assert found == field
    assert words in message
    assert api.read("/webhooks")["results"] == []


def test_the_log_can_be_read_and_a_delivery_retried(api, receiver):
    api.ok("PUT", "/webhooks/helpdesk", {"url": receiver.url, "event_types": ["ticket.*"]})
    receiver.answer = lambda handler, request: handler.reply(503, b"Back soon", Retry_After=300)
    api.ticket("T1")
    api.ticket("T2")
    send()

    (pending,) = api.read("/webhooks/helpdesk/deliveries?ticket=T1&status=pending")["results"]
    assert [(entry["status_code"], entry["response"]) for entry in pending["log"]] == [(503, "Back soon")]

    receiver.answer = lambda handler, request: handler.reply()
    assert api.post(f"/webhooks/helpdesk/deliveries/{pending['id']}/redeliver").status_code == 202
    assert api.post("/webhooks/helpdesk/deliveries/0/redeliver").status_code == 404
    send()
    assert [row["id"] for row in api.read("/webhooks/helpdesk/deliveries?status=delivered")["results"]] == [
        pending["id"]
    ]
