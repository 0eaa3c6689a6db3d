"""Push in production. It follows the event feed, so no wake-up depends on Redis, and sweeps for what time changes."""

from collections.abc import Callable, Iterator, Sequence
from datetime import datetime
from functools import partial
from time import monotonic

from django.utils import timezone

from agents.state import push_states
from routing.backlog.postgres import POSTGRES
from routing.dispatch.matcher import Matcher
from routing.events.feed import last_number, number_events
from routing.execution.chain import run_eagerly
from routing.run import Stale, Window
from routing.seats import seats_of
from routing.workflows.published import workflows_at
from tickets.categories import catalog_at, current_catalog
from tickets.revisions import Revisions, current_revisions
from tickets.sql import run_sql

# With the time a sweep takes, this keeps a passing threshold within the two seconds that timers promise.
SWEEP_EVERY_SECONDS = 1.0
# How long a sweep may run before news is looked at again.
SWEEP_SLICE_SECONDS = 0.01
# Past this many events at once, one sweep is cheaper than following each.
MOST_EVENTS = 200
ATTEMPTS = 5

_FREE_AGENTS = "SELECT id, revision, load FROM agents_agent WHERE push AND status = 'available' AND load < capacity"
_NEWS = """
    SELECT sequence, ticket_id, agent_id, assignment_id FROM routing_event
    WHERE sequence > $1::bigint ORDER BY sequence LIMIT $2
"""


class Dispatcher:
    """Several may run at once: each offer is a claim, and only one claim wins."""

    def __init__(self, clock: Callable[[], datetime] = timezone.now) -> None:
        self.clock = clock
        self.cursor = last_number()
        self.matcher = Matcher(POSTGRES, run_eagerly, current_catalog())
        self._sweep: Iterator[None] | None = None
        self._sweep_at = 0.0
        self._revisions: Revisions | None = None

    def tick(self) -> bool:
        """Returns whether there is more to do at once."""
        numbered = self.follow_news()
        if self._sweep is None and monotonic() >= self._sweep_at:
            self._sweep, self._sweep_at = self._sweeping(), monotonic() + SWEEP_EVERY_SECONDS
        if self._sweep is not None:
            pause_at = monotonic() + SWEEP_SLICE_SECONDS
            try:
                if not any(monotonic() > pause_at for _ in self._sweep):
                    self._sweep = None
            except Stale:
                self._sweep, self._sweep_at = None, 0
        return self._sweep is not None or numbered > MOST_EVENTS

    def sweep(self) -> None:
        for _ in self._sweeping():
            pass

    def _sweeping(self) -> Iterator[None]:
        if self._revisions is None:
            self._refresh(None)
        now = self.clock()
        if (free := run_sql(_FREE_AGENTS)) and (POSTGRES.holders(now) or POSTGRES.waiting_categories(Window(), now)):
            # Events keep the seats current. This repairs any that they missed.
            known = {pk: (s.state.revision, s.state.load) for pk, s in self.matcher.seats.items()}
            self._refresh([pk for pk, revision, load in free if known.get(pk) != (revision, load)])
            yield from self.matcher.sweep(self.clock)

    def follow_news(self) -> int:
        """Acts on the events since the last call. Returns how many it numbered."""
        numbered = number_events()
        news = run_sql(_NEWS, self.cursor, MOST_EVENTS + 1)
        if len(news) > MOST_EVENTS:
            self.cursor, self._sweep_at = last_number(), 0
            self._refresh(None)
        elif news:
            # The assignments of an agent who pulls are no concern of push.
            seats = self.matcher.seats
            agents = list(dict.fromkeys(a for _, _, a, assignment in news if a and (a in seats or not assignment)))
            self._refresh(agents)
            self.cursor = news[-1][0]
            if self.matcher.seats:
                for ticket in dict.fromkeys(ticket for _, ticket, *_ in news if ticket):
                    self._attempt(partial(self._place, ticket))
                for agent in agents:
                    self._attempt(partial(self._fill, agent))
        return numbered

    def _place(self, pk: int) -> None:
        for ticket in POSTGRES.waiting([pk], now := self.clock()):
            self.matcher.place(ticket, now)

    def _fill(self, agent: int) -> None:
        if seat := self.matcher.seats.get(agent):
            self.matcher.fill(seat, self.clock())

    def _attempt(self, match: Callable[[], None]) -> None:
        """What still loses after a few attempts is left to the sweep."""
        for attempt in range(ATTEMPTS):
            try:
                match()
            except Stale:
                self._refresh(None if attempt else [])
            else:
                return

    def _refresh(self, agents: Sequence[int] | None) -> None:
        """Reads these agents again (None: all), and everyone if the workflows or attributes have changed."""
        revisions, old = current_revisions(), self._revisions
        if old is None or (old.attributes, old.workflows) != (revisions.attributes, revisions.workflows):
            agents, self._sweep_at = None, 0
        states = [] if agents == [] else push_states(agents)
        matcher = self.matcher
        matcher.catalog = current_catalog() if states else catalog_at(revisions)
        matcher.rankers = workflows_at(revisions.workflows).default.definition.settings.rankers
        for gone in set(matcher.seats if agents is None else agents) - {state.pk for state in states}:
            matcher.unseat(gone)
        for seat in seats_of(states, revisions, matcher.catalog):
            matcher.seat(seat)
        self._revisions = revisions
