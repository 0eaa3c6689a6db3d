"""Real drags, with the mouse."""

import re

from playwright.sync_api import expect

from tests.browser.workflows.controls import at, button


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
