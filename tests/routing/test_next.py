"""Which ticket an agent gets."""

import pytest

from routing.backlog import postgres
from tests.helpers import AGE, ANYTHING, ago, fault, when

DRIVER = {"language": ["hi", "en"], "country": ["IN"], "type": ["payments", "documents", "account"]}


def test_a_specialist_gets_their_segment_first_and_nobody_gets_what_they_cannot_handle(api):
    api.agent("specialist", DRIVER | {"segment": ["new_driver"]})
    api.agent("colleague", DRIVER)
    api.ticket("french", age=900, language="fr", country="IN", type="payments")
    api.ticket("newer", age=300, language="hi", country="IN", type="account")
    api.ticket("older", age=600, language="en", country="IN", type="payments")
    api.ticket("new-driver", age=1, language="hi", country="IN", type="documents", segment=["new_driver"])

    assert [t["id"] for t in api.read("/agents/colleague/preview")["tickets"]] == ["older", "newer"]
    assert api.drain("specialist") == ["new-driver", "older", "newer"]
    api.ticket("another-new-driver", language="hi", country="IN", segment="new_driver")
    assert api.drain("colleague") == []


def test_one_skill_set_must_cover_the_whole_ticket(api):
    api.agent("a", {"language": ["hi"], "country": ["IN"]}, {"language": ["en"], "country": ["US"]})
    api.ticket("mixed", age=9, language="hi", country="US")
    api.ticket("covered", age=5, language="en", country="US")
    api.ticket("demands-nothing", age=1, priority="low")
    assert api.drain("a") == ["covered", "demands-nothing"]


def test_every_value_of_a_ticket_is_demanded(api):
    api.agent("a", {"segment": ["vip"]})
    api.ticket("both", segment=["vip", "new_driver"])
    assert api.next("a") is None
    api.agent("a", {"segment": ["vip", "new_driver"]})
    assert api.drain("a") == ["both"]


def test_values_ignore_case_spaces_and_unicode_form_and_show_as_first_written(api):
    api.agent("a", {"type": ["Café"]})
    assert api.ticket("t", type="  CAFE\u0301 ")["attributes"] == {"type": "Café"}
    api.publish([{"name": "cafe", "when": when("ticket.type", "is", "café")}])
    assert api.drain("a") == ["t"]


def test_an_alias_applies_to_tickets_that_already_wait(api):
    api.agent("a", {"language": ["pt"]})
    api.ticket("t", language="pt-BR")
    assert api.next("a") is None
    api.ok("PUT", "/attributes/language", {"aliases": {"PT-br": "pt"}})
    assert api.next("a")["ticket"]["attributes"] == {"language": "pt"}


def test_team_skills_count_and_a_change_governs_the_next_request(api):
    api.ok("PUT", "/agents/a", {"teams": ["Brazil"]})
    api.ticket("t", language="pt")
    assert api.next("a") is None
    api.ok("PUT", "/teams/brazil", {"skills": [{"language": ["pt"]}]})
    assert api.drain("a") == ["t"]


def test_no_scorer_lifts_a_ticket_over_a_higher_group(api):
    api.agent("a")
    boost = {"scorer": "add", "ms": 10**12, "when": when("ticket.type", "is", "billing")}
    api.publish([{"name": "safety", "when": when("ticket.type", "is", "safety")}, {"name": "rest"}], [AGE, boost])
    api.ticket("billing", age=10**6, type="billing")
    api.ticket("safety", type="safety")
    assert api.drain("a") == ["safety", "billing"]


def test_overflow_deadline_and_starvation_groups(api):
    api.agent("a", {"country": ["IN"], "type": ["*"]})
    api.publish(
        [
            {"name": "due", "due_within_seconds": 60},
            {"name": "starving", "min_wait_seconds": 3600},
            {"name": "safety", "when": when("ticket.type", "is", "safety")},
            {"name": "rest"},
            {"name": "overflow", "min_wait_seconds": 7200, "relax": ["country"]},
        ]
    )
    api.ticket("foreign-old", age=8000, country="BR")
    api.ticket("foreign-new", age=7000, country="BR")
    api.ticket("plain", age=100, due_in=120, country="IN")
    api.ticket("safety", age=10, country="IN", type="safety")
    api.ticket("starving", age=4000, country="IN")
    api.ticket("due", age=1, due_in=30, country="IN")
    assert api.drain("a") == ["due", "starving", "safety", "plain", "foreign-old"]


def test_proficiency_prefers_the_agents_better_skill(api):
    api.agent("a", {"language": [{"value": "hi", "level": 5}, {"value": "en", "level": 1}]})
    api.publish(scorers=[AGE, {"scorer": "proficiency", "ms_per_level": 60_000}])
    api.ticket("english", age=200, language="en")
    api.ticket("much-older-english", age=300, language="en")
    api.ticket("hindi", age=1, language="hi")
    assert api.drain("a") == ["much-older-english", "hindi", "english"]


