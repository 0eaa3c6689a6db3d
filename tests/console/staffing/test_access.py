import pytest
from django.contrib.auth.models import Group, Permission, User
from django.core.management import call_command

from agents.models import Agent, Team
from console.admin.navigation import sidebar
from console.permissions import GROUPS, install_groups
from tests.console.staffing.forms import OpenForm, act, agent_url, url
from tickets.models import Attribute


@pytest.fixture
def member(client, db):
    install_groups()

    def log_in(*groups):
        user = User.objects.create_user("someone", is_staff=True)
        user.groups.set(Group.objects.filter(name__in=groups))
        client.force_login(user)
        return user

    return log_in


def test_migrate_makes_the_groups(db):
    Group.objects.all().delete()
    call_command("migrate", plan=True, verbosity=0)
    assert not Group.objects.exists()
    call_command("migrate", verbosity=0)
    assert set(Group.objects.exclude(permissions=None).values_list("name", flat=True)) == set(GROUPS)


def test_every_model_is_either_the_leads_or_withheld_on_purpose(member):
    member("Operations lead")
    withheld = Permission.objects.exclude(group__name="Operations lead")
    assert set(withheld.values_list("content_type__app_label", flat=True)) - {"webhooks"} == {
        *("admin", "auth", "contenttypes", "sessions", "axes", "api")
    }
    assert not Permission.objects.filter(group__isnull=False, content_type__model="endpoint").exists()


@pytest.mark.parametrize(("group", "writes"), [("Supervisor", {"tickets.change_ticket"}), ("Viewer", set())])
def test_what_the_lesser_groups_may_change(member, group, writes):
    held = member(group).get_all_permissions()
    assert {permission for permission in held if ".view_" not in permission} == writes
    assert {"routing.view_workflow", "tickets.view_ticket", "agents.view_agent"} <= held


@pytest.mark.parametrize("group", [*GROUPS, "none"])
def test_each_group_reads_and_writes_only_what_it_should(client, api, member, group):
    api.agent("asha", teams=["Day"])
    member(group)
    reads, writes = group != "none", group == "Operations lead"
    team, attribute = Team.objects.get().pk, Attribute.objects.first().pk
    forms = [agent_url("asha"), url("agents_team_change", team), url("tickets_attribute_change", attribute)]
    lists = [f"{model}_changelist" for model in ("agents_agent", "agents_team", "tickets_attribute")]
    for path in [*forms, *map(url, [*lists, "skills_matrix", "suggest_values", "suggest_teams", "suggest_agents"])]:
        assert client.get(path).status_code == (200 if reads else 403), path
    for path in [*forms, *map(url, ["skills_matrix", "agents_agent_add", "agents_team_add", "tickets_attribute_add"])]:
        assert (client.post(path).status_code != 403) == writes, path
    for name in ("api_token_changelist", "api_token_add", "auth_user_changelist", "auth_group_changelist"):
        assert client.get(url(name)).status_code == 403
    act(client, "create_logins", "asha")
    act(client, "deactivate", "asha", confirmed="")
    assert Agent.objects.filter(active=False, user__isnull=False).exists() == writes


@pytest.mark.parametrize("group", GROUPS)
def test_every_sidebar_link_opens(client, member, rf, group):
    request = rf.get(url("skills_matrix"))
    request.user = member(group)
    items = [item for section in sidebar(request) for item in section["items"]]
    assert [item["title"] for item in items if item["active"]] == ["Skills matrix"]
    for item in items:
        assert client.get(item["link"]).status_code == 200, item


def test_a_new_user_can_log_in_to_the_admin_with_their_group(admin_client, client):
    install_groups()
    password, viewer = "a long enough password", Group.objects.get(name="Viewer")
    form = OpenForm(admin_client, url("auth_user_add"))
    form.save(username="vi", password1=password, password2=password, groups=viewer.pk)
    client.post(url("login"), {"username": "vi", "password": password})
    assert client.get(url("agents_agent_changelist")).status_code == 200
    assert admin_client.post(url("auth_group_change", viewer.pk), {"name": "x"}).status_code == 403
