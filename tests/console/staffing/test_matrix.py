import json

import pytest
from django.db import transaction
from hypothesis import given, settings
from hypothesis import strategies as st

from agents.inputs import AgentInput, TeamInput
from agents.models import SkillSet
from agents.state import active_states
from console.admin.staffing.coverage import read_index
from routing.seats import read_seats
from routing.staffing import save_agent, save_team
from tests.console.staffing.forms import messages, url
from tickets.models import Attribute
from tickets.revisions import advance
from tickets.vocabulary import record_values


def matrix(client, **query):
    return client.get(url("skills_matrix", **query)).context


def set_ids(**owner):
    return list(SkillSet.objects.filter(**owner).values_list("pk", flat=True))


def cell(skill_set, value, held=True, level=None):
    return {"skill_set": skill_set, "value": value, "held": held, "level": level}


def edit(client, attribute="language", **agents):
    data = {"attribute": attribute, "edits": json.dumps({"agents": agents})}
    return messages(client.post(url("skills_matrix"), data, follow=True))


def test_demand_is_marked_by_who_covers_the_whole_ticket(admin_client, api):
    api.agent("a", {"language": ["en", "hi"], "country": ["IN"]}, {"language": ["hi"], "country": ["*"]})
    api.ok("PUT", "/teams/Day", {"skills": [{"language": ["en", "de"], "country": ["IN"]}]})
    api.ok("PUT", "/agents/b", {"teams": ["Day"], "status": "offline"})
    api.agent("gone", active=False, teams=["Day"])
    for number, (language, country) in enumerate([["en", "IN"], ["hi", "IN"], ["de", "DE"], *[("fr", "IN")] * 2]):
        api.ticket(f"t{number}", language=language, country=country)
    columns = [(c.label, c.agents, c.waiting.waiting, c.tone) for c in matrix(admin_client)["columns"][1:]]
    assert columns == [("fr", 0, 2, "bad"), ("de", 1, 1, "bad"), ("hi", 1, 1, "warn"), ("en", 2, 1, "")]
    # India is not why the French tickets wait. Germany is held, but never together with German.
    assert [(c.label, c.tone) for c in matrix(admin_client, attribute="country")["columns"][1:]] == [
        ("DE", "bad"),
        ("IN", ""),
    ]


def test_coverage_follows_every_kind_of_change(admin_client, api):
    api.ticket("t", language="fr")

    def tone():
        return matrix(admin_client)["columns"][1].tone

    assert tone() == "bad"
    api.agent("a")
    assert tone() == "warn"
    api.ok("PUT", "/agents/b", {"teams": ["Day"]})
    assert tone() == "warn"
    api.ok("PUT", "/teams/Day", {"skills": [{"language": ["fr"]}]})
    assert tone() == ""
    api.ok("PATCH", "/agents/a", {"active": False})
    assert tone() == "warn"


def test_a_linked_value_comes_first_and_the_rest_is_paged_and_filtered(admin_client, api):
    record_values(("country", f"C{number:02}") for number in range(30))
    api.ok("PUT", "/attributes/country", {"aliases": {"last": "C29"}})
    for number in range(27):
        api.agent(f"a{number:02}", teams=["Odd"] * (number % 2))

    def shown(**query):
        context = matrix(admin_client, attribute="country", **query)
        return [column.label for column in context["columns"][1:3]], [str(agent) for agent, _ in context["rows"][:2]]

    assert shown(value="LAST", page=2) == (["C29", "C00"], ["a25", "a26"])
    assert shown(value="unseen", team="odd") == (["unseen", "C00"], ["a01", "a03"])
    assert shown(columns=2, q="A1") == (["C08", "C09"], ["a10", "a11"])
    assert shown(find="c2", page="x", team="nope") == (["C20", "C21"], [])


def test_agents_who_best_fit_a_linked_values_stranded_tickets_come_first(admin_client, api):
    api.agent("a", {"language": ["en"], "country": ["BR"]})
    api.agent("b", {"language": ["en"], "country": ["IN"]})
    api.ok("PUT", "/teams/West", {"skills": [{"language": ["en"], "country": ["US"]}]})
    api.ok("PUT", "/teams/Empty", {"skills": [{"country": ["US"], "type": ["unheld"]}]})
    api.ok("PUT", "/agents/c", {"teams": ["West"]})
    api.ticket("india", language="fr", country="IN")
    for number in range(2):
        api.ticket(f"us{number}", language="fr", country="US", type="unheld")

    def order(**query):
        return "".join(str(agent) for agent, _ in matrix(admin_client, attribute="language", **query)["rows"])

    assert (order(value="FR"), order(value="en"), order()) == ("cba", "abc", "abc")


