import re

import pytest
from django.contrib.auth.models import User
from django.test import RequestFactory
from playwright.sync_api import expect

from agents.models import Agent
from config.stack.system import wait_until
from console.desk.invitations import invite

pytestmark = pytest.mark.django_db(transaction=True)
PASSWORD = "a long and odd phrase"
MARKUP = "<img src=x onerror=alert(1)>"
PATIENCE = {"timeout": 15_000}


@pytest.fixture
def stream(start_process):
    return start_process("stream")


@pytest.fixture
def live_web(start_process, stream):
    return start_process("web", ROUTER_STREAM_URL=stream.url).url


@pytest.fixture
def desk(api, page, live_web, start_process):
    """A push agent who has followed their invitation."""
    start_process("scheduler")
    api.agent("ana", name=MARKUP, push=True)
    request = RequestFactory().get("/", HTTP_HOST=live_web.removeprefix("http://"))
    page.goto(invite(Agent.objects.get(), request, "tests"))
    page.fill("[name=new_password1]", PASSWORD)
    page.fill("[name=new_password2]", PASSWORD)
    page.get_by_role("button", name="Open my desk").click()
    expect(page.locator("body")).to_have_attribute("data-live", "true", **PATIENCE)
    return page


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def test_working_offers(api, desk):
    with desk.expect_request("**/refresh/", **PATIENCE):  # Sooner than a heartbeat, so the stream brought it.
        api.ticket("T1", subject=MARKUP, data={MARKUP: MARKUP}, type=MARKUP)
    expect(desk.locator(".desk-offer h3")).to_have_text(MARKUP)
    countdown = desk.get_by_role("timer")
    expect(countdown).to_have_text(re.compile(r"^[12]\d s$"))
    expect(countdown).not_to_have_text(countdown.inner_text())

    press(desk, "Accept")
    desk.get_by_text("Details").click()
    expect(desk.locator(".desk-held dd")).to_have_text(MARKUP)
    assert api.holder("T1") == ("assigned", "ana")

    api.ticket("T2", subject="Next in line")
    press(desk, "Complete")
    expect(desk.locator(".desk-offer h3")).to_have_text("Next in line", **PATIENCE)
    press(desk, "Decline")
    expect(desk.locator(".desk-recent li")).to_have_text(["Next in line Declined", f"{MARKUP} Completed"])
    assert (api.holder("T1"), api.holder("T2")) == (("completed", "ana"), ("queued", None))
    assert desk.locator("img[src=x]").count() == 0


def test_tabs_agree_outlive_the_stream_and_end_with_the_login(api, desk, stream):
    second = desk.context.new_page()
    second.goto("/desk/")
    press(second, "Away")
    expect(desk.get_by_role("button", name="Away")).to_have_attribute("aria-pressed", "true", **PATIENCE)
    second.close()
    desk.reload()
    press(desk, "Become available")
    assert wait_until(lambda: Agent.objects.get().status == "available", 15)

    stream.kill()
    api.ticket("T1", subject="Found by asking")
    expect(desk.locator(".desk-offer h3")).to_have_text("Found by asking", **PATIENCE)
    stream.start()
    expect(desk.locator("body")).to_have_attribute("data-live", "true", timeout=60_000)

    api.ok("PATCH", "/agents/ana", {"active": False})
    desk.wait_for_url("**/login/")
    assert not User.objects.get().is_active
