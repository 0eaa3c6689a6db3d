import pytest
from playwright.sync_api import expect

from tests.console.staffing.forms import agent_url, url
from tests.helpers import Api
from tickets.vocabulary import record_values

pytestmark = pytest.mark.django_db(transaction=True)
MARKUP = "<img src=x onerror=alert(1)>"


def enter(box, text):
    box.fill(text)
    box.press("Enter")


def save(page):
    page.get_by_role("button", name="Save", exact=True).click()
    expect(page.get_by_text("successfully")).to_be_visible()


def test_an_agent_is_built_by_picking(admin_page, api):
    page = admin_page
    record_values(("language", value) for value in ["Hindi", "fr-CA", *(f"v{number}" for number in range(3_000))])
    for team in ("Day", "Night"):
        api.ok("PUT", f"/teams/{team}", {})
    page.goto(url("agents_agent_add"))
    page.get_by_label("Id", exact=True).fill("asha")

    page.get_by_role("button", name="Add a skill set").click()
    language = page.get_by_label("Add a language value")
    language.fill("hin")
    page.get_by_role("option", name="Hindi").click()
    page.get_by_label("Level in Hindi").select_option("5")
    for value in ("fr", MARKUP):  # New values, although a known one starts with the first.
        enter(language, value)
        expect(page.get_by_label(f"Remove {value}")).to_be_visible()
    page.get_by_label("Add a country value").click()
    page.get_by_role("option", name="Any").click()

    for team in ("Day", "Night"):
        page.get_by_role("button", name="Add to a team").click()
        page.get_by_role("option", name=team).click()
    page.get_by_label("Move up").last.press("Enter")
    page.get_by_role("button", name="Add a limit").click()
    limits = page.get_by_role("group", name="Limits by value")
    limits.get_by_label("Attribute").select_option("channel")
    limits.get_by_label("Value").fill("chat")
    limits.get_by_label("At most").fill("2")
    expect(page.locator("#content img")).to_have_count(0)
    save(page)

    agent = api.read("/agents/asha")
    assert agent["skills"] == [{"language": [{"value": "Hindi", "level": 5}, "fr", MARKUP], "country": ["*"]}]
    assert (agent["teams"], agent["limits"]) == (["Night", "Day"], {"channel": {"chat": 2}})


def test_editing_data_keeps_what_a_script_could_not_hold(admin_page, api):
    kept = {"shifts": [{"from": 9}], "big": 2**70 + 1}
    api.agent("asha", {"language": [f"v{number}" for number in range(3_000)]}, data={"s": "Pune", **kept})
    admin_page.goto(agent_url("asha"))
    admin_page.get_by_role("group", name="Data").get_by_label("Value").first.fill("Delhi")
    language = admin_page.get_by_label("Add a language value")
    language.fill("v1234")
    admin_page.get_by_role("button", name="Save", exact=True).click()
    expect(language).to_have_js_property("validationMessage", "Press Enter to add this value, or clear it.")
    admin_page.get_by_label("Remove v1234").click()
    save(admin_page)
    agent = api.read("/agents/asha")
    assert agent["data"] == {"s": "Delhi", **kept}
    assert set(agent["skills"][0]["language"]) == {f"v{number}" for number in range(3_000)} - {"v1234"}


def test_a_missing_skill_is_given_in_the_matrix(admin_page, api):
    page = admin_page
    api.agent("asha", {"language": ["hi"]})
    api.agent("ben", {"language": ["en"]})
    api.ticket("t", language="fr")
    page.goto(url("skills_matrix", attribute="language", value="fr"))
    expect(page.get_by_text("1 for nobody")).to_be_visible()
    page.get_by_label("fr for everyone on this page").click()
    page.get_by_label("What a click sets").select_option("4")
    page.get_by_label("ben, set 1: fr").click()
    expect(page.get_by_text("2 unsaved changes")).to_be_visible()
    page.get_by_role("button", name="Save").click()
    expect(page.get_by_text("Changed the skills of 2 agents")).to_be_visible()
    assert api.read("/agents/ben")["skills"] == [{"language": ["en", {"value": "fr", "level": 4}]}]
    assert api.drain("asha") == ["t"]


def test_an_attribute_and_a_token_are_added(admin_page, api):
    page = admin_page
    api.agent("asha", name="Asha Rao")
    page.goto(url("tickets_attribute_add"))
    page.get_by_label("Name", exact=True).fill("product")
    expect(page.get_by_label("Give “any”")).to_be_checked()
    page.get_by_text("Informs only").click()
    expect(page.get_by_label("Give “any”")).to_be_hidden()
    enter(page.get_by_label("Find or add a value"), "bikes")
    page.get_by_role("button", name="Add a target").click()
    page.get_by_label("Value", exact=True).fill("bikes")
    page.get_by_label("Respond within").fill("5")
    save(page)
    assert api.read("/attributes/product")["response_seconds"] == {"bikes": 300}

    page.goto(url("api_token_add"))
    page.get_by_label("Name", exact=True).fill("tool")
    page.get_by_text("Their own status and work").click()
    page.locator("[name=agent]").fill("rao")
    page.get_by_role("option", name="Asha Rao").click()
    page.get_by_role("button", name="Save").click()
    assert Api(page.inner_text("#secret")).read("/agents/asha")["name"] == "Asha Rao"