def test_a_cell_changes_one_value_of_one_skill_set(admin_client, api):
    api.ok("PUT", "/attributes/language", {"aliases": {"pt-BR": "pt"}})
    api.agent("a", {"language": ["hi"], "country": ["IN"]}, {"language": ["en", "pt-BR"], "country": ["US"]})
    api.ok("PUT", "/agents/new", {})
    first, second = set_ids()
    said = edit(admin_client, a=[cell(first, "fr", level=4), cell(second, "pt", held=False)], new=[cell(None, "*")])
    assert "2 agents" in said
    assert api.read("/agents/a")["skills"] == [
        {"language": ["hi", {"value": "fr", "level": 4}], "country": ["IN"]},
        {"language": ["en"], "country": ["US"]},
    ]
    assert api.read("/agents/new")["skills"] == [{"language": ["*"]}]


@pytest.mark.parametrize(("attribute", "copied"), [("language", ["zz"]), ("segment", ["vip", "zz"])])
def test_ticking_a_teams_row_gives_that_agent_a_copy(admin_client, api, attribute, copied):
    team_set = {"language": ["en"], "segment": ["vip"]}
    api.ok("PUT", "/teams/Day", {"skills": [team_set]})
    api.ok("PUT", "/agents/a", {"teams": ["Day"]})
    before = list(SkillSet.objects.values())
    edit(admin_client, attribute, a=[cell(before[0]["id"], "zz")])
    assert api.read("/agents/a")["skills"] == [team_set | {attribute: copied}]
    assert list(SkillSet.objects.filter(agent=None).values()) == before


def test_an_agent_who_changed_meanwhile_is_left_alone(admin_client, api):
    api.agent("a", {"language": ["hi"]})
    api.agent("b", {"language": ["hi"]})
    of_a, of_b = set_ids()
    api.agent("a", {"language": ["de"]})
    api.agent("c", {"language": ["de"]})
    said = edit(admin_client, a=[cell(of_a, "fr")], c=[cell(None, "fr")], b=[cell(of_b, "fr")], x=[cell(None, "fr")])
    assert said.count("Someone else changed their skills") == 2
    assert "x was not changed" in said
    assert [agent["skills"][0]["language"] for agent in api.read("/agents")["results"]] == [
        ["de"],
        ["hi", "fr"],
        ["de"],
    ]


def test_bad_edits_are_refused(admin_client, api):
    api.ok("PUT", "/agents/a", {})
    assert "no attribute 'colour'" in edit(admin_client, "colour", a=[cell(None, "red")])
    assert "less than or equal to 5" in edit(admin_client, a=[cell(None, "fr", level=9)])
    assert "Invalid JSON" in messages(admin_client.post(url("skills_matrix"), {"edits": "{"}, follow=True))
    assert not SkillSet.objects.exists()


def test_with_no_matched_attribute_the_page_says_so(admin_client):
    Attribute.objects.update(matched=False)
    advance("attributes")
    assert "No attribute is matched" in admin_client.get(url("skills_matrix")).text


NAMES = st.sampled_from(["language", "segment", "channel"])
SKILL_SETS = st.lists(st.dictionaries(NAMES, st.lists(st.sampled_from("aAb*"), max_size=2)), max_size=2)


@pytest.mark.django_db
@settings(max_examples=30)
@given(team=SKILL_SETS, agents=st.lists(st.tuples(SKILL_SETS, st.booleans(), st.booleans()), max_size=4))
def test_coverage_agrees_with_routing(team, agents):
    with transaction.atomic():
        save_team("team", TeamInput(skills=team), "tests")
        for number, (skills, member, active) in enumerate(agents):
            save_agent(str(number), AgentInput(skills=skills, teams=["team"] * member, active=active), "tests")
        seats, catalog = read_seats(active_states())
        index = read_index(catalog.vocabulary)
        for labels in ({"language": "a"}, {"segment": "ab"}, {"language": "b", "segment": "a", "channel": "b"}):
            ticket = catalog.vocabulary.keys(labels)
            demanded = [(name, key) for name in labels for key in labels[name] if name != "channel"]
            assert index.covering(demanded) == min(sum(seat.profile.covers(ticket) for seat in seats), 2)
        transaction.set_rollback(True)
