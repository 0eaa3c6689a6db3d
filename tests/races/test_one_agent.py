"""One agent's requests overlap."""

from collections import Counter

import pytest

from agents.models import Agent
from routing.models import Assignment
from tests.races import guards

AGENTS = "SELECT FROM agents_agent FOR UPDATE"


def held():
    """By their assignments, and by their counter."""
    return Assignment.objects.filter(ended_at=None).count(), Agent.objects.get().load


@pytest.fixture
def ask_twenty_times(api, live, behind):
    """An older ticket arrives before each request, so each picks another and only the agent is contested."""

    def run(headers=None, arrivals=20, **agent):
        live.agent("asha", **agent)
        with behind(AGENTS) as race:
            for n in range(20):
                if n < arrivals:
                    api.ticket(f"t{n}", age=60 * n, channel="chat")
                race.enter(live.post, "/agents/asha/next", headers=headers)
        return race

    return run


class TestCapacity:
    @pytest.mark.parametrize("arrivals", [20, 4], ids=["each wants another ticket", "most want the same"])
    def test_is_never_passed(self, ask_twenty_times, arrivals):
        assert Counter(ask_twenty_times(capacity=3, arrivals=arrivals).statuses) == {200: 3, 409: 17}
        assert held() == (3, 3)

    def test_control(self, ask_twenty_times, remove):
        remove(guards.AGENT_HAS_ROOM)
        ask_twenty_times(capacity=3)
        assert held() == (20, 20)


class TestALimitByValue:
    TWO_CHATS = {"capacity": 50, "limits": {"channel": {"chat": 2}}}

    def test_is_never_passed(self, ask_twenty_times):
        assert Counter(ask_twenty_times(**self.TWO_CHATS).statuses) == {200: 2, 204: 18}
        assert held() == (2, 2)

    def test_control(self, ask_twenty_times, remove):
        remove(guards.LIMITS_ARE_CURRENT)
        ask_twenty_times(**self.TWO_CHATS)
        assert held() == (20, 20)


class TestOneIdempotencyKey:
    KEY = {"Idempotency-Key": "once"}

    @pytest.mark.parametrize(
        ("capacity", "arrivals"), [(50, 20), (1, 20), (50, 1)], ids=["room for more", "then full", "then none left"]
    )
    def test_gives_everyone_the_same_assignment(self, ask_twenty_times, capacity, arrivals):
        race = ask_twenty_times(self.KEY, arrivals, capacity=capacity)
        assert race.statuses == [200] * 20
        assert {response.json()["id"] for response in race.responses} == {Assignment.objects.get().pk}
        assert held() == (1, 1)

    def test_control(self, ask_twenty_times, remove):
        remove(guards.ONE_ASSIGNMENT_PER_KEY)
        ask_twenty_times(self.KEY, capacity=50)
        assert held() == (20, 20)


class TestCompletingOneAssignmentThreeTimes:
    @pytest.fixture
    def complete_thrice(self, live, behind):
        def run():
            live.agent("asha", capacity=3)
            for n in range(3):
                live.ticket(f"t{n}")
                last = live.next("asha")
            with behind(AGENTS) as race:
                for _ in range(3):
                    race.enter(live.post, f"/assignments/{last['id']}/complete")
            return race.statuses

        return run

    def test_frees_one_place(self, complete_thrice):
        assert (complete_thrice(), held()) == ([200] * 3, (2, 2))

    def test_control(self, complete_thrice, remove):
        remove(guards.ASSIGNMENT_IS_LIVE)
        complete_thrice()
        assert held() == (2, 0)
