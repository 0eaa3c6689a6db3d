"""The built-in rankers, found in the same way as any other app's `rankers.py`."""

from collections import Counter
from collections.abc import Collection, Sequence

from agents.profile import ANY
from routing.dispatch.contract import Ranker, register
from routing.seats import Seat
from tickets.vocabulary import Attributes


@register
class LeastLoaded(Ranker):
    """Prefers the agent who holds the fewest tickets."""

    name = "least_loaded"

    relative: bool = False
    """Compare the share of their capacity in use, not the number of tickets."""

    def rank(self, agents: Sequence[Seat], ticket: Attributes, floor: Collection[Seat]) -> list[float]:
        return [-seat.state.load / (seat.state.capacity if self.relative else 1) for seat in agents]


@register
class LongestIdle(Ranker):
    """Prefers the agent who has gone longest without taking or finishing a ticket."""

    name = "longest_idle"

    def rank(self, agents: Sequence[Seat], ticket: Attributes, floor: Collection[Seat]) -> list[float]:
        return [-seat.state.idle_since.timestamp() for seat in agents]


@register
class HighestProficiency(Ranker):
    """Prefers the agent with the highest mean level in the ticket's skills."""

    name = "highest_proficiency"

    def rank(self, agents: Sequence[Seat], ticket: Attributes, floor: Collection[Seat]) -> list[float]:
        return [seat.profile.level(ticket) for seat in agents]


@register
class ScarceSkillsInReserve(Ranker):
    """Prefers the agent whose skills the fewest others would miss, keeping rare skills free."""

    name = "scarce_skills_in_reserve"

    def rank(self, agents: Sequence[Seat], ticket: Attributes, floor: Collection[Seat]) -> list[float]:
        holders = Counter(skill for seat in floor if seat.state.has_room for skill in seat.profile.skills)

        def worth(name: str, value: str) -> float:
            if value == ANY:  # Every value that anyone names, and one for those that nobody does.
                return 1 / holders[name, ANY] + sum(worth(n, v) for n, v in holders if n == name and v != ANY)
            return 1 / (holders[name, value] + holders[name, ANY])

        worths = {skill: worth(*skill) for skill in holders}
        return [-round(sum(worths[skill] for skill in seat.profile.skills), 9) for seat in agents]
