import pytest

from tests.console.tickets.pages import TICKETS, text_of, url_of
from tests.helpers import when
from tickets import limits
from tickets.models import Ticket

ESCALATE = {
    "trigger": "ticket_created",
    "steps": [
        {
            "step": "if",
            "when": when("ticket.subject", "contains", "crash"),
            "then": [{"step": "set", "attributes": {"priority": "urgent"}}],
        }
    ],
}


def test_adding_runs_ticket_workflows_and_takes_new_values(admin_client, api):
    api.ok("PUT", "/workflows/escalate", ESCALATE)
    sent = {"id": "t", "subject": "A crash", "attributes.language": "sw", "attributes.segment": ["a", "b"]}
    response = admin_client.post(f"{TICKETS}add/", sent)
    assert response.url == url_of("t")
    assert api.read("/tickets/t")["attributes"] == {"language": "sw", "segment": ["a", "b"], "priority": "urgent"}
    assert api.events("type=ticket.created")[0]["actor"] == "user:admin"


@pytest.mark.parametrize(
    ("sent", "field", "message"),
    [
        ({"id": "taken"}, "id", "already a ticket"),
        ({"id": "taken", "subject": "other"}, "id", "other content"),
        ({"id": "a/b"}, "id", "cannot contain '/'"),
        ({"id": "t", "attributes.language": "x" * 201}, "attributes.language", "200 characters"),
        ({"id": "t", "due_at": "9999-01-01T00:00"}, "due_at", "100 years"),
    ],
)
def test_a_refusal_lands_on_its_field(admin_client, api, sent, field, message):
    api.ok("POST", "/tickets", {"id": "taken"})
    assert message in admin_client.post(f"{TICKETS}add/", sent).context["form"].errors[field][0]
    assert Ticket.objects.count() == 1


def test_editing_keeps_what_changed_meanwhile(admin_client, api):
    before = api.ticket("t", due_in=600, subject="Old", language="hi", country="IN", type="fare")
    form = admin_client.get(url_of("t", "edit")).context["form"]
    shown = {field.name: field.value() for field in form if field.value()}
    api.ok("PATCH", "/tickets/t", {"attributes": {"country": "US"}})
    sent = shown | {f"initial-{name}": value for name, value in shown.items()}
    admin_client.post(url_of("t", "edit"), sent | {"subject": "New", "attributes.type": ""})
    after = api.read("/tickets/t")
    assert (after["subject"], after["due_at"]) == ("New", before["due_at"])
    assert after["attributes"] == {"language": "hi", "country": "US"}


def test_a_ticket_goes_through_every_action(admin_client, api):
    api.agent("a")
    api.agent("b")
    api.ticket("t", language="hi")
    for action, sent, expected in [
        ("assign", {"agent": "a"}, ("assigned", "a")),
        ("assign", {"agent": "b", "reason": "Knows the rider"}, ("assigned", "b")),
        ("requeue", {"attributes.language": "en"}, ("queued", None)),
        ("pause", {"until": "2099-01-01T00:00"}, ("paused", None)),
        ("resume", {}, ("queued", None)),
        ("complete", {}, ("completed", None)),
        ("reopen", {}, ("queued", None)),
        ("cancel", {}, ("cancelled", None)),
    ]:
        url, before = url_of("t", "action", action), api.holder("t")
        assert url in admin_client.get(url_of("t")).text
        assert admin_client.get(url).status_code == 200
        assert api.holder("t") == before
        assert admin_client.post(url, sent).status_code == 302
        assert api.holder("t") == expected
    assert api.read("/tickets/t")["attributes"] == {"language": "en"}
    assert "Knows the rider" in text_of(admin_client.get(url_of("t")))


