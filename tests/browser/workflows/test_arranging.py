"""Adding and moving steps, groups and scorers, by mouse and by keyboard, and its effect on routing."""

import re

import pytest
from django.contrib.auth.models import Permission
from playwright.sync_api import expect

from tests.browser.workflows.controls import at, button, control, live, publish, step, tab, visit
from tests.browser.workflows.dragging import centre, drag_row, drag_to_gap
from tests.helpers import AGE, when

pytestmark = pytest.mark.django_db(transaction=True)
HEAD_START = {"scorer": "add", "ms": 600_000, "when": when("ticket.priority", "is", "high")}
DOUBLE = {"scorer": "multiply", "factor": 2}
WAITING = {"old": {"age": 480}, "high": {"age": 60, "priority": "high"}}


@pytest.fixture
def floor(api):
    api.agent("asha", name="Asha Rao", teams=["night"])
    api.agent("ben", name="Ben Okafor")
    for name, fields in WAITING.items():
        api.ticket(name, **fields)


def peek(api, agent):
    """The ticket that the API gives next. It is then put back."""
    ticket = api.next(agent)["ticket"]
    api.ok("POST", f"/tickets/{ticket['id']}/cancel")
    api.ticket(f"{ticket['id']}+", **WAITING[ticket["id"].rstrip("+")])
    return ticket["id"].rstrip("+")


def test_dragging_a_scorer_in_the_list_changes_the_next_ticket(admin_page, api, floor):
    page = admin_page
    api.publish(scorers=[AGE, DOUBLE, HEAD_START])  # 16 minutes against 2 + 10
    assert peek(api, "asha") == "old"
    visit(page, "change")
    drag_row(page, "steps[2].scorers[2]", onto="steps[2].scorers[1]")
    publish(page, "Head start first")
    assert live().definition["steps"][2]["scorers"] == [AGE, HEAD_START, DOUBLE]
    assert (live().note, live().author) == ("Head start first", "user:lead")
    assert peek(api, "asha") == "high"  # 16 against 22

    page.get_by_role("switch", name="Use Add").click()
    publish(page)
    assert live().definition["steps"][2]["scorers"][1] == HEAD_START | {"enabled": False}
    assert peek(api, "asha") == "old"


def test_a_branch_built_on_the_canvas_takes_effect_and_is_rolled_back(admin_page, api, floor):
    page, palette, inspector = admin_page, admin_page.locator("#palette"), admin_page.locator("#inspector")
    api.publish()
    visit(page, "editor")
    drag_to_gap(page, button(palette, "If"), "steps[3]")
    expect(at(page.locator("#canvas"), "steps[3]")).to_have_attribute("data-issue", "bad")
    expect(inspector).to_contain_text("Choose a value.")
    control(inspector, "Value").select_option(label="night")
    drag_to_gap(page, button(palette, "Score"), "steps[3].then[0]")
    drag_to_gap(page, button(palette, "Add"), "steps[3].then[0].scorers[0]")
    control(inspector, "Head start").fill("2")
    control(inspector, "Unit of Head start").select_option(label="hours")
    button(inspector, "Add a condition").click()
    control(inspector, "Field").select_option(label="Ticket priority")
    control(inspector, "Value").select_option(label="high")

    control(page, "Agent").fill("rao")
    page.get_by_role("option", name="Asha Rao").click()
    first_under = {
        name: page.get_by_role("region", name=name).locator(".wf-ticket").first for name in ("Draft", "Live")
    }
    expect(first_under["Draft"]).to_contain_text(re.compile(r"high.*add\+2 h"))
    expect(first_under["Live"]).to_contain_text("old")

    publish(page)
    assert live().definition["steps"][3] == {
        "step": "if",
        "when": when("agent.team", "is", "night"),
        "then": [{"step": "score", "scorers": [HEAD_START | {"ms": 7_200_000}]}],
    }
    assert (peek(api, "asha"), peek(api, "ben")) == ("high", "old")

    tab(page, "Lists").click()
    expect(page.get_by_role("list", name="Scorers")).to_have_count(2)
    tab(page, "History").click()
    expect(page.locator("ins").first).to_have_text('If: when agent team is "night"')
    page.get_by_role("link", name="Version 2").click()
    button(page, "Roll back to version 2").click()
    expect(page.get_by_text("is live again, as version 4")).to_be_visible()
    assert peek(api, "asha") == "old"


