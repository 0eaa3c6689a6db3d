"""Offers. `news` follows the event feed as the scheduler does, without the sweep that would hide a lost wake-up."""

import pytest

from agents.models import Agent
from config.stack.system import wait_until
from routing.dispatch.contract import Ranker
from routing.dispatch.dispatcher import Dispatcher
from routing.models import Event
from tests.helpers import ANYTHING, fault, push, when


@pytest.fixture
def news(db):
    return Dispatcher().follow_news


def offered(api, agent):
    return [assignment["ticket"]["id"] for assignment in api.live(agent) if assignment["status"] == "offered"]


def answer(api, agent, action):
    return api.ok("POST", f"/assignments/{api.live(agent)[-1]['id']}/{action}")


def test_the_scheduler_makes_and_expires_offers(api, start_process):
    start_process("scheduler")
    api.publish(offer_seconds=1)
    api.agent("a", push=True)
    api.ticket("t")
    assert wait_until(lambda: api.events("type=assignment.expired"), 60)


@pytest.mark.parametrize("way", ["pull", "push"])
def test_a_freed_slot_goes_to_the_ticket_that_waited_not_the_one_just_arriving(api, news, way):
    api.agent("a", capacity=3, push=way == "push")
    for number in (1, 2, 3):
        api.ok("PUT", f"/tickets/t{number}", {"agent": "a"})
    api.ticket("t4", age=60)
    news()
    api.ok("POST", "/tickets/t1/complete")
    api.ticket("t5")
    news()
    assert (offered(api, "a") or [api.next("a")["ticket"]["id"]]) == ["t4"]


def test_becoming_available_brings_offers_up_to_capacity(api, news):
    api.agent("a", capacity=2, push=True, status="offline")
    api.agent("pulls")
    for number in range(3):
        api.ticket(f"t{number}", age=10 - number)
    news()
    assert offered(api, "a") == []
    api.ok("PATCH", "/agents/a", {"status": "available"})
    news()
    assert (offered(api, "a"), api.live("pulls")) == (["t0", "t1"], [])


def test_new_skills_and_team_skills_bring_offers(api, news):
    api.ok("PUT", "/agents/a", {"push": True, "capacity": 2, "teams": ["x"]})
    api.ticket("fr", language="fr")
    api.ticket("pt", language="pt")
    news()
    api.agent("a", {"language": ["fr"]})
    news()
    assert offered(api, "a") == ["fr"]
    api.ok("PUT", "/teams/x", {"skills": [{"language": ["pt"]}]})
    news()
    assert offered(api, "a") == ["fr", "pt"]


def test_a_new_workflow_and_a_passing_threshold_bring_offers(api, clock):
    dispatcher = Dispatcher()
    api.agent("a", {"language": ["en"]}, push=True, capacity=2)
    api.ticket("old", age=100, language="fr")
    api.ticket("new", language="fr")
    while dispatcher.tick():
        pass
    api.publish(
        [{"name": "own"}, {"name": "overflow", "min_wait_seconds": 60, "relax": ["language"]}], offer_seconds=600
    )
    while dispatcher.tick():
        pass
    assert offered(api, "a") == ["old"]
    clock(60)
    dispatcher.sweep()
    assert offered(api, "a") == ["old", "new"]


@pytest.mark.parametrize("end", ["expires", "declined", "cancelled"])
def test_an_ended_offer_frees_capacity_and_is_not_offered_straight_back(api, clock, news, end):
    api.agent("a", push=True)
    before = api.ticket("t", age=100)
    news()
    if end == "expires":
        clock(30)
    elif end == "declined":
        answer(api, "a", "decline")
    else:
        api.ok("POST", "/tickets/t/cancel")
    news()
    push()
    assert (api.read("/agents/a")["load"], api.read("/tickets/t")["waiting_since"]) == (0, before["waiting_since"])
    api.agent("b", push=True)
    news()
    assert offered(api, "b") == ([] if end == "cancelled" else ["t"])


