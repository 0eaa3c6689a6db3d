"""Every route, with every role and with none. A new route fails here until its rule is written down."""

import re

import pytest
from django.contrib import admin
from django.urls import URLResolver, get_resolver

from tests.helpers import Api

PUBLIC, EVERYONE, SERVICES, ADMIN = "- agent integration admin", "agent integration admin", "integration admin", "admin"
RULES = {
    PUBLIC: "GET /healthz, GET /readyz, GET schema, GET docs",
    EVERYONE: """
        GET agents/*, PATCH agents/*, POST agents/*/next, POST agents/*/heartbeat, GET runs/*,
        GET assignments, GET assignments/*, GET assignments/*/explanation, POST assignments/*/accept,
        POST assignments/*/decline, POST assignments/*/complete, POST assignments/*/release""",
    SERVICES: """
        GET /metrics, GET agents, PUT agents/*, GET teams, GET teams/*, PUT teams/*, GET attributes, GET attributes/*,
        GET tickets, POST tickets, POST tickets/bulk, POST tickets/bulk/actions, GET tickets/*, PUT tickets/*,
        PATCH tickets/*, POST tickets/*/assign, POST tickets/*/requeue, POST tickets/*/pause, POST tickets/*/resume,
        POST tickets/*/complete, POST tickets/*/cancel, POST tickets/*/reopen, POST tickets/*/erase,
        GET tickets/*/explanation, GET tickets/*/runs, GET tickets/*/events, GET unroutable, GET events""",
    ADMIN: """
        DELETE teams/*, PUT attributes/*, DELETE attributes/*, GET agents/*/preview, GET workflow-schema,
        GET workflows, GET workflows/*, PUT workflows/*, DELETE workflows/*, POST workflows/*/rollback,
        GET workflows/*/versions, GET workflows/*/versions/*, GET workflows/*/diff, GET workflows/*/draft,
        PUT workflows/*/draft, DELETE workflows/*/draft, POST workflows/*/draft/publish,
        GET webhooks, GET webhooks/*, PUT webhooks/*, DELETE webhooks/*, POST webhooks/*/rotate-secret,
        GET webhooks/*/deliveries, POST webhooks/*/deliveries/*/redeliver""",
}
ALLOWED = {call.strip(): roles.split() for roles, calls in RULES.items() for call in calls.split(",")}
SAMPLES = {"uuid": "00000000-0000-0000-0000-000000000000", "number": "1", "int": "1"}


def routes(patterns=None, prefix=""):
    for entry in get_resolver().url_patterns if patterns is None else patterns:
        if isinstance(entry, URLResolver):
            yield from routes(entry.url_patterns, prefix + str(entry.pattern))
        else:
            yield f"/{prefix}{entry.pattern}", entry.callback


def sample(route):
    return re.sub(r"<(?:(\w+):)?\w+>", lambda found: SAMPLES.get(found[1], "1"), route)


def test_each_api_route_lets_in_exactly_the_roles_stated(api):
    api.agent("1")
    callers = {
        "-": Api(""),
        "agent": api.as_role("agent", "1"),
        "integration": api.as_role("integration"),
        "admin": api,
    }
    found = {}
    for route, view in routes():
        if route.startswith(("/admin/", "/desk/")) or route in ("/", "/api/v1/"):
            continue
        view_class = getattr(view, "cls", None)
        for method in ("GET", "POST", "PUT", "PATCH", "DELETE"):
            if hasattr(view_class, method.lower()) if view_class else method == "GET":
                name = f"{method} {re.sub('<[^>]+>', '*', route).removeprefix('/api/v1/')}"
                url = f"http://testserver{sample(route)}"
                found[name] = [
                    role for role, each in callers.items() if each.send(method, url).status_code not in (401, 403)
                ]
    assert found == ALLOWED


# What a login alone opens: the home page shows each part by permission, and the rest concern only that person.
ANY_STAFF = {"", "login/", "logout/", "password_change/", "password_change/done/", "jsi18n/", "search/"}


@pytest.mark.parametrize("is_staff", [None, False, True], ids=["nobody", "not staff", "staff with no permission"])
def test_no_admin_page_opens_without_a_permission(client, django_user_model, api, is_staff):
    api.agent("1")
    api.ticket("1")
    user = None if is_staff is None else django_user_model.objects.create_user("someone", is_staff=is_staff)
    opened = set()
    for route, _ in routes(admin.site.get_urls()):
        for send in (client.get, client.post):
            if user:
                client.force_login(user)
            if "(" not in route and send(f"/admin{sample(route)}").status_code == 200:
                opened.add(route[1:])
    assert opened <= (ANY_STAFF if is_staff else {"login/"})
    assert opened


def test_no_desk_page_opens_without_an_agents_login(client, django_user_model, db):
    desk = [route for route, _ in routes() if route.startswith("/desk/")]
    for user in (None, django_user_model.objects.create_superuser("lead")):
        if user:
            client.force_login(user)
        opened = {
            route for route in desk for send in (client.get, client.post) if send(sample(route)).status_code == 200
        }
        # An invitation's page opens for anyone, to say that the link is no good.
        assert all("login" in route or ("<" in route and "join" in route) for route in opened), opened
