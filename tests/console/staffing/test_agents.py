import pytest

from agents.inputs import AgentInput
from agents.models import Agent, Team
from console.admin.staffing import agent_actions
from routing.staffing import create_agents, save_agent
from tests.console.staffing.forms import OpenForm, act, agent_url, messages, picked, url


def fact(key, value, kind="text"):
    return {"key": key, "kind": kind, "value": value}


def limit(value, most, attribute="channel"):
    return {"attribute": attribute, "value": value, "most": most}


def test_an_agent_added_by_picking_is_routed_to(admin_client, api):
    api.ok("PUT", "/teams/Night", {})
    api.ok("PUT", "/teams/Day", {})
    OpenForm(admin_client, url("agents_agent_add")).save(
        id="asha",
        name="Asha",
        capacity="3",
        skills=[{"language": [{"value": "hi", "level": 5}]} | picked(country=["*"]), {}, picked(language=["en"])],
        teams=[{"team": "Night"}, {"team": "day"}],
        limits=[limit("chat", "2"), limit("", "")],
        data=[
            fact("site", "007"),
            fact("years", "4", "number"),
            fact("rate", "1.5", "number"),
            fact("on", "No", "flag"),
        ],
    )
    agent = api.read("/agents/asha")
    assert agent["skills"] == [{"language": [{"value": "hi", "level": 5}], "country": ["*"]}, {"language": ["en"]}]
    assert (agent["teams"], agent["capacity"], agent["limits"]) == (["Night", "Day"], 3, {"channel": {"chat": 2}})
    assert agent["data"] == {"site": "007", "years": 4, "rate": 1.5, "on": False}
    api.ticket("t", language="hi", country="IN")
    assert api.drain("asha") == ["t"]
    assert api.events("type=agent.created")[0]["actor"] == "user:admin"


def test_an_agent_created_among_many_is_announced_like_any_other(api):
    sent = AgentInput(name="Asha", capacity=2, teams=["Day"], skills=[{"language": ["hi"]}], data={"site": "Pune"})
    save_agent("one", sent, "tests")
    create_agents({"many": sent}, "tests")
    one, many = (event["data"] for event in api.events("type=agent.created"))
    assert sorted(one.pop("changed")) == sorted(many.pop("changed"))
    assert one == many


def test_adding_never_overwrites_an_agent(admin_client, api):
    before = api.agent("asha", name="Asha")
    assert OpenForm(admin_client, url("agents_agent_add")).errors(id="asha") == {"id": "Another agent has this id."}
    assert api.read("/agents/asha") == before


def test_saving_keeps_what_changed_meanwhile(admin_client, api):
    nested = {"shifts": [{"from": 9}], "big": 2**70, "none": None}
    api.agent("asha", data={"site": "Pune", "gone": "x", **nested}, limits={"channel": {"chat": 2, "email": 5}})
    form = OpenForm(admin_client, agent_url("asha"))
    meanwhile = {"status": "away", "push": True, "capacity": 9, "teams": ["Night"], "skills": [{"language": ["fr"]}]}
    data = {"site": "Pune", "gone": "x", "new": [1], **nested}
    api.ok("PATCH", "/agents/asha", meanwhile | {"data": data, "limits": {"channel": {"chat": 2, "email": 7}}})

    facts = [row for row in form.rows("data") if row["key"] not in ("site", "gone")] + [fact("site", "Delhi")]
    form.save(name="Asha R", data=facts, limits=[limit("chat", "1"), limit("email", "5")])

    agent = api.read("/agents/asha")
    assert {name: agent[name] for name in meanwhile} == meanwhile
    assert agent["name"] == "Asha R"
    assert agent["data"] == {"site": "Delhi", "new": [1], **nested}
    assert agent["limits"] == {"channel": {"chat": 1, "email": 7}}


def test_saving_an_untouched_form_changes_nothing(admin_client, api):
    skills = {"language": [{"value": "hi", "level": 2}, "*"], "channel": ["chat"]}
    api.agent("asha", skills, {}, name=" Asha ", push=True, teams=["b", "a"], data={"": 1, "x": 1.0, "y": "a\nb"})
    before = Agent.objects.values().get(), api.read("/agents/asha")
    OpenForm(admin_client, agent_url("asha")).save()
    assert (Agent.objects.values().get(), api.read("/agents/asha")) == before


@pytest.mark.parametrize(
    ("field", "theirs", "mine"),
    [("skills", [{"language": ["fr"]}], [picked(language=["de"])]), ("teams", ["b"], [{"team": "b"}, {"team": "a"}])],
)
def test_two_edits_of_one_list_are_refused(admin_client, api, field, theirs, mine):
    api.agent("asha", teams=["a"])
    form = OpenForm(admin_client, agent_url("asha"))
    after = api.ok("PATCH", "/agents/asha", {field: theirs})
    assert "Someone else changed" in form.errors(name="New", **{field: mine})[field]
    assert api.read("/agents/asha") == after


