"""The active agents, by status and by load."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from agents.state import AgentState
from routing.seats import Seat


class Staff(NamedTuple):
    name: str
    idle: int
    busy: int
    """Available and working, with room for more."""
    full: int
    away: int
    offline: int
    held: int
    """Tickets, whatever the status of their holders."""
    load: int
    capacity: int
    """This and `load` cover only the available."""

    @property
    def available(self) -> int:
        return self.idle + self.busy + self.full

    @property
    def agents(self) -> int:
        return self.available + self.away + self.offline


def _condition(state: AgentState) -> str:
    if state.status != "available":
        return state.status
    return "full" if not state.has_room else "busy" if state.load else "idle"


def staff(seats: Sequence[Seat], name: str = "") -> Staff:
    states = [seat.state for seat in seats]
    counts = Counter(map(_condition, states))
    available = [state for state in states if state.status == "available"]
    return Staff(
        name,
        **{condition: counts[condition] for condition in ("idle", "busy", "full", "away", "offline")},
        held=sum(state.load for state in states),
        load=sum(state.load for state in available),
        capacity=sum(state.capacity for state in available),
    )


def staff_by_team(seats: Sequence[Seat]) -> list[Staff]:
    """The largest first. An agent counts in each of their teams."""
    members = defaultdict(list)
    for seat in seats:
        for team in seat.profile.teams:
            members[team].append(seat)
    return sorted((staff(some, team) for team, some in members.items()), key=lambda row: (-row.agents, row.name))
