"""Drafts, faults, and publishing beside other people."""

import json

import pytest
from playwright.sync_api import expect

from routing.models import Draft
from routing.workflows import versions
from tests.browser.workflows.controls import at, button, control, live, publish, tab, visit
from tests.helpers import routing_steps

pytestmark = pytest.mark.django_db(transaction=True)


def test_a_ticket_workflow_is_created_drafted_and_published(admin_page, api):
    page, palette, inspector = admin_page, admin_page.locator("#palette"), admin_page.locator("#inspector")
    page.goto("/admin/routing/workflow/")
    page.get_by_role("link", name="New ticket workflow").click()
    page.fill("[name=name]", "vip")
    button(page, "Create").click()
    button(palette, "If").click()
    control(inspector, "Field").select_option(label="Ticket data…")
    control(inspector, "Key in the data").fill("total")
    control(inspector, "Test").select_option(label="is above")
    control(inspector, "Value").fill("500")
    button(page, "Save as draft").click()
    expect(page.locator("#state")).to_contain_text("Draft saved")
    page.reload()

    button(palette, "Set").press("Enter")
    control(inspector, "Choose for Add").select_option(label="segment")
    control(inspector, "Add a value").fill("vip")
    page.keyboard.press("Enter")
    control(inspector, "Move to").select_option(label="If total is above 500 › Then")
    publish(page)
    assert not Draft.objects.exists()
    assert api.ticket("large", data={"total": 501})["attributes"] == {"segment": ["vip"]}
    assert api.ticket("small", data={"total": 500})["attributes"] == {}


def test_publishing_over_someone_else_is_refused_and_loses_nothing(admin_page, api):
    page = admin_page
    visit(page, "change")
    button(page, "Remove chat").click()
    button(page, "Publish…").click()
    expect(button(page, "Publish")).to_be_visible()
    theirs = versions.publish("default", {"steps": routing_steps()}, actor="user:mira", note="Simpler").version
    button(page, "Publish").click()
    expect(page.locator("#publishing")).to_contain_text("mira published version 2 while you were working: “Simpler”")
    assert live() == theirs

    button(page, "Cancel").click()
    with page.expect_event("dialog") as warning:
        page.once("dialog", lambda dialog: dialog.dismiss())
        tab(page, "History").click(no_wait_after=True)
    assert warning.value.type == "beforeunload"

    button(page, "Publish…").click()
    button(page, "Keep mine as a draft").click()
    expect(page.locator("#state")).to_contain_text("Draft saved")
    page.reload()
    button(page, "Publish…").click()
    button(page, "Replace their version").click()
    expect(page.locator("#state")).to_contain_text("Live · version 3")
    names = [group["name"] for group in live().definition["steps"][0]["groups"]]
    assert names == ["urgent", "specialist", "everything else"]


def test_a_broken_draft_opens_with_its_faults_in_place(admin_page):
    page = admin_page
    groups = [{"name": "a", "when": {"all": 3}, "colour": "red"}, 5, {"name": [], "when": {"not": None}, "relax": 1}]
    steps = [{"step": "prioritize", "groups": groups}, {"step": "score", "scorers": [{"scorer": "gone"}]}, None]
    draft = {"settings": [], "steps": [*steps, {"step": "if", "when": "x", "then": {}}]}
    versions.save_draft("default", draft, actor="tests")
    visit(page, "editor", query="?draft")
    expect(at(page.locator("#canvas"), "steps[1].scorers[0]")).to_have_attribute("data-issue", "bad")
    visit(page, "change", query="?draft")
    for opener in page.locator(".wf-opener").all():
        opener.click()
    expect(at(page, "steps[0].groups[0].colour")).to_contain_text("Unknown key.")
    button(page, "Publish…").click()
    expect(button(page, "Publish")).to_be_disabled()
    button(page, "Keep mine as a draft").click()
    expect(page.locator("#publishing")).to_be_hidden()
    assert json.loads(Draft.objects.get().source) == draft


@pytest.mark.parametrize("screen", [{"width": 1280, "height": 720}, {"width": 390, "height": 700}])
def test_the_ways_out_of_a_conflict_stay_in_sight_on_a_small_screen(admin_page, screen):
    page = admin_page
    page.set_viewport_size(screen)
    visit(page, "change")
    versions.publish("default", {"steps": routing_steps()}, actor="user:mira")
    button(page, "Publish…").click()
    for name in ("Cancel", "Keep mine as a draft", "Replace their version"):
        expect(button(page, name)).to_be_in_viewport(ratio=1, timeout=5_000)
