import pytest
from django.urls import reverse
from django.utils import timezone
from django.utils.html import escape

from routing.backlog import circuits
from routing.insight import census
from routing.insight.health import health
from scoring.scorers.multiply import Multiply
from tests.console.tickets.pages import queries_of, staff_with, text_of
from tests.helpers import AGE

HOME = "/admin/"
PARTS = {
    "view_ticket": ["that nobody can take", "Waiting by priority group", "Deadlines at risk", "Arrived"],
    "view_agent": ["Agents available", "Offline"],
    "view_assignment": ["Assigned or offered", "Median wait"],
    "view_workflow": ["Scorers", "remote task is being skipped"],
}


@pytest.fixture
def floor(api):
    api.agent("a", {"language": ["en"], "country": ["*"]})
    api.ticket("swahili", language="sw", country="KE")
    api.ticket("english", language="en", country="US", due_in=600)
    for _ in range(circuits.FAILURES_TO_OPEN):
        circuits.report("eats.score@eats", timezone.now(), succeeded=False)


def test_a_new_install_shows_its_first_steps_until_a_ticket_is_routed(admin_client, api):
    api.agent("a", capacity=2)
    assert "Bring in tickets" in text_of(admin_client.get(HOME))
    assert "Add your agents" not in text_of(staff_with("add_ticket").get(HOME))
    api.ticket("t")
    api.ok("PUT", "/tickets/imported", {"status": "assigned", "agent": "a"})
    assert "Give them a desk" in text_of(admin_client.get(HOME))
    api.next("a")
    assert "Bring in tickets" not in text_of(admin_client.get(HOME))


def test_steps_not_yet_taken_hide_no_waiting_ticket(api):
    api.ticket("t", language="sw")
    page = text_of(staff_with("view_ticket", "add_agent").get(HOME))
    assert page.index("1 ticket that nobody can take") < page.index("Add your agents")


def test_an_empty_install_shows_no_empty_figures(admin_client):
    page = text_of(admin_client.get(HOME))
    assert [
        button
        for button in ("Add an agent", "Open the agents", "Import a file", "Open the workflows", "Make a token")
        if button not in page
    ] == []
    assert "Oldest wait" not in page


def test_unroutable_tickets_come_first_with_their_skill_and_their_list(admin_client, floor):
    response = admin_client.get(HOME)
    page = text_of(response)
    assert page.index("Nobody has language: sw") < page.index("Oldest wait")
    fix = reverse("admin:skills_matrix", query={"attribute": "language", "value": "sw"})
    assert f'href="{escape(fix)}"' in response.text
    assert admin_client.get(fix).status_code == 200
    (row,) = response.context["queue"]["stranded_rows"]
    assert [ticket.external_id for ticket, _ in admin_client.get(row["url"]).context["rows"]] == ["swahili"]


@pytest.mark.parametrize("permission", [*PARTS, None])
def test_each_part_needs_its_permission(floor, permission):
    response = staff_with(*filter(None, [permission])).get(HOME)
    shown = [words for part in PARTS.values() for words in part if words in text_of(response)]
    assert shown == PARTS.get(permission, [])
    assert ('"arrivals"' in response.text) == (permission == "view_ticket")
    assert ('"median_wait"' in response.text) == (permission == "view_assignment")


def test_the_attribute_and_period_can_be_chosen(admin_client, floor):
    response = admin_client.get(f"{HOME}?by=country&span=week")
    assert [share["name"] for share in response.context["queue"]["shares"]] == ["KE", "US"]
    assert len(response.context["activity"]["chart"]["labels"]) == 28
    assert admin_client.get(f"{HOME}?by=%00&span=never").context["queue"]["by"] == "language"


@pytest.mark.parametrize("page", ["admin:index", "admin:skills_matrix"])
def test_estimating_takes_no_more_queries_than_counting(admin_client, api, floor, monkeypatch, page):
    api.ok("POST", "/tickets/bulk", [{"id": f"t{n}", "attributes": {"language": "en"}} for n in range(9)])
    counting = queries_of(admin_client, reverse(page))
    monkeypatch.setattr(census, "EXACT_UP_TO", 5)
    assert queries_of(admin_client, reverse(page)) == counting
    assert "≈" in admin_client.get(reverse(page)).text


def test_runs_and_errors_of_scorers_are_counted(admin_client, api, floor, monkeypatch):
    def figures():
        return {timing.name: (timing.runs, timing.errors.get("error", 0)) for timing in health().scorers}

    monkeypatch.setattr(Multiply, "score", lambda *arguments: 1 / 0)
    api.publish(scorers=[AGE, {"scorer": "multiply", "factor": 2}])
    runs, errors = figures().get("multiply", (0, 0))
    api.next("a")
    assert figures()["multiply"] == (runs + 1, errors + 1)
    assert f"{errors + 1} failed" in text_of(admin_client.get(HOME))
    assert [timing.name for timing in health().steps[:4]] == ["prioritize", "fetch", "score", "assign"]
