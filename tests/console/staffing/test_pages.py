"""What holds for every staffing page."""

from django.contrib.auth.models import Group, User
from django.db import connection
from django.test.utils import CaptureQueriesContext

from agents.models import Agent, Team
from api.models import Token
from tests.console.staffing.forms import OpenForm, act, url
from tickets.models import Attribute

MARKUP = "\"'><img src=x>"


def grow(api, numbers, text=""):
    """Each round adds one of everything, and gives the first agent, team and attribute more to show."""
    for number in numbers:
        names = [f"{text}{each}" for each in range(number + 1)]
        name, skills = names[-1], [{"language": names, "country": names} for _ in names]
        api.ok("PUT", f"/attributes/extra{number}", {})
        aliases, targets = {f"{each}+": each for each in names}, dict.fromkeys(names, 60)
        api.ok("PUT", "/attributes/language", {"aliases": aliases, "response_seconds": targets})
        for each in (names[0], name):
            api.ok("PUT", f"/teams/{each}", {"skills": skills})
            api.agent(each, *skills, name=each, teams=names, data=targets, limits={"channel": targets})
        api.ticket(name, language=name)
        user = User.objects.create_user(name, first_name=name, is_staff=True)
        user.groups.add(Group.objects.create(name=name))
        Agent.objects.filter(external_id=name).update(user=user)
        Token(name=name, role="agent", agent=Agent.objects.get(external_id=name)).issue("tests")


def pages():
    for model in (Agent, Team, Attribute, User, Group, Token):
        name = f"{model._meta.app_label}_{model._meta.model_name}"
        yield from (url(f"{name}_changelist"), url(f"{name}_changelist", q="x"), url(f"{name}_add"))
        if model is not Token:
            yield url(f"{name}_change", model.objects.order_by("pk")[0].pk)
    yield url("agents_team_delete", Team.objects.earliest("pk").pk)
    yield url("tickets_attribute_delete", Attribute.objects.earliest("pk").pk)
    yield url("skills_matrix")
    yield url("skills_matrix", value=MARKUP, q=MARKUP, find=MARKUP, team=MARKUP, attribute=MARKUP)


def test_query_counts_do_not_grow_with_the_data(admin_client, api):
    def counts():
        for path in pages():
            admin_client.get(path)  # Fills the caches that are kept by revision.
            with CaptureQueriesContext(connection) as queries:
                assert admin_client.get(path).status_code == 200, path
            yield path, len(queries)

    grow(api, range(1), "x")
    few = dict(counts())
    grow(api, range(1, 6), "x")
    assert dict(counts()) == few
    assert max(few.values()) <= 16


def test_markup_shows_as_text(admin_client, api):
    grow(api, range(2), MARKUP)
    responses = [admin_client.get(path) for path in pages()]
    responses += [act(admin_client, action, f"{MARKUP}0") for action in ("deactivate", "join_team", "create_logins")]
    api.agent("plain", name=MARKUP)
    responses.append(act(admin_client, "create_logins", "plain"))
    responses.append(OpenForm(admin_client, url("api_token_add")).send(name=MARKUP))
    responses.append(OpenForm(admin_client, url("agents_agent_add")).send(teams=[{"team": f"{MARKUP}?"}]))
    assert [response.request["PATH_INFO"] for response in responses if "<img src=x" in response.text] == []
    assert sum("&lt;img src=x&gt;" in response.text for response in responses) > 20
