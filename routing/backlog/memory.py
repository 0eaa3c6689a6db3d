"""A backlog with no database, for simulations and the test kit."""

from bisect import bisect_left, bisect_right
from collections import Counter, deque
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from datetime import UTC, datetime, timedelta
from itertools import count, groupby, islice
from operator import itemgetter
from typing import NamedTuple

from pyroaring import BitMap

from agents.state import AgentState
from routing.run import Claim, Fetched, Plan, Run, WaitingTicket, Window
from routing.tickets.state import TicketState
from scoring.contract import Candidate
from tickets.catalog import Catalog, Categories, identity, per_catalog
from tickets.vocabulary import Vocabulary

_Entry = tuple[datetime, int, datetime]
"""When a ticket began to wait, its id, and its deadline."""
_Lane = deque[_Entry]
"""Tickets of one category, in the order of their age and of their deadlines at once. A window is then one slice."""

_NEVER = datetime.max.replace(tzinfo=UTC)
_UNBOUNDED = Window()
_due = itemgetter(2)


class _Bands(NamedTuple):
    """Windows that differ only in the time to the deadline, in order: each from after its start up to its end."""

    min_wait: timedelta | None
    starts: Sequence[timedelta]
    ends: Sequence[timedelta]

    @classmethod
    def of(cls, windows: Sequence[Window]) -> "_Bands":
        def span(seconds: float | None, unbounded: timedelta) -> timedelta:
            return unbounded if seconds is None else timedelta(seconds=seconds)

        bounds = sorted((span(w.due_within, timedelta.max), span(w.due_after, timedelta.min)) for w in windows)
        ends, starts = zip(*bounds, strict=True)
        min_wait = windows[0].min_wait
        return cls(None if min_wait is None else timedelta(seconds=min_wait), starts, ends)


@per_catalog
def _classes(catalog: Catalog, plan: Plan) -> list[list[tuple[Categories, _Bands]]]:
    """Each group's probes, with those that share their categories made one."""
    return [
        [
            (categories, _Bands.of([probe.window for probe in alike]))
            for (categories, _), alike in groupby(probes, lambda probe: (probe.categories, probe.window.min_wait))
        ]
        for probes in plan.groups
    ]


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

    def _heads(self, categories: Iterable[int], bands: _Bands, now: datetime, depth: int | None) -> list[_Entry]:
        """The oldest tickets of each band, oldest first. Empty bands cost nothing."""
        found: dict[int, list[_Entry]] = {}
        newest = _NEVER if bands.min_wait is None else now - bands.min_wait
        for category in categories:
            for lane in self._lanes[category]:
                at, size = 0, len(lane)
                while at < size and (entry := lane[at])[0] <= newest:
                    band = bisect_left(bands.ends, time_left := entry[2] - now)
                    if band == len(bands.ends):
                        break
                    if time_left <= (start := bands.starts[band]):
                        at = bisect_right(lane, now + start, at, key=_due)
                        continue
                    end = bands.ends[band]
                    after = size if lane[-1][2] - now <= end else bisect_right(lane, now + end, at, key=_due)
                    found.setdefault(band, []).append(entry)
                    if depth != 1:
                        found[band] += [
                            e for e in islice(lane, at + 1, min(after, at + (depth or size))) if e[0] <= newest
                        ]
                    at = after
        return [entry for entries in found.values() for entry in sorted(entries)[:depth]]

    def oldest(self, run: Run, plan: Plan) -> Fetched:
        occupied, catalog = self._occupied, self.catalog
        candidates = []
        for position, classes in enumerate(_classes(catalog, plan)):
            for categories, bands in classes:
                if not categories.intersect(occupied):
                    continue
                for since, pk, _ in self._heads((categories & occupied).to_array(), bands, run.now, plan.depth):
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
        bands = _Bands.of([window])
        return Categories([category for category in occupied if self._heads([category], bands, now, 1)])

    def holders(self, now: datetime) -> set[int]:
        return set()
