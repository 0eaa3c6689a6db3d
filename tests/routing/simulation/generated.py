"""A generated floor of any size."""

from datetime import UTC, datetime, timedelta
from random import Random

from agents.profile import Profile
from routing.simulation.scenario import Arrival, Scenario, Staff
from tickets.vocabulary import DEFAULT_VOCABULARY, Vocabulary

HANDLE_SECONDS = 180


def generated(tickets: int, agents: int = 24, load: float = 0.85, seed: int = 0) -> Scenario:
    """A call centre with six types of call and two targets. With a `load` above 1, the backlog grows without end."""
    random = Random(seed)
    vocabulary = Vocabulary(DEFAULT_VOCABULARY.kinds, {}, {("priority", "high"): 30, ("priority", "normal"): 90})
    types = [f"type {number}" for number in range(6)]
    kinds = [{"type": [name], "priority": [priority]} for name in types for priority in ("high", "normal", "normal")]
    now, arrivals = datetime(2026, 1, 5, tzinfo=UTC), []
    for number in range(tickets):
        now += timedelta(seconds=random.expovariate(load * agents / HANDLE_SECONDS))
        arrivals.append(Arrival(f"call-{number}", now, random.choice(kinds), random.expovariate(1 / HANDLE_SECONDS)))

    def agent(pk: int) -> Staff:
        skills: dict[str, int | None] = dict.fromkeys(types[(pk + step) % len(types)] for step in range(4))
        return Staff(Profile.build(vocabulary, pk=pk, id=f"agent-{pk}", skill_sets=[{"type": skills}]))

    return Scenario(vocabulary, arrivals, [agent(pk) for pk in range(1, agents + 1)])
