from api.models import Token
from tests.console.staffing.forms import OpenForm, url
from tests.helpers import Api


def test_a_secret_is_shown_once_and_works_until_revoked(admin_client):
    response = OpenForm(admin_client, url("api_token_add")).send(name="helpdesk")
    secret, token = response.context["token"].secret, Token.objects.get()
    assert secret in response.text
    assert "no-store" in response["Cache-Control"]
    assert token.role == "integration"
    assert Api(secret).get("/agents").status_code == 200

    for path in (url("api_token_changelist"), url("api_token_change", token.pk), url("api_token_history", token.pk)):
        text = admin_client.get(path, follow=True).text
        assert secret not in text
        assert token.digest not in text
    assert admin_client.get(url("api_token_changelist", digest__startswith=token.digest[0])).status_code == 400

    revoke = {"action": "revoke", "_selected_action": token.pk}
    assert "Revoke “helpdesk”?" in admin_client.post(url("api_token_changelist"), revoke).text
    assert Api(secret).get("/agents").status_code == 200
    admin_client.post(url("api_token_changelist"), revoke | {"confirmed": ""})
    assert Api(secret).get("/agents").status_code == 401


def test_an_agent_token_needs_an_active_agent(admin_client, api):
    api.agent("asha", name="Asha Rao")
    api.agent("gone", name="Gone Rao", active=False)
    assert admin_client.get(url("suggest_agents", q="rao")).json()["options"] == [{"value": "asha", "note": "Asha Rao"}]
    form = OpenForm(admin_client, url("api_token_add"))
    assert list(form.errors(name="tool", role="agent")) == ["agent"]
    assert list(form.errors(name="tool", role="agent", agent="gone")) == ["agent"]
    assert form.send(name="tool", role="admin", agent="asha").context["token"].agent is None
    assert form.send(name="tool", role="agent", agent="asha").context["token"].agent.external_id == "asha"

    api.ok("PATCH", "/agents/asha", {"active": False})
    assert "Ended by deactivation" in admin_client.get(url("api_token_changelist")).text
