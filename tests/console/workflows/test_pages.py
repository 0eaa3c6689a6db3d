import json

import pytest
from django.contrib.auth.models import Permission
from django.core.files.uploadedfile import SimpleUploadedFile
from django.urls import reverse

from agents.models import Team
from routing.models import Assignment, Draft, Workflow
from routing.workflows import versions
from tests.helpers import AGE, routing_steps
from tests.routing.workflows.generated import generated

pytestmark = pytest.mark.django_db

SIMPLE = {"steps": routing_steps()}
NEWEST_FIRST = {"steps": routing_steps(scorers=[{"scorer": "add", "ms": 1}])}


def url(page, name=None):
    return reverse(f"admin:routing_workflow_{page}", args=[Workflow.objects.get(name=name).pk] if name else [])


def call(client, page, definition=SIMPLE, name="default", **body):
    return client.post(url(page, name), {"definition": definition, **body}, "application/json")


def upload(client, content, file_name="night.json", **fields):
    return client.post(url("import"), {"file": SimpleUploadedFile(file_name, content), **fields})


def live(name="default"):
    return versions.find_workflow(name).published


@pytest.fixture
def log_in(client, django_user_model):
    def log_in(*codenames):
        user = django_user_model.objects.create_user("someone", is_staff=True)
        user.user_permissions.set(Permission.objects.filter(codename__in=codenames))
        client.force_login(user)
        return client

    return log_in


def test_a_new_routing_workflow_is_a_draft_copy_of_the_default(admin_client):
    response = admin_client.post(url("add"), {"name": "night", "trigger": "agent_requests_ticket"}, follow=True)
    assert json.loads(response.context["setup"]["source"]) == live().definition
    assert live("night") is None


@pytest.mark.parametrize(("name", "message"), [("default", "exists already"), ("night shift", "Use only letters")])
def test_a_bad_name_is_refused(admin_client, name, message):
    assert message in admin_client.post(url("add"), {"name": name, "trigger": "ticket_created"}).text
    assert not Draft.objects.exists()


def test_a_workflow_is_switched_off_and_on_but_not_from_under_a_team(admin_client):
    versions.publish("night", SIMPLE, actor="tests")
    team = Team.objects.create(name="Owls", key="owls", workflow="night")
    assert "These teams use this workflow: Owls" in admin_client.post(url("switch_off", "night"), follow=True).text
    team.delete()
    assert "Switch on" in admin_client.post(url("switch_off", "night"), follow=True).text
    assert live("night") is None
    admin_client.post(url("rollback", "night"), {"version": 1, "based_on": 1})
    assert live("night").definition == SIMPLE


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_an_exported_file_imports_as_the_same_draft(admin_client, encoding):
    source = versions.publish("default", generated(1), actor="tests").version.source
    exported = admin_client.get(url("export", "default"))
    assert exported["Content-Disposition"] == 'attachment; filename="default.json"'
    upload(admin_client, exported.text.encode(encoding))
    assert (versions.find_draft("night").source, live("night")) == (source, None)


@pytest.mark.parametrize(
    ("content", "file_name", "message"),
    [
        (b"{,}", "a.json", "This is not JSON"),
        (b"\xff\xfe\xfd", "a.json", "This is not JSON"),
        (b"[" * 100_000, "a.json", "This is not JSON"),
        (b"[1]", "a.json", "no list of steps"),
        (b'{"steps": [NaN]}', "a.json", "not a number"),
        (b'{"steps": ["\\ud800"]}', "a.json", "surrogate"),
        (b" " * 5_000_000, "a.json", "Too large"),
        (b'{"steps": []}', "a (1).json", "Use only letters"),
        (b'{"trigger": "ticket_created", "steps": []}', "default.json", "is a routing workflow"),
    ],
    ids=range(9),
)
def test_a_bad_file_imports_nothing(admin_client, content, file_name, message):
    assert message in upload(admin_client, content, file_name).text
    assert not Draft.objects.exists()


def test_nobody_overwrites_a_draft_that_they_have_not_seen(admin_client):
    versions.save_draft("default", NEWEST_FIRST, actor="user:mira")
    assert "has a draft already" in upload(admin_client, b'{"steps": []}', name="default").text
    assert call(admin_client, "draft").json() == {"taken": {"author": "mira", "revision": 1}}
    assert "has changed since" in admin_client.post(url("discard", "default"), {"revision": 7}, follow=True).text
    assert call(admin_client, "publish", based_on=1).json() == {"version": 2}
    assert Draft.objects.get().definition == NEWEST_FIRST


def test_both_views_open_the_live_version_unless_asked_for_the_draft(admin_client):
    draft = versions.save_draft("default", SIMPLE, actor="user:mira")
    for view in ("change", "editor"):
        response = admin_client.get(url(view, "default"))
        assert response.context["setup"]["source"] == live().source
        assert "mira saved a draft" in response.text
        assert admin_client.get(f"{url(view, 'default')}?draft").context["setup"]["source"] == draft.source


