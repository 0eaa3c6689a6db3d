"""Headless Chromium against the real web process."""

import os
import shutil

import pytest
from django.db import connections
from playwright.sync_api import sync_playwright

PASSWORD = "a password for tests"


@pytest.fixture
def browser(monkeypatch):
    path = next(filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None)
    if path is None:
        give_up = pytest.fail if os.environ.get("CI") else pytest.skip
        give_up("No browser is installed. Put Chromium on the PATH, for example with `apt-get install chromium`.")
    # Playwright keeps an event loop in this thread, which Django would take for async code.
    monkeypatch.setenv("DJANGO_ALLOW_ASYNC_UNSAFE", "true")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path, args=["--disable-gpu", "--disable-quic"])
        connections.close_all()  # Django opened another for that event loop.


@pytest.fixture
def page(live_web, browser):
    """`page.goto` takes paths. A script error, or a request to another machine, fails the test."""
    page = browser.new_context(base_url=live_web, viewport={"width": 1440, "height": 1000}).new_page()
    problems = []
    page.on("pageerror", lambda error: problems.append(str(error)))
    page.on("console", lambda message: "Content Security Policy" in message.text and problems.append(message.text))
    local = ("http://127.0.0.1:", "data:", "blob:")
    page.on("request", lambda request: request.url.startswith(local) or problems.append(request.url))
    yield page
    assert problems == []


@pytest.fixture
def admin_page(page, django_user_model):
    """Logged in as a superuser."""
    django_user_model.objects.create_superuser("lead", password=PASSWORD)
    page.goto("/admin/login/?next=/admin/")
    page.fill("[name=username]", "lead")
    page.fill("[name=password]", PASSWORD)
    page.press("[name=password]", "Enter")
    page.wait_for_url(lambda url: "/login/" not in url)
    return page