def test_accepting(api, clock, news):
    api.agent("a", push=True)
    api.ticket("t")
    news()
    assert api.holder("t") == ("offered", "a")
    assert "is offered" in fault(api.post(f"/assignments/{api.live('a')[0]['id']}/complete"), 409)[1]
    assert answer(api, "a", "accept") == answer(api, "a", "accept")
    clock(3600)
    assert api.holder("t") == ("assigned", "a")
    assert "is assigned" in fault(api.post(f"/assignments/{api.live('a')[0]['id']}/decline"), 409)[1]


def test_three_expired_offers_in_a_row_set_the_agent_away(api, clock, news):
    api.agent("a", push=True)
    for number in range(7):
        api.ticket(f"t{number}")
    for reaction in ("sleep", "sleep", "decline", "sleep", "sleep", "sleep"):
        assert api.read("/agents/a")["status"] == "available"
        news()
        clock(30) if reaction == "sleep" else answer(api, "a", "decline")
    assert api.read("/agents/a")["status"] == "away"


def test_a_sweep_repairs_a_lost_wake_up(api):
    dispatcher = Dispatcher()
    api.agent("a", push=True, status="away")
    api.ticket("t")
    dispatcher.follow_news()
    Agent.objects.update(status="available")
    dispatcher.sweep()
    assert offered(api, "a") == ["t"]


def test_no_offer_rests_on_a_skill_that_has_just_been_removed(api):
    dispatcher = Dispatcher()
    api.agent("a", {"language": ["fr"]}, push=True)
    dispatcher.follow_news()
    api.ticket("t", language="fr")
    api.agent("a", {"language": ["en"]})
    Event.objects.filter(type="agent.updated").delete()  # As if it had committed just after the news was read.
    dispatcher.follow_news()
    assert offered(api, "a") == []


def test_going_away_withdraws_offers(api, news):
    api.agent("a", push=True)
    api.ticket("t")
    news()
    api.ok("PATCH", "/agents/a", {"status": "away"})
    assert api.holder("t") == ("queued", None)


@pytest.mark.parametrize("woken_by", ["news", "sweep"])
def test_the_least_loaded_then_the_longest_idle_gets_the_offer(api, clock, news, woken_by):
    for name in ("busy", "recent", "idle"):
        api.agent(name, push=True, capacity=3)
    for number in range(2):
        api.ok("PUT", f"/tickets/held{number}", {"agent": "busy"})
    clock(10)
    api.ok("PUT", "/tickets/done", {"agent": "recent"})
    api.ok("POST", "/tickets/done/complete")
    api.ticket("t")
    news() if woken_by == "news" else push()
    assert api.holder("t") == ("offered", "idle")


@pytest.mark.parametrize(
    ("ranker", "winner"), [("highest_proficiency", "expert"), ("scarce_skills_in_reserve", "common")]
)
def test_other_rankers(api, news, plugin, ranker, winner):
    @plugin
    class Broken(Ranker):
        name = "broken"

        def rank(self, agents, ticket, floor):
            return [1]

    api.publish(rankers=[{"ranker": "broken"}, {"ranker": ranker}])
    api.agent("anything", ANYTHING, push=True)
    api.agent("rare", {"language": ["en", "sw"]}, push=True)
    api.agent("expert", {"language": [{"value": "en", "level": 5}, "fr"]}, push=True)
    api.agent("common", {"language": ["en"]}, push=True)
    api.ticket("t", language="en")
    news()
    assert api.holder("t") == ("offered", winner)


def test_each_agent_is_offered_what_next_would_give_them(api, news):
    api.publish([{"name": "french", "when": when("ticket.language", "is", "fr")}, {"name": "rest"}])
    api.agent("both", {"language": ["en", "fr"]}, push=True)
    api.agent("english", {"language": ["en"]}, push=True)
    api.ticket("en", age=100, language="en")
    api.ticket("fr", language="fr")
    news()
    assert (offered(api, "both"), offered(api, "english")) == (["fr"], ["en"])


def test_a_held_ticket_is_offered_only_to_its_previous_agent(api, news):
    api.agent("other", push=True)
    api.agent("previous", push=True)
    api.ok("PUT", "/tickets/t", {"status": "paused", "agent": "previous"})
    api.ok("POST", "/tickets/t/resume")
    push()
    assert api.holder("t") == ("offered", "previous")
