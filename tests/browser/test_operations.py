from datetime import timedelta

import pytest
from django.utils import timezone
from playwright.sync_api import expect

from routing.insight.paging import TEXT_REACH
from tests.console.tickets.pages import MARKUP, TICKETS, url_of
from tickets.models import Ticket
from tickets.sql import run_sql

pytestmark = pytest.mark.django_db(transaction=True)


def pick(page, field, words):
    """Types into a list with a search box, and takes the option that has these words."""
    page.wait_for_load_state()
    page.click(f"[name='{field}'] + .select2")
    page.locator(".select2-container--open .select2-search__field").press_sequentially(words)
    page.locator(".select2-results__option--highlighted", has_text=words).click()


def test_the_view_refreshes_and_keeps_the_readers_place(admin_page, api, live_web):
    page = admin_page
    api.agent("a")
    api.ticket("first", country="IN")
    api.ticket("second", country="IN")
    api.over(live_web).next("a")
    page.clock.install()
    page.goto("/admin/")
    page.select_option("#by", "country")
    expect(page.locator("[data-part=values] tbody")).to_contain_text("IN")
    # Whichever process answers, it reports the step that one of them ran.
    expect(page.locator("[data-part=steps] tr", has_text="prioritize").locator("td").nth(1)).to_have_text("1")
    page.click("#delayed summary")
    page.evaluate("scrollTo(0, 150)")

    api.ticket("third", country=MARKUP)
    page.clock.fast_forward(10_000)
    expect(page.locator("#waiting")).to_have_text("2")
    expect(page.locator("[data-part=values] tbody")).to_contain_text(MARKUP)
    expect(page.locator("#delayed table")).to_be_visible()
    expect(page.locator("#delayed summary")).to_be_focused()
    assert page.evaluate("scrollY") == 150
    assert sum(page.evaluate("Chart.getChart('flow-chart').data.datasets[0].data")) == 3

    page.route("**/admin/?*", lambda route: route.abort())
    page.clock.fast_forward(10_000)
    expect(page.locator("#live")).to_contain_text("Out of date")


def test_a_ticket_is_added_edited_and_assigned_by_picking(admin_page, api):
    page = admin_page
    api.agent("a", name="Asha")
    page.goto(f"{TICKETS}add/")
    page.fill("[name=id]", "t")
    pick(page, "attributes.language", "sw")
    pick(page, "attributes.segment", "vip")
    page.click("text=Add the ticket")
    page.get_by_role("link", name="Edit").click()
    pick(page, "attributes.country", "KE")
    page.get_by_role("button", name="Save").click()
    page.get_by_role("link", name="Assign", exact=True).click()
    pick(page, "agent", "Asha")
    page.click("text=Assign the ticket")
    page.wait_for_url(url_of("t"))
    assert api.holder("t") == ("assigned", "a")
    assert api.read("/tickets/t")["attributes"] == {"language": "sw", "country": "KE", "segment": ["vip"]}


def test_a_search_looks_further_by_itself_and_its_rows_take_a_bulk_action(admin_page, api):
    page = admin_page
    api.ticket("old", subject="Lost phone", language="hi")
    run_sql("SELECT setval('tickets_ticket_id_seq', nextval('tickets_ticket_id_seq') + $1)", 2 * TEXT_REACH)
    api.ticket("new", subject="Refund", language="hi")
    page.goto(f"{TICKETS}?q=nowhere")
    expect(page.get_by_text("Nothing matches")).to_be_visible()
    page.fill("[name=q]", "phone")
    page.select_option("[name='attributes.language']", "hi")
    page.get_by_label("Select old").check()
    page.get_by_role("button", name="Pause").click()
    page.click("text=Pause: 1 ticket")
    expect(page.get_by_text("1 ticket was paused.")).to_be_visible()
    assert (api.holder("old")[0], api.holder("new")[0]) == ("paused", "queued")


def test_the_list_leaves_room_for_attributes_on_a_laptop(admin_page, api):
    page = admin_page
    values = {"language": "en", "country": "IN", "type": "documents", "segment": "new_driver", "channel": "email"}
    api.agent("asha", name="Asha Rao of the new-driver team")
    for ticket in ("held", "waiting"):
        api.ticket(ticket, subject="Licence upload keeps failing", priority="normal", **values)
    api.post("/tickets/held/assign", {"agent": "asha"})
    now = timezone.now()
    Ticket.objects.update(waiting_since=now - timedelta(seconds=70), due_at=now + timedelta(seconds=110))
    page.set_viewport_size({"width": 1280, "height": 800})
    page.goto(TICKETS)
    page.evaluate("document.fonts.ready")

    badges = page.locator("tr", has_text="Queued").locator(".tr-badges .tr-badge").all()

    assert len({badge.bounding_box()["y"] for badge in badges}) == 2
    assert page.locator(".tk-list table").evaluate("table => table.offsetWidth <= table.parentNode.clientWidth")