def test_reordering_by_keyboard_and_undo_carry_over_between_the_two_views(admin_page, api):
    page = admin_page
    api.publish(scorers=[AGE, DOUBLE, HEAD_START])
    visit(page, "change")
    button(page, "Move Age").focus()
    page.keyboard.press("ArrowDown")
    page.keyboard.press("ArrowDown")
    expect(page.locator("#announcer")).to_have_text("Moved to place 3 of 3.")
    button(page, "Move Longest idle").press("ArrowUp")
    page.get_by_role("switch", name="Use Least loaded").press("Space")

    tab(page, "Visual editor").click()
    expect(step(page, "steps[2].scorers[2]")).to_contain_text("Age")
    step(page, "steps[2].scorers[0]").focus()
    page.keyboard.press("ArrowDown")
    page.keyboard.press("Alt+ArrowUp")
    page.keyboard.press("Delete")
    expect(page.locator("#canvas .wf-kind-Scorer")).to_have_count(2)
    page.keyboard.press("Control+z")
    drag_to_gap(page, step(page, "steps[2].scorers[2]"), "steps[2].scorers[1]")
    publish(page)
    assert live().definition["steps"][2]["scorers"] == [HEAD_START, AGE, DOUBLE]
    rankers = [{"ranker": "longest_idle"}, {"ranker": "least_loaded", "enabled": False}]
    assert live().definition["settings"] == {"rankers": rankers}


def test_holding_a_drag_at_the_edge_reaches_the_end_of_a_long_workflow(admin_page, api):
    page = admin_page
    api.publish(groups=[{"name": f"group {number}", "min_wait_seconds": 100 - number} for number in range(20)])
    visit(page, "editor")
    room, gap = page.locator("#canvas").bounding_box(), page.locator('[data-gap="steps[2].scorers[1]"]')
    expect(gap).not_to_be_in_viewport()
    page.mouse.move(*centre(button(page.locator("#palette"), "Multiply")))
    page.mouse.down()
    page.mouse.move(room["x"] + 20, room["y"] + room["height"] - 2, steps=5)
    expect(page.locator(".sqd-root-start-stop-circle").last).to_be_in_viewport()
    page.mouse.move(room["x"] + 20, room["y"] + 100)
    page.mouse.move(*centre(gap), steps=5)
    page.mouse.up()
    expect(step(page, "steps[2].scorers[1]")).to_contain_text("Multiply")


def test_a_viewer_reads_and_previews_but_cannot_change_anything(admin_page, floor, django_user_model):
    page = admin_page
    django_user_model.objects.update(is_superuser=False)
    django_user_model.objects.get().user_permissions.set(Permission.objects.filter(codename__startswith="view_"))
    visit(page, "change")
    page.locator(".wf-opener").first.click()
    expect(control(page, "Name")).to_have_value("urgent")
    expect(page.locator("#lists :is(input, select, button):enabled:not(.wf-opener):visible")).to_have_count(0)
    expect(button(page, "Publish…")).to_have_count(0)

    visit(page, "editor")
    step(page, "steps[0].groups[0]").press("Delete")
    step(page, "steps[0].groups[0]").click()
    expect(control(page, "Name")).to_have_value("urgent")
    control(page, "Agent").fill("ben")
    page.get_by_role("option", name="Ben Okafor").click()
    expect(page.get_by_role("region", name="Live")).to_contain_text("old")


def test_on_a_phone_the_canvas_has_the_whole_width(admin_page):
    page = admin_page
    page.set_viewport_size({"width": 390, "height": 800})
    visit(page, "editor")
    assert page.locator("#canvas").bounding_box()["width"] > 340
    button(page.locator("#palette"), "Multiply").click()
    expect(step(page, "steps[2].scorers[1]")).to_contain_text("Multiply")
