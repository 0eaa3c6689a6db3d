"""A backlog with no database, for simulations and the test kit."""

from bisect import bisect_left, bisect_right
from collections import Counter, deque
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from datetime import UTC, datetime, timedelta
from itertools import count
from operator import itemgetter

from pyroaring import BitMap

from agents.state import AgentState
from routing.run import Claim, Fetched, Plan, Run, WaitingTicket, Window
from routing.tickets.state import TicketState
from scoring.contract import Candidate
from tickets.catalog import Catalog, Categories, identity
from tickets.vocabulary import Vocabulary

_Entry = tuple[datetime, int, datetime]
"""When a ticket began to wait, its id, and its deadline."""
_Lane = deque[_Entry]
"""Tickets of one category, in the order of their age and of their deadlines at once. A window is then one slice."""

_NEVER = datetime.max.replace(tzinfo=UTC)
_UNBOUNDED = Window()
_due = itemgetter(2)


@dataclass
class MemoryBacklog:
    """Tickets are never held or declined here, and remote tasks are always called."""

    catalog: Catalog
    agents: dict[int, AgentState] = field(default_factory=dict)
    tickets: dict[int, TicketState] = field(default_factory=dict)
    failures_in_a_row: Counter[str] = field(default_factory=Counter)
    """By remote task."""
    _lanes: dict[int, list[_Lane]] = field(default_factory=dict)
    _occupied: BitMap = field(default_factory=BitMap)
    _assignments: Iterator[int] = field(default_factory=lambda: count(1))

    @classmethod
    def empty(cls, vocabulary: Vocabulary) -> "MemoryBacklog":
        return cls(Catalog(vocabulary))

    def add(self, ticket: TicketState, category: int | None = None) -> None:
        """Queue a ticket. Its `id` must be unique, and rise in the order of arrival."""
        category = category or self.catalog.ids.get(identity(ticket.attributes))
        if category is None:
            category = len(self.catalog.ids) + 1
            self.catalog = self.catalog.extended([(category, ticket.attributes)])
        ticket.category_id = category
        self.tickets[ticket.id] = ticket
        entry = (ticket.waiting_since, ticket.id, ticket.due_at or _NEVER)
        lanes = self._lanes.setdefault(category, [])
        for lane in lanes:
            if lane[-1] < entry and _due(lane[-1]) <= _due(entry):
                lane.append(entry)
                return
        lanes.append(deque([entry]))
        self._occupied.add(category)

    def remove(self, pk: int) -> TicketState:
        ticket = self.tickets.pop(pk)
        lanes = self._lanes[ticket.category_id]
        for place, lane in enumerate(lanes):
            at = 0 if lane[0][1] == pk else bisect_left(lane, (ticket.waiting_since, pk))
            if at < len(lane) and lane[at][1] == pk:
                del lane[at]
                if not lane:
                    del lanes[place]
                break
        if not lanes:
            self._occupied.remove(ticket.category_id)
        return ticket

    def finish(self, agent: int, category: int, now: datetime) -> None:
        """Free the capacity that one of an agent's tickets took."""
        pk, revision, status, capacity, load, claims, _, held = self.agents[agent]
        holding = list(held or ())
        holding.remove(category)
        self.agents[pk] = AgentState(pk, revision, status, capacity, load - 1, claims, now, holding)

    def _heads(self, categories: Iterable[int], window: Window, now: datetime, depth: int | None) -> list[_Entry]:
        """The oldest tickets in a window, oldest first."""
        min_wait, due_within, due_after = window
        found = []
        for category in categories:
            for lane in self._lanes[category]:
                start = 0 if due_after is None else bisect_right(lane, now + timedelta(0, due_after), key=_due)
                for at in range(start, len(lane) if depth is None else min(start + depth, len(lane))):
                    since, pk, _ = entry = lane[at]
                    is_bounded = min_wait is not None or due_within is not None
                    if is_bounded and not window.admits(since, self.tickets[pk].due_at, now):
                        break
                    found.append(entry)
        found.sort()
        return found[:depth]

    def oldest(self, run: Run, plan: Plan) -> Fetched:
        occupied, catalog = self._occupied, self.catalog
        candidates = []
        for position, probes in enumerate(plan.groups):
            for categories, window in probes:
                if not categories.intersect(occupied):
                    continue
                for since, pk, _ in self._heads((categories & occupied).to_array(), window, run.now, plan.depth):
                    ticket = self.tickets[pk]
                    category = ticket.category_id
                    candidates.append(
                        Candidate(
                            pk,
                            ticket.external_id,
                            0,
                            category,
                            ticket.created_at,
                            since,
                            ticket.due_at,
                            ticket.data if plan.with_data else None,
                            catalog.attributes[category],
                            catalog.shown[category],
                        )
                    )
            if candidates:
                return Fetched(position, candidates)
        return Fetched(None, candidates)

    def claim(self, run: Run, expires_at: datetime | None) -> Claim:
        ticket = self.remove(run.candidates[0].pk)
        pk, revision, status, capacity, load, claims, _, held = self.agents[run.agent.pk]
        ticket.status, ticket.agent_id = "assigned", pk
        holding = [*(held or ()), ticket.category_id]
        self.agents[pk] = AgentState(pk, revision, status, capacity, load + 1, claims + 1, run.now, holding)
        return Claim(next(self._assignments), expires_at, ticket.subject, ticket.data)

    def circuit_allows(self, name: str, now: datetime) -> bool:
        return True

    def circuit_report(self, name: str, now: datetime, *, succeeded: bool) -> None:
        self.failures_in_a_row[name] = 0 if succeeded else self.failures_in_a_row[name] + 1

    def agent_state(self, agent: int) -> AgentState:
        return self.agents[agent]

    def waiting(self, tickets: Sequence[int], now: datetime) -> list[WaitingTicket]:
        found = map(self.tickets.get, tickets)
        return [WaitingTicket(t.id, t.category_id, t.waiting_since, t.due_at) for t in found if t]

    def waiting_categories(self, window: Window, now: datetime, among: Categories | None = None) -> Categories:
        occupied = Categories(self._occupied) if among is None else among & self._occupied
        if window == _UNBOUNDED:
            return occupied
        return Categories([category for category in occupied if self._heads([category], window, now, 1)])

    def holders(self, now: datetime) -> set[int]:
        return set()
