"""What must hold on all of these pages."""

import pytest
import time_machine
from django.contrib.auth.models import User
from django.utils import timezone
from django.utils.html import escape

from routing.models import Assignment
from tests.console.tickets.pages import ASSIGNMENTS, EVENTS, MARKUP, TICKETS, queries_of, staff_with, text_of, url_of
from tests.helpers import ANYTHING, ahead
from tickets.models import Ticket

# Each page, and the permission that it needs.
PAGES = {
    TICKETS: "view_ticket",
    TICKETS + "?agent={agent}&attributes.language={markup}&q={markup}": "view_ticket",
    TICKETS + "add/": "add_ticket",
    TICKETS + "{ticket}/change/": "view_ticket",
    TICKETS + "{waiting}/change/": "view_ticket",
    TICKETS + "{ticket}/edit/": "change_ticket",
    TICKETS + "{ticket}/do/assign/": "change_ticket",
    TICKETS + "{ticket}/do/requeue/": "change_ticket",
    TICKETS + "bulk/set_attributes/": "change_ticket",
    ASSIGNMENTS: "view_assignment",
    ASSIGNMENTS + "{assignment}/change/": "view_assignment",
    EVENTS: "view_event",
}
FILES = {
    TICKETS + "export/": "view_ticket",
    TICKETS + "agents/": "view_ticket",
    TICKETS + "{ticket}/takers/": "change_ticket",
    ASSIGNMENTS + "export/": "view_assignment",
}
HOME = "/admin/"


@pytest.fixture
def names(api):
    """Markup in every place where people can write."""
    api.ok("PUT", "/attributes/items", {"matched": False})
    steps = [{"step": "set", "attributes": {"items": MARKUP}}]
    api.ok("PUT", "/workflows/tag", {"trigger": "ticket_created", "steps": steps})
    api.publish([{"name": MARKUP}])
    api.agent(MARKUP, ANYTHING | {"type": []}, name=MARKUP, teams=[MARKUP], capacity=9)
    for number in range(4):
        api.ticket(f"{MARKUP}{number}", 9 - number, 600, MARKUP, {MARKUP: MARKUP}, language=MARKUP)
    api.ticket("stranded", type=MARKUP)
    api.ok("POST", f"/assignments/{api.next(MARKUP)['id']}/complete", {"reason": MARKUP})
    api.ok("POST", f"/tickets/{MARKUP}0/reopen", {"reason": MARKUP})
    api.ok("POST", f"/tickets/{MARKUP}0/assign", {"agent": MARKUP})
    first, second, *_ = Ticket.objects.order_by("pk")
    assignment = Assignment.objects.earliest("pk").pk
    return {"ticket": first.pk, "waiting": second.pk, "assignment": assignment, "agent": MARKUP, "markup": MARKUP}


def test_markup_shows_as_text(admin_client, names):
    for page in [*PAGES, HOME]:
        html = admin_client.get(page.format(**names)).text
        assert "<img src=x" not in html, page
        assert escape(MARKUP) in html, page
        assert "&amp;lt;" not in html, page


def test_times_are_written_one_way(admin_client, api):
    with time_machine.travel(timezone.now().replace(month=3, day=4, hour=17, minute=6, second=7), tick=False):
        admin_client.force_login(User.objects.get())
        api.as_role("integration")
        api.ticket("waiting")
        api.ticket("paused")
        api.ok("POST", "/tickets/paused/pause", {"until": ahead(hours=1)})
        for page in (HOME, EVENTS, "/admin/api/token/", "/admin/auth/user/"):
            assert "4 Mar, 17:06:07 UTC" in text_of(admin_client.get(page)), page
        assert "Until: 4 Mar, 18:06:07 UTC" in text_of(admin_client.get(url_of("paused")))


def test_each_page_needs_its_permission(client, names):
    everything = {*PAGES.values(), "view_agent", "view_workflow"}
    for page, needed in (PAGES | FILES).items():
        url = page.format(**names)
        others = everything - {needed, needed.replace("view_", "change_")}
        assert staff_with(needed).get(url).status_code == 200, page
        assert staff_with(*others).get(url).status_code == 403, page
        assert staff_with(*others).post(url, {"confirm": ""}).status_code == 403, page
        assert "/login/" in client.get(url).url


def test_a_viewer_is_offered_no_change(api):
    api.ticket("t")
    viewer = staff_with("view_ticket")
    html = viewer.get(TICKETS).text + viewer.get(url_of("t")).text
    assert [part for part in ("/bulk/", "/do/", "/edit/", "/add/") if part in html] == []


def test_what_does_not_exist_is_not_found(admin_client, names):
    for page in ("0/change/", f"{10**30}/change/", "{ticket}/do/edit/", "bulk/reopen/", "{ticket}/delete/"):
        assert admin_client.get(TICKETS + page.format(**names)).status_code == 404


def test_query_counts_do_not_grow_with_the_data(admin_client, api, names):
    def counts():
        return {page: queries_of(admin_client, page.format(**names)) for page in [*PAGES, HOME]}

    few = counts()
    for number in range(12):
        api.agent(f"a{number}", ANYTHING | {"type": []}, teams=[f"team {number}"], capacity=9)
        api.ok("POST", f"/tickets/{MARKUP}0/assign", {"agent": f"a{number}"})
        for kind in ("language", "type"):
            api.ticket(f"{kind}{number}", age=60, due_in=600, **{kind: f"value {number}"})
        api.next(f"a{number}")
    api.ok("POST", f"/tickets/{MARKUP}0/assign", {"agent": MARKUP})
    assert {page: count for page, count in counts().items() if count > few[page]} == {}
