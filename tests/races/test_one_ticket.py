"""Several callers want the same ticket."""

from collections import Counter

import pytest

from agents.models import Agent
from routing.models import Assignment
from tests.races import guards

TICKETS = "SELECT FROM tickets_ticket FOR UPDATE"


def holders():
    return sorted(Assignment.objects.filter(ended_at=None).values_list("agent__external_id", flat=True))


def loads():
    return dict(Agent.objects.values_list("external_id", "load"))


@pytest.fixture
def twenty_agents_ask(live, behind):
    def run(tickets):
        for n in range(tickets):
            live.ticket(f"t{n}", language="hi")
        for n in range(20):
            live.agent(f"a{n}")
        with behind(TICKETS) as race:
            for n in range(20):
                race.enter(live.post, f"/agents/a{n}/next")
        given = [response.json()["ticket"]["id"] for response in race.responses if response.status_code == 200]
        return Counter(race.statuses), given

    return run


class TestOneTicketForTwentyAgents:
    def test_one_gets_it(self, twenty_agents_ask):
        assert twenty_agents_ask(tickets=1) == ({200: 1, 204: 19}, ["t0"])
        assert len(holders()) == sum(loads().values()) == 1

    def test_without_the_claims_check_the_index_still_refuses_a_second_holder(self, twenty_agents_ask, remove):
        remove(guards.TICKET_IS_UNTOUCHED)
        statuses, given = twenty_agents_ask(tickets=1)
        assert (given, statuses[204]) == (["t0"], 0)
        assert len(holders()) == sum(loads().values()) == 1

    def test_control_all_get_it(self, twenty_agents_ask, remove):
        remove(guards.TICKET_IS_UNTOUCHED, guards.ONE_LIVE_ASSIGNMENT)
        assert twenty_agents_ask(tickets=1) == ({200: 20}, ["t0"] * 20)


class TestTwentyTicketsForTwentyAgents:
    def test_each_gets_another(self, twenty_agents_ask):
        statuses, given = twenty_agents_ask(tickets=20)
        assert (statuses, len(set(given))) == ({200: 20}, 20)
        assert set(loads().values()) == {1}

    def test_control_all_get_the_oldest(self, twenty_agents_ask, remove):
        remove(guards.TICKET_IS_UNTOUCHED, guards.ONE_LIVE_ASSIGNMENT)
        assert twenty_agents_ask(tickets=20) == ({200: 20}, ["t0"] * 20)


class TestALockedTicket:
    @pytest.fixture
    def ask_during_an_edit(self, live, behind):
        def run():
            live.agent("asha")
            live.ticket("t")
            with behind("UPDATE tickets_ticket SET subject = 'New', revision = revision + 1", all_wait=False) as race:
                race.enter(live.post, "/agents/asha/next")
            return race.responses[0]

        return run

    def test_is_waited_for(self, ask_during_an_edit):
        response = ask_during_an_edit()
        assert (response.status_code, response.json()["ticket"]["subject"]) == (200, "New")

    def test_control_skipping_it_says_that_nothing_waits(self, ask_during_an_edit, remove, live):
        remove(guards.blind_spot("xmax = 0"))  # As SKIP LOCKED: xmax names whoever has locked the row.
        assert ask_during_an_edit().status_code == 204
        assert live.holder("t") == ("queued", None)


class TestAssigningByHandWhileRoutingPicksTheTicket:
    @pytest.fixture
    def contest(self, live, behind):
        requests = {"routing": ["/agents/routed/next"], "supervisor": ["/tickets/t/assign", {"agent": "chosen"}]}

        def run(*order):
            live.agent("routed")
            live.agent("chosen")
            live.ticket("t")
            with behind(TICKETS) as race:
                for who in order:
                    race.enter(live.post, *requests[who])
            return race.statuses

        return run

    @pytest.mark.parametrize(
        ("order", "statuses"), [(("routing", "supervisor"), [200, 200]), (("supervisor", "routing"), [200, 204])]
    )
    def test_the_supervisors_choice_stands(self, contest, live, order, statuses):
        assert contest(*order) == statuses
        assert live.holder("t") == ("assigned", "chosen")
        assert (holders(), loads()) == (["chosen"], {"chosen": 1, "routed": 0})

    def test_control_routing_overrules_the_supervisor(self, contest, live, remove):
        remove(guards.TICKET_IS_UNTOUCHED, guards.ONE_LIVE_ASSIGNMENT)
        contest("supervisor", "routing")
        assert (live.holder("t"), holders()) == (("assigned", "routed"), ["chosen", "routed"])

    def test_control_the_loser_stays_loaded(self, contest, remove):
        remove(guards.ENDING_FREES_THE_AGENT)
        contest("routing", "supervisor")
        assert (holders(), loads()) == (["chosen"], {"chosen": 1, "routed": 1})
