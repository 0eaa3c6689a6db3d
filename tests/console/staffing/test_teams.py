from agents.models import Team
from tests.console.staffing.forms import OpenForm, picked, url


def open_team(client, name):
    return OpenForm(client, url("agents_team_change", Team.objects.get(name=name).pk))


def test_a_team_gives_its_members_skills_and_a_workflow(admin_client, api):
    api.publish(name="night")
    form = OpenForm(admin_client, url("agents_team_add"))
    form.save(name="Night", workflow="night", skills=[picked(language=["fr"])])
    api.ok("PUT", "/agents/asha", {"teams": ["night"]})
    api.ticket("t", language="fr")
    assert api.next("asha")["workflow"] == "night"

    assert form.errors(name="NIGHT") == {"name": "Another team has this name."}
    assert "valid choice" in form.errors(name="Day", workflow="nope")["workflow"]
    assert Team.objects.get().workflow == "night"
    open_team(admin_client, "Night").save(workflow="")
    assert Team.objects.get().workflow == ""


def test_renaming_keeps_what_changed_meanwhile(admin_client, api):
    api.ok("PUT", "/teams/Night", {})
    api.ok("PUT", "/teams/Day", {})
    form = open_team(admin_client, "Night")
    api.ok("PUT", "/teams/Night", {"workflow": "default", "skills": [{"language": ["fr"]}]})
    assert form.errors(name="day") == {"name": "Another team has this name."}
    assert "Someone else changed" in form.errors(skills=[picked(language=["de"])])["skills"]
    form.save(name="Late")
    team = Team.objects.get(name="Late")
    assert (team.workflow, team.skill_sets.get().skills) == ("default", {"language": {"fr": None}})


def test_deleting_a_team_governs_the_next_request(admin_client, api):
    api.ok("PUT", "/teams/Night", {"skills": [{"language": ["fr"]}]})
    api.ok("PUT", "/agents/asha", {"teams": ["Night"]})
    api.ticket("first", language="fr")
    assert api.drain("asha") == ["first"]
    api.ticket("second", language="fr")
    path = url("agents_team_delete", Team.objects.get().pk)
    assert "stop applying to 1 member." in admin_client.get(path).text
    admin_client.post(path, {"post": "yes"})
    assert api.drain("asha") == []