@pytest.mark.parametrize(
    ("action", "sent", "message"),
    [
        ("resume", {}, "The ticket is queued, so it cannot be resumed."),
        ("assign", {"agent": "ghost"}, "There is no agent 'ghost'."),
        ("pause", {"until": "2001-01-01T00:00"}, "That time has passed."),
        ("pause", {"until": "9999-01-01T00:00"}, "within 100 years"),
    ],
)
def test_a_refused_action_changes_nothing(admin_client, api, action, sent, message):
    api.ticket("t")
    assert message in text_of(admin_client.post(url_of("t", "action", action), sent))
    assert api.holder("t") == ("queued", None)


def test_agents_with_the_skills_and_room_are_suggested_first(admin_client, api):
    api.agent("other", {"language": ["fr"]})
    api.agent("away", status="away")
    api.agent("free")
    api.ticket("t", language="hi")
    results = admin_client.get(url_of("t", "takers")).json()["results"]
    assert [result["id"] for result in results] == ["free", "away", "other"]
    assert results[2]["text"].endswith("lacks the skills")


@pytest.fixture
def surge(api):
    for number in range(3):
        api.ticket(f"hi-{number}", language="hi", country="IN", subject="A crash")
    api.ticket("en", language="en", subject="A crash")
    api.ok("POST", "/tickets/hi-2/pause")


def confirmed(client, url, counted, **sent):
    scope = {field.name: field.value() for field in counted.context["scope"]}
    return client.post(url, {**scope, **sent, "confirm": ""}, follow=True)


def statuses():
    return list(Ticket.objects.order_by("pk").values_list("status", flat=True))


@pytest.mark.parametrize(
    ("action", "count", "expected"),
    [
        ("pause", 2, ["paused"] * 3),
        ("resume", 1, ["queued"] * 3),
        ("complete", 3, ["completed"] * 3),
        ("cancel", 3, ["cancelled"] * 3),
    ],
)
def test_a_bulk_action_counts_first_and_spares_later_arrivals(admin_client, api, surge, action, count, expected):
    url, before = f"{TICKETS}bulk/{action}/?attributes.language=hi", statuses()
    counted = admin_client.post(url, {"scope": "all"})
    assert (counted.context["count"], statuses()) == (count, before)
    assert "those with Language: hi" in text_of(counted)
    api.ticket("later", language="hi")
    assert f"{count} ticket" in text_of(confirmed(admin_client, url, counted))
    assert statuses() == [*expected, "queued", "queued"]


def test_attributes_are_set_and_removed_on_a_selection(admin_client, api, surge):
    url = f"{TICKETS}bulk/set_attributes/"
    counted = admin_client.post(url, {"scope": "selected", "ticket": [Ticket.objects.get(external_id="hi-1").pk]})
    assert "Choose a value to set" in text_of(confirmed(admin_client, url, counted))
    confirmed(admin_client, url, counted, **{"attributes.priority": "high", "remove": ["country"]})
    assert api.read("/tickets/hi-1")["attributes"] == {"language": "hi", "priority": "high"}
    assert api.read("/tickets/hi-0")["attributes"] == {"language": "hi", "country": "IN"}


def test_a_ticket_workflow_is_run_again(admin_client, api, surge):
    api.ok("PUT", "/workflows/escalate", ESCALATE)
    url = f"{TICKETS}bulk/run_workflow/?attributes.language=en"
    confirmed(admin_client, url, admin_client.get(url), workflow="escalate")
    assert [t["id"] for t in api.read("/tickets?priority=urgent")["results"]] == ["en"]


@pytest.mark.parametrize(
    ("query", "sent", "message"),
    [
        ("", {}, "Select some tickets first"),
        ("", {"scope": "selected", "ticket": "x"}, "could not be read"),
        ("attributes.colour=red", {"scope": "all"}, "There is no filter"),
        ("", {"scope": "all"}, "at most 3 tickets"),
    ],
)
def test_a_refused_bulk_action_changes_nothing(admin_client, surge, monkeypatch, query, sent, message):
    monkeypatch.setattr(limits, "BULK_ACTION_TICKETS", 3)
    before = statuses()
    assert message in text_of(admin_client.post(f"{TICKETS}bulk/cancel/?{query}", sent | {"confirm": ""}, follow=True))
    assert statuses() == before
