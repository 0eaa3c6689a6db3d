import pytest
from django.contrib.auth.models import Permission

from routing.simulation import jobs
from routing.simulation.models import Simulation
from routing.workflows.versions import save_draft
from tests.helpers import routing_steps

pytestmark = pytest.mark.django_db(transaction=True)
LIST = "/admin/simulation/simulation/"
FORM = {
    "workflow": "default",
    "first_day": "1999-02-01",
    "last_day": "1999-02-07",
    "arrivals": 100,
    "add_number": 1,
    "handle_seconds": 300,
}


@pytest.fixture(autouse=True)
def old_tickets(api):
    api.agent("asha")
    tickets = [{"id": str(n), "created_at": "1999-02-07T09:00:00Z", "attributes": {"type": "<i>"}} for n in range(5)]
    api.ok("POST", "/tickets/bulk", tickets)


def test_the_form_starts_on_the_named_workflow_and_the_latest_week(admin_client):
    save_draft("night", {"steps": routing_steps()}, actor="tests")
    page = admin_client.get(f"{LIST}add/?workflow=night").text
    assert '<option value="night" selected>night (draft and live)' in page
    assert 'value="1999-02-01"' in page


def test_from_the_form_to_the_report(admin_client):
    address = admin_client.post(f"{LIST}add/", FORM | {"add_like": "asha", "add_number": 4}).url
    base = address.removesuffix("change/")
    assert "Waiting for a worker" in admin_client.get(address).text
    assert admin_client.get(f"{base}report.json").status_code == 404

    jobs.run_next()

    assert admin_client.get(f"{base}progress")["HX-Refresh"] == "true"
    for page in (admin_client.get(address).text, admin_client.get(f"{base}report.html").text):
        assert "Who gains" in page
        assert "<b>&lt;i&gt;</b>" in page
    before, after = admin_client.get(f"{base}report.json").json()["runs"]
    assert (before["waited"], after["waited"]) == (4, 0)
    assert "4 more like asha" in admin_client.get(LIST).text


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"last_day": "1999-02-06"}, "No ticket was created"),
        ({"last_day": "1999-01-06"}, "cannot be before"),
        ({"value": "pt"}, "both a team and a value"),
    ],
)
def test_refusals_stay_on_the_form(admin_client, change, cause):
    assert cause in admin_client.post(f"{LIST}add/", FORM | change).text
    assert not Simulation.objects.exists()


def test_every_page_needs_a_permission(admin_client, client, django_user_model):
    base = admin_client.post(f"{LIST}add/", FORM).url.removesuffix("change/")
    jobs.run_next()
    client.force_login(user := django_user_model.objects.create(username="reader", is_staff=True))
    pages = [f"{base}{tail}" for tail in ("change/", "progress", "report.html", "report.json")]
    assert {client.get(page).status_code for page in pages} == {403}
    user.user_permissions.add(Permission.objects.get(codename="view_simulation"))
    assert {client.get(page).status_code for page in pages} == {200, 204}
    assert client.post(f"{LIST}add/", FORM).status_code == 403
    assert client.post(f"{base}delete/", {"post": "yes"}).status_code == 403
