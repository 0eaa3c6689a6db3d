"""The forms that are made from the schema, and what they show of any workflow."""

import pytest
from playwright.sync_api import expect

from routing.workflows import versions
from tests.browser.workflows.controls import at, button, control, live, publish, step, visit
from tests.helpers import routing_steps, when
from tests.routing.workflows.generated import generated

pytestmark = pytest.mark.django_db(transaction=True)
MARKUP = "<img src=x onerror=alert(1)>"


def test_any_valid_workflow_opens_and_saves_unchanged(admin_page):
    page = admin_page
    for seed in range(6):
        name = f"generated-{seed}"
        source = versions.publish(name, generated(seed), actor="tests").version.source
        visit(page, "change", name)
        page.evaluate(
            "() => { for (let row; (row = document.querySelector('.wf-opener[aria-expanded=false]')); ) row.click() }"
        )
        publish(page)
        assert (live(name).number, live(name).source) == (2, source)

        visit(page, "editor", name)
        page.evaluate("""() => document.querySelectorAll('#canvas [tabindex]').forEach((step) =>
            step.dispatchEvent(new KeyboardEvent('keydown', {key: 'Enter', bubbles: true})))""")
        expect(page.locator(".wf-inspected")).to_be_visible()
        publish(page)
        assert (live(name).number, live(name).source) == (3, source)


def test_a_new_plugin_gets_a_form_from_its_parameters(admin_page):
    page = admin_page
    visit(page, "change")
    button(page, "Add a scorer").click()
    page.get_by_role("button", name="Loyalty Favours <b>loyal</b> customers.").click()
    form = at(page, "steps[2].scorers[1]")
    expect(form).to_contain_text("How much loyalty counts.")
    control(form, "Weight").fill("2.5")
    control(form, "Strict").click()
    control(form, "Mode").select_option(label="firm")
    control(form, "Remark").fill("hello")
    control(form, "Cap").fill("")
    expect(control(form, "Unit of Grace").locator(":checked")).to_have_text("minutes")
    control(form, "Grace").fill("1.1")
    control(form, "Read from").select_option(label="segment")
    button(form, "Add an item").click()
    control(form, "Codes 1").fill("7")
    button(form, "Set hours").click()
    control(form, "Opens").fill("8")
    button(form, "Add a tier").click()
    control(form, "Name").fill("gold")
    button(form, "Add a key").click()
    control(form, "Key").fill("region")
    control(form, "Type of Value").select_option(label="Yes or no")
    publish(page)
    assert live().definition["steps"][2]["scorers"][1] == {
        "scorer": "loyalty",
        "weight": 2.5,
        "strict": True,
        "mode": "firm",
        "remark": "hello",
        "cap": None,
        "grace_seconds": 66,
        "read_from": "segment",
        "codes": [7],
        "hours": {"opens": 8},
        "tiers": [{"name": "gold"}],
        "extras": {"region": False},
    }


def test_nested_conditions_and_overrides_are_built_from_drop_downs(admin_page, api):
    page = admin_page
    api.ticket("t", language="hi", country="IN")
    visit(page, "change")
    button(page, "Add an override").click()
    override, path = at(page, "settings.overrides[0]"), "settings.overrides[0].when"
    control(override, "No limit on Grace when offline").check()
    control(override, "Time to accept").fill("0.5")  # The default of 30 seconds, which an override must still name.
    control(override, "Value").select_option(label="hi")
    control(override, "Test").select_option(label="is none of")
    control(override, "Add a value").select_option(label="Another value…")
    page.keyboard.type("ta\n")
    button(override, "Add a condition").click()
    button(at(page, f"{path}.all[1]"), "Remove this condition").click()
    button(override, "Add a set").click()
    inner = at(page, f"{path}.all[1]")
    control(inner, "How they combine").select_option(label="None of these")
    control(inner, "Field").select_option(label="Agent data…")
    control(inner, "Key in the data").fill("tenure")
    control(inner, "Test").select_option(label="is at least")
    control(inner, "Value").fill("3")
    publish(page)
    parts = [
        {"not": when("ticket.language", "in", ["hi", "ta"])},
        {"not": {"any": [when("agent.data.tenure", "gte", 3)]}},
    ]
    assert live().definition["settings"] == {
        "overrides": [{"when": {"all": parts}, "offline_grace_seconds": None, "offer_seconds": 30}]
    }


def test_markup_shows_as_text(admin_page, api):
    page = admin_page
    api.agent("asha", name=MARKUP, teams=[MARKUP])
    api.ticket(MARKUP, subject=MARKUP, type=MARKUP)
    steps = routing_steps([{"name": MARKUP, "when": when("ticket.type", "in", [MARKUP, f"{MARKUP}!"])}])
    steps.insert(0, {"step": "if", "when": when("agent.team", "is", MARKUP)})
    versions.publish("default", {"steps": steps}, actor=MARKUP, note=MARKUP)

    def assert_plain(*places):
        for place in places:
            expect(page.locator(place).first).to_contain_text(MARKUP)
        expect(page.locator("img[src=x]")).to_have_count(0)

    visit(page, "change")
    page.locator(".wf-opener").first.click()
    page.get_by_role("switch", name=f"Use {MARKUP}").click()
    button(page, "Publish…").click()
    assert_plain(".wf-row .wf-title", ".wf-chip", ".wf-issue", "#advice", "#changes")
    button(page, "Cancel").click()
    button(page, "Undo").click()
    visit(page, "editor")
    step(page, "steps[1].groups[0]").click()
    control(page, "Agent").click()
    page.locator("#agents").get_by_role("option").click()
    assert_plain("#canvas", "#inspector", "#issues", ".wf-subject", ".wf-ticket .wf-title")
    visit(page, "history")
    assert_plain(".wf-version", ".wf-diff")
    page.goto("/admin/routing/workflow/")
    assert_plain(".wf-table")
