import pytest
from playwright.sync_api import expect

expect.set_options(timeout=30_000)


@pytest.fixture
def live_web(start_process):
    return start_process("web", ROUTER_PLUGINS="tests.console.workflows.plugin").url


@pytest.fixture
def page(page):
    page.set_default_timeout(60_000)
    return page
