import pytest
from django.db import connections
from playwright.sync_api import expect

from tests.browser.conftest import admin_page, browser, page  # noqa: F401
from tickets.models import Ticket


@pytest.mark.django_db(transaction=True)
def test_remap_answer_the_date_question_and_import(admin_page, api, save):  # noqa: F811
    api.agent("ann", {"type": ["safety"]})
    tab = admin_page
    tab.goto("/admin/import/tickets/")
    tab.set_input_files("[name=file]", save([["Ref", "Opened", "Kind"], ["R1", "01/02/2026", "billing"]]))
    expect(tab.get_by_role("alert")).to_contain_text("No column holds the id")
    tab.get_by_label("Read Ref as").select_option(label="id")
    tab.get_by_role("button", name="Day first").click()
    expect(tab.locator("#summary")).to_contain_text("Dry run: read 1 ticket")
    tab.get_by_label("Read Kind as").select_option(label="type")
    expect(tab.locator("#summary")).to_contain_text("type: billing")
    assert not Ticket.objects.exists()

    tab.get_by_role("button", name="Import", exact=True).click()
    expect(tab.locator("#summary")).to_contain_text("Imported")
    ticket = Ticket.objects.get()
    assert (ticket.external_id, ticket.created_at.month, ticket.category.labels) == ("R1", 2, {"type": ["billing"]})
    connections.close_all()  # Inside Playwright's event loop Django opens one more, which nothing else closes.
