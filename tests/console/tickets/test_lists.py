import csv
import io

import pytest
from django.urls import reverse

from console.admin.tickets import export, filters
from routing.insight import paging
from routing.tickets import search
from tests.console.tickets.pages import ASSIGNMENTS, EVENTS, TICKETS, staff_with, text_of
from tickets.models import Ticket


@pytest.fixture
def floor(api):
    api.agent("asha", name="Asha Rao", capacity=5)
    api.agent("bo")
    api.ticket("late", due_in=-60, language="hi", subject="Charged twice")
    api.ticket("soon", due_in=600, language="EN", segment=["vip", "new_driver"])
    api.ticket("today", due_in=7200, language="en", subject="Still late")
    api.ticket("held", due_in=-60)
    api.ticket("done", language="hi")
    api.ok("POST", "/tickets/held/assign", {"agent": "asha"})
    api.ok("POST", "/tickets/done/complete")


def listed(client, query=""):
    return [ticket.external_id for ticket, _ in client.get(f"{TICKETS}?{query}").context["rows"]]


def rows_of(response):
    return list(csv.DictReader(io.StringIO(b"".join(response.streaming_content).decode("utf-8-sig"))))


@pytest.mark.parametrize(
    ("query", "expected"),
    [
        ("", "done held today soon late"),
        ("order=oldest", "late soon today held done"),
        ("status=queued", "today soon late"),
        ("status=assigned", "held"),
        ("status=open", "held today soon late"),
        ("agent=asha", "held"),
        ("attributes.language=en", "today soon"),
        ("attributes.language=+", "held"),
        ("attributes.segment=VIP&attributes.language=en", "soon"),
        ("attributes.language=never-seen", ""),
        ("deadline=overdue", "late"),
        ("deadline=hour", "soon"),
        ("deadline=day", "today soon"),
        ("q=TWICE", "late"),
        ("q=oda", "today"),
        ("q=late", "late today"),
        ("q=late&attributes.language=en", "today"),
        ("q=%25", ""),
    ],
)
def test_filters(admin_client, floor, query, expected):
    assert listed(admin_client, query) == expected.split()


@pytest.mark.parametrize(
    ("query", "message"),
    [
        ("status=lost", "Select a valid choice"),
        ("attributes.colour=red", "There is no filter 'attributes.colour'"),
        ("cursor=99999999999999999999999", "less than or equal"),
        ("q=%00", "Null characters"),
        ("agent=%00", "Null characters"),
        ("agent=a/b", "cannot contain '/'"),
        ("attributes.language=%00", "control characters"),
    ],
)
def test_a_bad_filter_is_named_and_matches_nothing(admin_client, floor, query, message):
    for page in (TICKETS, f"{TICKETS}export/"):
        response = admin_client.get(f"{page}?{query}")
        assert message in text_of(response)
        assert response.context["rows"] == []


def test_an_exact_id_is_found_at_once_and_a_subject_by_looking_further(admin_client, floor, monkeypatch):
    monkeypatch.setattr(filters, "TEXT_REACH", 2)
    first = admin_client.get(f"{TICKETS}?q=late").context
    assert [ticket.external_id for ticket, _ in first["rows"]] == ["late"]
    assert listed(admin_client, f"q=late&cursor={first['cursor']}") == ["today"]


@pytest.mark.parametrize("newest", [True, False])
@pytest.mark.parametrize(("limit", "near", "reach"), [(1, 1, 1), (2, 1, 5), (3, 4, 4), (50, 2, 7), (2, 3, 2**62)])
def test_pages_give_every_match_once(api, monkeypatch, newest, limit, near, reach):
    monkeypatch.setattr(paging, "_NEAR", near)
    api.ok("POST", "/tickets/bulk", [{"id": f"t{n}", "subject": "x" * (n % 7 < 2 or n > 26)} for n in range(30)])
    matches = Ticket.objects.filter(subject="x")
    page = paging.page_of(matches, limit, None, reach, newest=newest)
    seen = page.rows
    while page.cursor is not None:
        page = paging.page_of(matches, limit, page.cursor, reach, newest=newest)
        seen += page.rows
    assert seen == list(matches.order_by("-pk" if newest else "pk"))


