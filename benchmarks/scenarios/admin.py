"""The admin's pages, searches and filters"""

from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial
from unittest.mock import patch

import psycopg
from django.contrib.auth.models import User
from django.test import Client
from django.urls import NoReverseMatch, reverse

from benchmarks import client, rows
from benchmarks.harness import Bench
from benchmarks.measure import Sample, interleave
from benchmarks.report import Row, Target
from benchmarks.site import Site
from config.stack.system import HOST
from console.admin.navigation import SECTIONS
from console.operations.links import ATTRIBUTE_PREFIX

SEARCHES = {
    "tickets_ticket_changelist": [
        *("q=T-4321", "q=no+such+words", "status=queued", "status=paused", "status=completed", "order=oldest"),
        *(
            "deadline=overdue",
            "agent=agent-7",
            f"{ATTRIBUTE_PREFIX}language=language-1&{ATTRIBUTE_PREFIX}priority=urgent",
        ),
    ],
    "routing_assignment_changelist": ["agent=agent-7"],
    "routing_event_changelist": ["agent=agent-7"],
    "agents_agent_changelist": ["q=agent-12", "status__exact=available"],
}


def pages(site: Site) -> dict[str, str]:
    """Every page in the sidebar, searches and filters, and the pages of single things."""
    found = {}
    for link in (link for links in SECTIONS.values() for link in links):
        with suppress(NoReverseMatch):  # The sidebar leaves out such a link too.
            found[link.title] = url = reverse(f"admin:{link.url_name}")
            found |= {f"{link.title}, {query}": f"{url}?{query}" for query in SEARCHES.get(link.url_name, ())}
    for title, table in {
        "The newest waiting ticket": "tickets_ticket",
        "An assignment": "routing_assignment",
        "An agent": "agents_agent",
        "An attribute": "tickets_attribute",
        "A workflow": "routing_workflow",
    }.items():
        ((pk,),) = site.database.execute(f"SELECT max(id) FROM {table}")
        found[title] = reverse(f"admin:{table}_change", args=[pk])
    return found


def log_in_and_count(urls: dict[str, str]) -> tuple[str, dict[str, int]]:
    """Returns a session's cookie, and the statements that each page runs, those that bypass the ORM included."""
    browser, counts = Client(SERVER_NAME=HOST), {}
    browser.force_login(User.objects.create_superuser("benchmarks"))
    for title, url in urls.items():
        browser.get(url)
        with patch.object(psycopg.Cursor, "execute", autospec=True, side_effect=psycopg.Cursor.execute) as execute:
            browser.get(url)
        counts[title] = execute.call_count
    return browser.cookies.output(attrs=[], header="", sep=";").strip(), counts


def visit(bench: Bench, site: Site) -> tuple[dict[str, Callable[[], Sample]], dict[str, int]]:
    rows.add_events(site.database)
    site.warm_up(100)
    site.call("POST", "/tickets", {"id": "newest", "attributes": site.shape.categories()[0]})
    urls = pages(site)
    cookie, counts = bench.inside(site, log_in_and_count, urls)
    return {t: partial(site.time, [client.encode("GET", url, {"Cookie": cookie})]) for t, url in urls.items()}, counts


def run(bench: Bench) -> Iterator[Row]:
    large, small = bench.shape(900_000, finished=100_000, agents=5_000), bench.shape(9_000, finished=1_000, agents=500)
    (large_pages, large_counts), (small_pages, small_counts) = (visit(bench, bench.site(s)) for s in (large, small))
    baseline = f"{small.waiting + small.finished:,} tickets, {small.agents:,} agents"
    for title in large_pages:
        many, few = interleave(bench.size(5), large_pages[title], small_pages[title])
        yield Row(title, many.p50, "ms", (baseline, few.p50), Target("≤", 300, "figure"))
        yield Row("", large_counts[title], "queries", (baseline, small_counts[title]), Target("≤", 0, "difference"))
