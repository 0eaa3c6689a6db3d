"""Finding things on the workflow pages, and the few actions that every test takes."""

from playwright.sync_api import expect

from routing.models import Workflow
from routing.workflows import versions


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


def publish(page, note=""):
    button(page, "Publish…").click()
    page.get_by_placeholder("Why this change?").fill(note)
    button(page, "Publish").click()
    expect(page.locator("#publishing")).to_be_hidden()
