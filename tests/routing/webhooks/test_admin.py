import pytest
from django.contrib.auth.models import Permission
from django.utils import timezone

from routing.events.feed import number_events
from routing.webhooks import outbox
from routing.webhooks.endpoints import EndpointInput, save_endpoint
from routing.webhooks.models import Delivery, Endpoint
from routing.webhooks.transport import Attempt

pytestmark = pytest.mark.django_db
HOOKS, LOG = "/admin/webhooks/endpoint/", "/admin/webhooks/delivery/"
MARKUP = "<img src=x>"


@pytest.fixture
def delivery(api):
    """Given up, without anything having been sent."""
    sent = EndpointInput(url="https://helpdesk.example/hook?key=hidden", event_types=["ticket.created"])
    endpoint, now = save_endpoint("helpdesk", sent, "tests")[0], timezone.now()
    api.ticket(MARKUP, subject=MARKUP)
    number_events()
    outbox.enqueue(endpoint.pk, now)
    (claimed,) = outbox.claim(endpoint, 1, now)
    outbox.settle(
        endpoint.pk, [(claimed, Attempt(at=now, status_code=500, response=MARKUP))], now + outbox.GIVE_UP_AFTER
    )
    return claimed


def test_adding_and_editing_a_webhook(admin_client):
    form = {"name": "helpdesk", "url": "http://10.0.0.1/", "event_types": ["assignment.*"], "active": "on"}
    assert "10.0.0.1 is a private address" in admin_client.post(f"{HOOKS}add/", form).text
    assert not Endpoint.objects.exists()

    form["url"] = "https://helpdesk.example/"
    admin_client.post(f"{HOOKS}add/", form)
    added = Endpoint.objects.get()
    assert (added.event_types, added.active) == (["assignment.*"], True)
    assert added.secret in admin_client.get(f"{HOOKS}{added.pk}/change/").text

    admin_client.post(f"{HOOKS}{added.pk}/change/", {"url": form["url"]})
    assert Endpoint.objects.values_list("event_types", "active", "secret").get() == ([], False, added.secret)


def test_the_log_shows_markup_as_text_and_redelivers(admin_client, delivery):
    for url in (LOG, f"{LOG}?q={MARKUP}", f"{LOG}{delivery.pk}/change/"):
        page = admin_client.get(url).text
        assert "Ticket &lt;img src=x&gt;" in page
        assert MARKUP not in page

    admin_client.post(LOG, {"action": "redeliver", "_selected_action": delivery.pk})
    admin_client.post(f"{LOG}{delivery.pk}/change/")

    copies = Delivery.objects.filter(status="pending").order_by("pk")
    assert [(copy.body, bool(copy.due_at)) for copy in copies] == [(delivery.body, True), (delivery.body, False)]


def test_a_viewer_sees_no_secret_and_cannot_redeliver(client, django_user_model, delivery):
    viewer = django_user_model.objects.create_user("viewer", is_staff=True)
    client.force_login(viewer)
    assert client.get(f"{LOG}{delivery.pk}/change/").status_code == 403
    viewer.user_permissions.set(Permission.objects.filter(codename__in=["view_endpoint", "view_delivery"]))

    page = client.get(f"{HOOKS}{delivery.endpoint_id}/change/").text

    assert "helpdesk.example" in page
    assert "whsec_" not in page
    assert "key=hidden" not in page + client.get(HOOKS).text
    assert client.post(f"{LOG}{delivery.pk}/change/").status_code == 403
    assert Delivery.objects.count() == 1


def test_deleting_a_webhook_takes_its_log(admin_client, delivery):
    admin_client.post(f"{HOOKS}{delivery.endpoint_id}/delete/", {"post": "yes"})

    assert not Endpoint.objects.exists()
    assert not Delivery.objects.exists()