@pytest.mark.parametrize(
    ("field", "value", "message"),
    [
        ("id", "a/b", "cannot contain '/'"),
        ("name", "a\x00", "Null characters"),
        ("capacity", "9" * 30, "less than or equal"),
        ("skills", "{", "could not be read"),
        ("skills", "[" * 5_000, "could not be read"),
        ("skills", [picked(colour=["red"])], "Unknown attribute"),
        ("skills", [picked(language=["x" * 201])], "at most 200"),
        ("skills", [{"language": [{"value": "hi", "level": 6}]}], "less than or equal to 5"),
        ("teams", [{"team": "Nope"}], "no team “Nope”"),
        ("teams", [{"team": "a\x00"}], "NUL"),
        ("limits", [limit("chat", "two")], "whole number"),
        ("limits", [limit("chat", "-1")], "greater than or equal to 0"),
        ("limits", [limit("chat", "1"), limit("CHAT", "2")], "Row 2 repeats row 1"),
        ("limits", [limit("", "1")], "under “Value”"),
        ("data", [fact("years", "many", "number")], "must be a number"),
        ("data", [fact("years", "nan", "number")], "must be a number"),
        ("data", [fact("on", "maybe", "flag")], "yes or no"),
    ],
)
def test_bad_input_is_named_and_saves_nothing(admin_client, field, value, message):
    assert message in OpenForm(admin_client, url("agents_agent_add")).errors(**{"id": "asha", field: value})[field]
    assert not Agent.objects.exists()


def test_agents_are_deactivated_and_never_deleted(admin_client, api):
    api.agent("asha")
    api.ticket("t")
    api.next("asha")
    assert admin_client.post(agent_url("asha").replace("change", "delete"), {"post": "yes"}).status_code == 403
    assert "puts 1 ticket back in the queue" in act(admin_client, "deactivate", "asha").text
    assert api.holder("t") == ("assigned", "asha")

    act(admin_client, "deactivate", "asha", confirmed="")
    assert api.holder("t") == ("queued", None)
    form = OpenForm(admin_client, agent_url("asha"))
    assert "deactivated" in form.errors(status="available")["status"]
    form.save(name="Asha")
    assert not api.read("/agents/asha")["active"]

    act(admin_client, "reactivate", "asha")
    assert api.read("/agents/asha")["active"]


def test_bulk_status_and_teams(admin_client, api):
    api.agent("a", teams=["Day"])
    api.agent("b")
    api.agent("c")
    api.ok("PUT", "/teams/Night", {})
    night = Team.objects.get(name="Night").pk
    assert "Changed 2 agents" in messages(act(admin_client, "join_team", "a", "b", team=night, confirmed=""))
    act(admin_client, "leave_team", "b", team=night, confirmed="")
    act(admin_client, "set_status", "a", "c", status="away", confirmed="")
    agents = [(agent["teams"], agent["status"]) for agent in api.read("/agents")["results"]]
    assert agents == [(["Day", "Night"], "away"), ([], "available"), ([], "away")]


def test_too_large_a_selection_changes_nobody(admin_client, api, monkeypatch):
    monkeypatch.setattr(agent_actions, "MOST_AT_ONCE", 1)
    api.agent("a")
    api.agent("b")
    assert "at most 1 agents" in messages(act(admin_client, "set_status", "a", "b", status="away", confirmed=""))
    assert not Agent.objects.filter(status="away").exists()


def test_desk_logins_are_made_for_those_who_may_have_one(admin_client, admin_user, api, client):
    api.agent("asha")
    api.agent("gone", active=False)
    api.agent("boss")
    Agent.objects.filter(external_id="boss").update(user=admin_user)
    response = act(admin_client, "create_logins", "asha", "gone", "boss")
    [(agent, link)] = response.context["links"]
    assert agent.external_id == "asha"
    assert link in response.text
    assert "no-store" in response["Cache-Control"]
    assert "gone is deactivated" in response.text
    assert "boss has a staff login" in response.text
    assert client.get(link)["Location"].endswith("/set-password/")


@pytest.mark.parametrize(
    ("query", "found"),
    [
        ({"q": "ASH"}, ["a1"]),
        ({"status__exact": "away"}, ["b2"]),
        ({"lacks": "skills"}, ["c3"]),
        ({"lacks": "team"}, ["a1", "c3"]),
    ],
)
def test_the_list_is_searched_and_filtered(admin_client, api, query, found):
    api.ok("PUT", "/teams/Day", {"skills": [{"language": ["en"]}]})
    api.agent("a1", name="Asha")
    api.ok("PUT", "/agents/b2", {"status": "away", "teams": ["Day"]})
    api.ok("PUT", "/agents/c3", {})
    listed = admin_client.get(url("agents_agent_changelist", **query)).context["cl"].result_list
    assert sorted(agent.external_id for agent in listed) == found
