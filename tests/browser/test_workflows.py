import json
import re

import pytest
from django.contrib.auth.models import Permission
from playwright.sync_api import expect

from routing.models import Draft, Workflow
from routing.workflows import versions
from tests.console.workflows.generated import generated
from tests.helpers import AGE, routing_steps, when

pytestmark = pytest.mark.django_db(transaction=True)
expect.set_options(timeout=30_000)

MARKUP = "<img src=x onerror=alert(1)>"
HEAD_START = {"scorer": "add", "ms": 600_000, "when": when("ticket.priority", "is", "high")}
DOUBLE = {"scorer": "multiply", "factor": 2}


@pytest.fixture
def live_web(start_process):
    return start_process("web", ROUTER_PLUGINS="tests.console.workflows.plugin").url


@pytest.fixture
def page(page):
    page.set_default_timeout(60_000)
    return page


def visit(page, view, name="default", query=""):
    page.goto(f"/admin/routing/workflow/{Workflow.objects.get(name=name).pk}/{view}/{query}")
    if view != "history":
        expect(page.locator("#state")).not_to_be_empty()


def live(name="default"):
    return versions.find_workflow(name).published


def at(page, path):
    return page.locator(f'[data-path="{path}"]')


def button(scope, name):
    return scope.get_by_role("button", name=name, exact=True)


def tab(page, name):
    return page.get_by_role("navigation", name="Views of this workflow").get_by_role("link", name=name)


def control(scope, label):
    return scope.get_by_label(label, exact=True)


def step(page, path):
    return page.locator(f'#canvas [data-path="{path}"] [tabindex]').first


def centre(locator):
    box = locator.bounding_box()
    return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2


def drag_row(page, path, onto):
    """Holds the mouse over the other row until the list has made room, however long that takes."""
    x, y = centre(at(page, path).locator(".wf-handle").first)
    target = centre(at(page, onto).locator(".wf-handle").first)[1]
    other = at(page, onto).element_handle()
    before = other.bounding_box()["y"]
    page.mouse.move(x, y)
    page.mouse.down()
    page.mouse.move(x, y + (8 if target > y else -8), steps=4)
    expect(page.locator(".sortable-ghost")).to_have_count(1)
    page.mouse.move(x, target)
    page.wait_for_function("([row, y]) => row.getBoundingClientRect().y !== y", arg=[other, before])
    page.mouse.up()


def drag_to_gap(page, source, gap):
    button(page, "Show everything").click()
    x, y = centre(source)
    page.mouse.move(x, y)
    page.mouse.down()
    page.mouse.move(x + 10, y, steps=3)
    target = page.locator(f'[data-gap="{gap}"]')
    expect(target).to_have_attribute("visibility", "visible")
    page.mouse.move(*centre(target), steps=5)
    expect(target).to_have_class(re.compile("sqd-hover"))
    page.mouse.up()


def publish(page, note=""):
    button(page, "Publish…").click()
    page.get_by_placeholder("Why this change?").fill(note)
    button(page, "Publish").click()
    expect(page.locator("#publishing")).to_be_hidden()


def peek(api, agent):
    """The ticket that the API gives next. It is then put back."""
    ticket = api.next(agent)["ticket"]
    api.ok("POST", f"/tickets/{ticket['id']}/cancel")
    api.ticket(f"{ticket['id']}+", **WAITING[ticket["id"].rstrip("+")])
    return ticket["id"].rstrip("+")


WAITING = {"old": {"age": 480}, "high": {"age": 60, "priority": "high"}}


@pytest.fixture
def floor(api):
    api.agent("asha", name="Asha Rao", teams=["night"])
    api.agent("ben", name="Ben Okafor")
    for name, fields in WAITING.items():
        api.ticket(name, **fields)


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