def test_a_stale_publish_or_rollback_is_refused(admin_client):
    theirs = versions.publish("default", NEWEST_FIRST, actor="user:mira").version
    assert call(admin_client, "publish", based_on=1).status_code == 409
    response = admin_client.post(url("rollback", "default"), {"version": 1, "based_on": 1}, follow=True)
    assert "has since published version 2" in response.text
    assert live() == theirs


@pytest.mark.parametrize("page", ["review", "changes", "preview", "publish", "draft"])
@pytest.mark.parametrize(
    "body", ["", "[]", '{"definition": 1}', '{"definition": {"a": "\\u0000"}}', "[" * 100_000], ids=range(5)
)
def test_a_bad_call_is_refused(admin_client, page, body):
    response = admin_client.post(url(page, "default"), body, "application/json")
    assert response.status_code == 400
    assert response.json()["faults"]


@pytest.mark.parametrize("page", ["history", "export"])
@pytest.mark.parametrize("version", ["9", "x", "-1", "9" * 30])
def test_a_version_that_does_not_exist_is_not_found(admin_client, page, version):
    assert admin_client.get(url(page, "default"), {"version": version}).status_code == 404


def test_the_preview_compares_the_draft_with_the_live_version_and_assigns_nothing(admin_client, api):
    api.agent("asha")
    api.ticket("young", age=60, subject="Hello")
    api.ticket("old", age=600)
    api.publish(scorers=[AGE])
    groups = [{"name": "fresh", "when": {"not": {"all": []}}}, {"name": "waited", "min_wait_seconds": 300}]
    answer = call(admin_client, "preview", {"steps": routing_steps(groups)}, agent="asha").json()
    assert [(each["id"], each["group"]) for each in answer["draft"]["tickets"]] == [("old", "waited")]
    assert [(each["id"], each["subject"]) for each in answer["live"]["tickets"]] == [("old", ""), ("young", "Hello")]
    assert "Fix the faults" in call(admin_client, "preview", {"steps": []}, agent="asha").json()["draft"]["refusal"]
    assert not Assignment.objects.exists()


def test_an_exact_id_is_found_first_among_many(admin_client, api):
    for number in range(12):
        api.agent(f"1{number}", name=f"A{number}")
    api.agent("1", name="Zed")
    found = admin_client.get(url("agents"), {"q": "1"}).json()["agents"]
    assert (found[0], len(found)) == ({"id": "1", "name": "Zed"}, 8)


def test_a_reader_changes_nothing(log_in, api):
    api.agent("asha")
    versions.save_draft("default", SIMPLE, actor="tests")
    client = log_in("view_workflow", "view_agent", "view_ticket")
    for page in ("change", "editor", "history", "export"):
        assert client.get(url(page, "default")).status_code == 200
    for page in ("publish", "draft", "rollback", "switch_off", "discard"):
        assert call(client, page, based_on=1).status_code == 403
    for page in ("add", "import"):
        assert client.post(url(page), {"name": "x", "trigger": "ticket_created"}).status_code == 403
    assert call(client, "preview", SIMPLE, agent="asha").status_code == 200
    assert call(client, "preview", NEWEST_FIRST, agent="asha").status_code == 400


def test_other_staff_read_nothing(log_in):
    client = log_in("view_agent", "view_ticket")
    addresses = [url("changelist"), url("agents")]
    addresses += [url(page, "default") for page in ("change", "editor", "history", "export", "changes", "preview")]
    assert {client.get(address).status_code for address in addresses} == {403}


def test_the_preview_needs_the_right_to_see_agents_and_tickets(log_in):
    client = log_in("change_workflow")
    assert 'id="preview"' not in client.get(url("editor", "default")).text
    assert (client.get(url("agents")).status_code, call(client, "preview", agent="a").status_code) == (403, 403)


@pytest.mark.parametrize(("page", "name"), [("changelist", None), ("editor", "default"), ("history", "default")])
def test_queries_do_not_grow_with_the_data(admin_client, api, django_assert_max_num_queries, page, name):
    for number in range(15):
        api.agent(f"a{number}", {"language": [f"l{number}"]}, teams=[f"t{number}"])
        api.publish()
        api.publish(name=f"w{number}")
    address = url(page, name)
    with django_assert_max_num_queries(14):
        admin_client.get(address)


def test_a_draft_links_to_its_simulation(admin_client):
    link = f"{reverse('admin:simulation_simulation_add')}?workflow=night"
    versions.publish("night", SIMPLE, actor="tests")
    assert link not in admin_client.get(url("changelist")).text
    versions.save_draft("night", NEWEST_FIRST, actor="tests")
    assert link in admin_client.get(url("changelist")).text
    assert admin_client.get(link).context["adminform"].form["workflow"].value() == "night"
