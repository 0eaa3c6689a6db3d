import pytest

from console.admin.tickets.why import Scale
from scoring.scorers.multiply import Multiply
from tests.console.tickets.pages import ASSIGNMENTS, staff_with, text_of, url_of
from tests.helpers import AGE, when


def test_a_waiting_ticket_says_who_could_take_it_and_how_many_are_ahead(admin_client, api):
    api.agent("a", name="Asha", status="away")
    for age in (30, 20, 10):
        api.ticket(f"t{age}", age=age)
    page = text_of(admin_client.get(url_of("t10")))
    for words in ("away or offline", "1 agent could take it", "2 tickets ahead", "Asha Away everything else No"):
        assert words in page
    assert "Asha" not in text_of(staff_with("view_ticket").get(url_of("t10")))


def test_a_stranded_ticket_names_the_missing_skill(admin_client, api):
    api.agent("a", {"language": ["en"]})
    api.ticket("t", language="sw")
    assert "Missing skill: language: sw" in text_of(admin_client.get(url_of("t")))


def test_the_timeline_tells_events_and_workflow_steps_in_words(admin_client, api):
    steps = [
        {
            "step": "if",
            "when": {"any": [when("ticket.language", "in", ["hi", "ur"]), {"not": when("ticket.type", "exists")}]},
            "then": [{"step": "set", "attributes": {"priority": "high"}, "due_in_seconds": 5400}],
        },
        {"step": "emit", "event": "triaged", "data": {"by": ["rule", 1]}},
        {"step": "wait", "seconds": 900},
    ]
    api.ok("PUT", "/workflows/triage", {"trigger": "ticket_created", "steps": steps})
    api.agent("a", name="Asha")
    api.ticket("t", language="hi", data={"trip": {"fare": 12, "paid": True}})
    api.ok("POST", f"/assignments/{api.next('a')['id']}/release", {"reason": "Wrong desk"})
    page = text_of(admin_client.get(url_of("t")))
    told = [
        "Ticket arrived",
        "Custom triaged",
        "Assigned · Asha",
        "Reason: Wrong desk",
        "Workflow triage version 1",
        'Checked whether ticket language is one of "hi", "ur" or not (ticket type is set): yes',
        "Set priority to high. Set the deadline 1 h 30 min ahead",
        "Began to wait 15 min",
        "trip fare: 12; paid: yes",
    ]
    assert sorted(told, key=page.index) == told


def test_an_assignment_shows_groups_scorers_failures_and_runners_up(admin_client, api, monkeypatch):
    monkeypatch.setattr(Multiply, "score", lambda *arguments: 1 / 0)
    api.agent("a")
    api.publish(
        [{"name": "safety", "when": when("ticket.type", "is", "safety")}, {"name": "rest"}],
        [
            {"scorer": "add", "ms": 600_000},
            {"scorer": "add", "ms": -150_000, "when": when("ticket.language", "is", "hi")},
            {"scorer": "add", "ms": -300_000, "when": when("ticket.language", "is", "en")},
            {"scorer": "multiply", "factor": 2},
        ],
    )
    api.ticket("winner", language="hi")
    api.ticket("second", language="en")
    response = admin_client.get(f"{ASSIGNMENTS}{api.next('a')['id']}/change/")
    page = text_of(response)
    for words in (
        "safety Passed over",
        "rest Chosen",
        'add +10 min add if ticket language is "hi" −2 min 30 s add if ticket language is "en" Did not apply',
        "multiply Failed It raised ZeroDivisionError",
        "Score 7 min 30 s",
        "second 5 min 2 min 30 s less",
    ):
        assert words in page
    assert [step["bar"] for step in response.context["scorers"][:2]] == [("0.00", "100.00"), ("75.00", "25.00")]


def test_a_manual_assignment_is_flagged(admin_client, api):
    api.publish(scorers=[AGE])
    api.agent("a", {"language": ["en"]})
    api.ticket("t", language="hi")
    api.ok("POST", "/tickets/t/assign", {"agent": "a"})
    page = text_of(admin_client.get(f"{ASSIGNMENTS}{api.live('a')[0]['id']}/change/"))
    assert "made by tests (API)" in page
    assert "lacked the skills" in page
    assert "already full" not in page


@pytest.mark.parametrize(
    ("scores", "expected"),
    [([0], ("0.00", "0.00")), ([-1, 3], ("0.00", "25.00")), ([1.7e308, -1.7e308], ("50.00", "50.00"))],
)
def test_any_score_fits_the_picture(scores, expected):
    assert Scale(scores).bar(0, scores[0]) == expected