def test_the_api_stops_short_only_in_a_search_of_subjects(api, floor, monkeypatch):
    monkeypatch.setattr(search, "REACH", 1)
    monkeypatch.setattr(search, "TEXT_REACH", 2)
    assert [ticket["id"] for ticket in api.read("/tickets?status=completed")["results"]] == ["done"]
    first = api.read("/tickets?subject=still")
    assert first["results"] == []
    assert [ticket["id"] for ticket in api.read(first["next"])["results"]] == ["today"]


def test_empty_lists_say_what_will_appear(admin_client):
    assert "No tickets yet" in text_of(admin_client.get(TICKETS))
    assert f'href="{reverse("admin:import_tickets")}">Import<' in admin_client.get(TICKETS).text
    assert "No assignments yet" in text_of(admin_client.get(ASSIGNMENTS))
    assert "Nothing matches" in text_of(admin_client.get(f"{EVENTS}?ticket=none"))


def test_agents_are_found_by_name_or_id(admin_client, floor):
    assert admin_client.get(f"{TICKETS}agents/?term=RAO").json() == {
        "results": [{"id": "asha", "text": "Asha Rao (asha)"}]
    }


@pytest.mark.parametrize(
    ("query", "expected"),
    [
        ("", "late held"),
        ("status=live", "held"),
        ("status=completed", "late"),
        ("made=hand", "held"),
        ("made=routing", "late"),
        ("agent=bo", "late"),
        ("ticket=held", "held"),
    ],
)
def test_assignment_filters(admin_client, api, floor, query, expected):
    api.publish()
    api.ok("POST", f"/assignments/{api.next('bo')['id']}/complete")
    rows = admin_client.get(f"{ASSIGNMENTS}?{query}").context["rows"]
    assert [row.ticket.external_id for row in rows] == expected.split()


def test_events_are_the_audit_log(admin_client, api, floor):
    def types(query, client=admin_client):
        return [told.event.type for told in client.get(f"{EVENTS}?{query}").context["rows"]]

    api.events()  # Numbers the events so far.
    api.ok("PATCH", "/agents/asha", {"status": "away"})
    api.publish()
    assert types("ticket=done") == ["ticket.completed", "ticket.created"]
    assert types("agent=asha&type=agent.") == ["agent.status_changed", "agent.created"]
    assert types("type=assignment.assigned&actor=tests") == ["assignment.assigned"]
    assert types("actor=nobody") == []
    assert "Workflow published" in text_of(admin_client.get(EVENTS))
    assert "workflow.published" in types("", staff_with("view_event", "view_workflow"))
    assert {kind.split(".")[0] for kind in types("", staff_with("view_event"))} == {"ticket", "agent", "assignment"}


def test_export_follows_the_filter_across_batches(admin_client, floor, monkeypatch):
    monkeypatch.setattr(export, "BATCH", 2)
    rows = rows_of(admin_client.get(f"{TICKETS}export/?status=open"))
    assert [(row["id"], row["agent"]) for row in rows] == [("late", ""), ("soon", ""), ("today", ""), ("held", "asha")]
    assert (rows[1]["language"], rows[1]["segment"]) == ("EN", "new_driver|vip")


@pytest.mark.parametrize("formula", ["=1+1", "+1+1", "-1+1", "@SUM(A1)", "\t=1+1", "\r=1+1", " =1+1"])
def test_a_formula_stays_text_in_an_export(admin_client, api, formula):
    name = formula.strip()
    api.agent("a")
    api.publish([{"name": name}])
    api.ticket(name, subject=formula, language=formula, data={"=k": "é"})
    api.ok("POST", f"/assignments/{api.next('a')['id']}/complete", {"reason": formula})
    (ticket,) = rows_of(admin_client.get(f"{TICKETS}export/"))
    (assignment,) = rows_of(admin_client.get(f"{ASSIGNMENTS}export/"))
    cells = [ticket["id"], ticket["subject"], ticket["language"], *map(assignment.get, ("ticket", "group", "reason"))]
    assert cells == [f"'{name}"] * 6
    assert ticket["data"] == '{"=k":"é"}'
