"""A backlog with no database, for simulations and the test kit."""

from bisect import insort
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from heapq import merge
from itertools import count, islice

from agents.state import AgentState
from routing.run import Claim, Fetched, Plan, Run, WaitingTicket, Window
from routing.tickets.state import TicketState
from scoring.contract import Candidate
from tickets.catalog import NO_CATEGORIES, Catalog, Categories, identity
from tickets.vocabulary import Vocabulary

_Entry = tuple[datetime, int, TicketState]
_UNBOUNDED = Window()


@dataclass
class MemoryBacklog:
    """Tickets are never held or declined here, and remote tasks are always called."""

    catalog: Catalog
    agents: dict[int, AgentState] = field(default_factory=dict)
    tickets: dict[int, TicketState] = field(default_factory=dict)
    _queues: dict[int, list[_Entry]] = field(default_factory=dict)
    _occupied: Categories = NO_CATEGORIES
    _assignments: Iterator[int] = field(default_factory=lambda: count(1))

    @classmethod
    def empty(cls, vocabulary: Vocabulary) -> "MemoryBacklog":
        return cls(Catalog(vocabulary))

    def add(self, ticket: TicketState) -> None:
        """Queue a ticket. Its `id` must be unique, and rise in the order of arrival."""
        category = self.catalog.ids.get(identity(ticket.attributes))
        if category is None:
            category = len(self.catalog.ids) + 1
            self.catalog = self.catalog.extended([(category, ticket.attributes)])
        ticket.category_id = category
        self.tickets[ticket.id] = ticket
        if not (queue := self._queues.setdefault(category, [])):
            self._occupied |= Categories([category])
        insort(queue, (ticket.waiting_since, ticket.id, ticket))

    def remove(self, pk: int) -> TicketState:
        ticket = self.tickets.pop(pk)
        queue = self._queues[ticket.category_id]
        del queue[next(at for at, entry in enumerate(queue) if entry[1] == pk)]
        if not queue:
            self._occupied -= Categories([ticket.category_id])
        return ticket

    def finish(self, agent: int, category: int, now: datetime) -> None:
        """Free the capacity that one of an agent's tickets took."""
        state = self.agents[agent]
        holding = list(state.holding or ())
        holding.remove(category)
        self.agents[agent] = state._replace(load=state.load - 1, idle_since=now, holding=holding)

    def _inside(self, category: int, window: Window, now: datetime) -> Iterator[_Entry]:
        entries = iter(self._queues[category])
        return entries if window == _UNBOUNDED else (e for e in entries if window.admits(e[0], e[2].due_at, now))

    def oldest(self, run: Run, plan: Plan) -> Fetched:
        catalog = self.catalog
        for position, probes in enumerate(plan.groups):
            candidates = [
                Candidate(
                    *(pk, t.external_id, 0, t.category_id, t.created_at, since, t.due_at),
                    t.data if plan.with_data else None,
                    *(catalog.attributes[t.category_id], catalog.shown[t.category_id]),
                )
                for categories, window in probes
                for since, pk, t in islice(
                    merge(*(self._inside(c, window, run.now) for c in categories & self._occupied)),
                    plan.depth,
                )
            ]
            if candidates:
                return Fetched(position, candidates)
        return Fetched(None, [])

    def claim(self, run: Run, expires_at: datetime | None) -> Claim:
        ticket = self.remove(run.candidates[0].pk)
        ticket.status, ticket.agent_id = "assigned", run.agent.pk
        state = self.agents[run.agent.pk]
        self.agents[state.pk] = state._replace(
            load=state.load + 1,
            claims=state.claims + 1,
            idle_since=run.now,
            holding=[*(state.holding or ()), ticket.category_id],
        )
        return Claim(next(self._assignments), expires_at, ticket.subject, ticket.data)

    def circuit_allows(self, name: str, now: datetime) -> bool:
        return True

    def circuit_report(self, name: str, now: datetime, *, succeeded: bool) -> None:
        pass

    def agent_state(self, agent: int) -> AgentState:
        return self.agents[agent]

    def waiting(self, tickets: Sequence[int], now: datetime) -> list[WaitingTicket]:
        found = (self.tickets[pk] for pk in tickets if pk in self.tickets)
        return [WaitingTicket(t.id, t.category_id, t.waiting_since, t.due_at) for t in found]

    def waiting_categories(self, window: Window, now: datetime, among: Categories | None = None) -> Categories:
        occupied = self._occupied if among is None else self._occupied & among
        if window == _UNBOUNDED:
            return occupied
        return Categories([c for c in occupied if next(self._inside(c, window, now), None)])

    def holders(self, now: datetime) -> set[int]:
        return set()
