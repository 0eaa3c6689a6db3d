from playwright.sync_api import expect

from routing.workflows.versions import save_draft
from tests.helpers import routing_steps


def test_the_page_follows_a_simulation_to_its_report(api, admin_page, start_process):
    api.agent("asha")
    api.ticket("1", type="billing")
    save_draft("default", {"steps": routing_steps()}, actor="tests")

    admin_page.goto("/admin/simulation/simulation/add/?workflow=default")
    admin_page.get_by_role("button", name="Start the simulation").click()
    expect(admin_page.get_by_text("Waiting for a worker")).to_be_visible(timeout=30_000)
    start_process("worker")

    expect(admin_page.get_by_text("Who gains")).to_be_visible(timeout=60_000)