@pytest.mark.parametrize(("only_if_meetable", "order"), [(False, "late close old"), (True, "close old late")])
def test_deadline_reaches_past_the_oldest_of_a_category(api, only_if_meetable, order):
    api.agent("a")
    deadline = {"scorer": "deadline", "within_seconds": 60, "ms": 10**7, "only_if_meetable": only_if_meetable}
    api.publish(scorers=[AGE, deadline])
    api.ticket("old", age=500)
    api.ticket("late", age=20, due_in=-5)
    api.ticket("close", age=10, due_in=30)
    assert api.drain("a") == order.split()


def test_equal_tickets_go_in_the_order_received(api):
    api.agent("a")
    moment = ago(seconds=5)
    api.ok("POST", "/tickets/bulk", [{"id": i, "created_at": moment, "attributes": {"type": i}} for i in "zam"])
    assert api.drain("a") == list("zam")


@pytest.mark.parametrize("others", [5, 1500])
def test_a_wide_agent_finds_a_rare_ticket_behind_many_others(api, others):
    """With many others in front, the walk by age gives up and the categories are probed one by one."""
    types = [f"t{n}" for n in range(postgres.WIDE + 10)]
    api.agent("a", ANYTHING | {"language": ["en"]})
    api.ok("POST", "/tickets/bulk", [{"id": t, "attributes": {"type": t, "language": "en"}} for t in types])
    api.ok("POST", "/tickets/bulk/actions", {"action": "cancel", "filter": {}, "confirm": True})
    french = [{"id": f"fr{n}", "created_at": ago(days=1), "attributes": {"language": "fr"}} for n in range(others)]
    api.ok("POST", "/tickets/bulk", french)
    api.ticket("second", age=1, type="t3", language="en")
    api.ticket("first", age=2, type="t77", language="en")
    assert api.drain("a") == ["first", "second"]


@pytest.mark.parametrize("own", [600, 200])
def test_a_wide_class_is_found_however_its_tickets_lie_in_the_queue(api, own):
    """Behind 250 others. Many of its own make the longer walk pay; with a threshold, not even that settles it."""
    types = [f"t{n}" for n in range(postgres.WIDE + 10)]
    api.agent("a", ANYTHING | {"language": ["en"]}, capacity=9)
    api.publish([{"name": "aged", "min_wait_seconds": 3000}, {"name": "rest"}])
    french = [{"id": f"fr{n}", "created_at": ago(days=1), "attributes": {"language": "fr"}} for n in range(250)]
    english = [
        {
            "id": f"en{n}",
            "created_at": ago(seconds=2000 - n),
            "attributes": {"type": types[n % len(types)], "language": "en"},
        }
        for n in range(own)
    ]
    api.ok("POST", "/tickets/bulk", french + english)
    api.ticket("aged", age=4000, type="t9", language="en")
    assert [api.next("a")["ticket"]["id"] for _ in range(3)] == ["aged", "en0", "en1"]


def test_the_explanation_has_version_group_effects_and_runners_up(api):
    api.agent("a")
    double = {"scorer": "multiply", "factor": 2, "when": when("ticket.country", "is", "IN")}
    never = {"scorer": "add", "ms": 5, "when": when("ticket.country", "is", "BR")}
    api.publish(
        [{"name": "safety", "when": when("ticket.type", "is", "safety")}, {"name": "rest"}],
        [AGE, double, never],
    )
    for ticket, age, country in [("a", 100, "IN"), ("b", 90, "IN"), ("c", 150, "US"), ("d", 10, "US")]:
        api.ticket(ticket, age=age, country=country)

    why = api.read(f"/assignments/{api.next('a')['id']}/explanation")

    assert (why["ticket"], why["workflow_version"], why["group"], why["groups_passed"]) == (
        "a",
        2,
        "rest",
        ["safety"],
    )
    age, doubled, skipped = why["scorers"]
    assert age["after"] == pytest.approx(100_000, abs=20_000)
    assert doubled["after"] == 2 * age["after"] == why["score"]
    assert not skipped["applied"]
    assert [other["ticket"] for other in why["runners_up"]] == ["b", "c"]


def test_a_full_or_absent_agent_is_refused(api):
    api.agent("a")
    api.ticket("one")
    api.ticket("two")
    api.next("a")
    assert fault(api.post("/agents/a/next"), 409)[0] == "capacity"
    api.ok("PATCH", "/agents/a", {"capacity": 5, "status": "away"})
    assert fault(api.post("/agents/a/next"), 409) == ("status", "The agent is away, not available.")
    assert api.post("/agents/nobody/next").status_code == 404


@pytest.mark.django_db(transaction=True)
@pytest.mark.parametrize(("capacity", "tickets"), [(1, 2), (3, 1), (3, 2)])
def test_an_idempotency_key_returns_the_same_assignment(api, capacity, tickets):
    api.agent("a", capacity=capacity)
    for number in range(tickets):
        api.ticket(f"t{number}")
    first, again = (api.post("/agents/a/next", headers={"Idempotency-Key": "k"}) for _ in range(2))
    assert first.json() == again.json()
    assert api.read("/agents/a")["load"] == 1
