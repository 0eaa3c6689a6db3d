from io import StringIO

import pytest
from django.core.management import CommandError, call_command
from django.db import DataError

from api.models import Token
from tests.helpers import Api, routing_steps


def create_token(*arguments):
    call_command("create_token", *arguments, stdout=(output := StringIO()))
    return output.getvalue()


def test_a_token_is_printed_alone_stored_hashed_and_revocable(db):
    (secret,) = create_token("helpdesk", "--role", "integration").split()
    assert secret[8:] not in str(Token.objects.values().get())
    assert Api(secret).get("/tickets").status_code == 200
    Token.objects.get().revoke("tests")
    assert Api(secret).get("/tickets").status_code == 401


@pytest.mark.django_db(transaction=True)
def test_no_token_is_made_or_revoked_without_its_event(api):
    unwritable = "\x00"
    with pytest.raises(DataError):
        Token(name="unseen", role="admin").issue(unwritable)
    with pytest.raises(DataError):
        Token.objects.get(name="tests").revoke(unwritable)
    assert list(Token.objects.values_list("name", "revoked_at")) == [("tests", None)]


@pytest.mark.parametrize("arguments", ["--role agent", "--role agent --agent nobody", "--role admin --agent a"])
def test_role_and_agent_must_agree(api, arguments):
    api.agent("a")
    with pytest.raises(CommandError, match="agent"):
        create_token("x", *arguments.split())


def test_an_integration_acts_for_agents_but_leaves_workflows_alone(api):
    helpdesk = api.as_role("integration")
    helpdesk.agent("a")
    helpdesk.ticket("t")
    assert helpdesk.drain("a") == ["t"]
    assert helpdesk.put("/workflows/default", {"steps": routing_steps()}).status_code == 403
    assert helpdesk.put("/teams/x", {"workflow": "default"}).status_code == 403
    assert {event["type"].partition(".")[0] for event in helpdesk.events()} == {"agent", "ticket", "assignment"}


def test_an_agent_reaches_only_their_own_status_and_work(api):
    for name in "ab":
        api.agent(name)
        api.ticket(name)
    own, theirs = api.as_role("agent", "a"), api.next("b")["id"]
    assert own.drain("a") == ["b"]
    assert own.ok("PATCH", "/agents/a", {"status": "away"})["status"] == "away"
    assert {assignment["agent"] for assignment in own.read("/assignments")["results"]} == {"a"}
    for method, path, body in [
        ("PATCH", "/agents/a", {"capacity": 9}),
        ("PATCH", "/agents/a", {"skills": []}),
        ("PUT", "/agents/a", {}),
        ("PATCH", "/agents/b", {"status": "away"}),
        ("POST", "/agents/b/next", None),
        ("POST", "/agents/nobody/next", None),
        ("GET", "/tickets/a", None),
    ]:
        assert own.send(method, path, body).status_code == 403
    for action in ("complete", "release", "accept", "decline"):
        assert own.post(f"/assignments/{theirs}/{action}").status_code == 404
    assert {own.get(f"/assignments/{theirs}{part}").status_code for part in ("", "/explanation")} == {404}
    assert api.holder("a") == ("assigned", "b")


def test_the_schema_and_its_page_need_no_token_and_no_other_host(client):
    assert "/api/v1/agents/{agent_id}/next" in client.get("/api/v1/schema").json()["paths"]
    page = client.get("/api/v1/docs").content.decode()
    assert "swagger-ui-bundle.js" in page
    assert "//" not in page.replace("http://testserver", "")


def test_an_agent_stops_seeing_a_ticket_that_has_left_them(api):
    api.agent("a")
    api.agent("b")
    api.ticket("t", subject="private", data={"note": "private"})
    own = api.as_role("agent", "a")
    assignment = own.next("a")
    assert assignment["ticket"]["subject"] == "private"
    api.ok("POST", "/tickets/t/assign", {"agent": "b"})
    assert "private" not in own.get(f"/assignments/{assignment['id']}").text + own.get("/assignments").text
    assert "private" in api.get(f"/assignments/{assignment['id']}").text
