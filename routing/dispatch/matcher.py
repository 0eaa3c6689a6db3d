"""Who is offered what. An agent is always offered their own next ticket; rankers decide only who goes first."""

import logging
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from datetime import datetime

from routing.dispatch.contract import Ranker
from routing.run import Backlog, Request, Run, Stale, WaitingTicket, Window
from routing.seats import Seat
from routing.steps.score import checked_scores
from routing.workflows.definition import ONLY_ASSIGN, UP_TO_ASSIGN
from tickets.catalog import Catalog, Categories
from tickets.errors import Unavailable

logger = logging.getLogger(__name__)
_OFFER = Request(offer=True)


@dataclass
class Matcher:
    """Raises Stale when it loses a race. Its owner then reads `seats` and `catalog` again, and repeats the call."""

    backlog: Backlog
    walk: Callable[[Run, Backlog, slice], None]
    catalog: Catalog
    rankers: Sequence[Ranker] = ()
    on_offer: Callable[[Run], None] = lambda run: None
    request: Request = _OFFER
    seats: dict[int, Seat] = field(default_factory=dict)
    """Every available push agent. Change it through `seat` and `unseat`."""
    _plausible: dict[int, list[Seat]] = field(default_factory=dict)

    def seat(self, arriving: Seat) -> None:
        known = self.seats.get(arriving.state.pk)
        if known and known.profile is arriving.profile and known.route is arriving.route:
            known.state = arriving.state
        else:
            self.seats[arriving.state.pk] = arriving
            self._plausible.clear()

    def unseat(self, agent: int) -> None:
        if self.seats.pop(agent, None):
            self._plausible.clear()

    def place(self, ticket: WaitingTicket, now: datetime) -> None:
        """Makes offers until this ticket is taken, or nobody could take it."""
        unable: set[Seat] = set()
        while seat := self._first_choice(ticket, now, unable):
            run = self._offer(seat, now, unable, first_for=ticket.pk)
            if (run and run.candidates[0].pk == ticket.pk) or not self.backlog.waiting([ticket.pk], now):
                return

    def fill(self, seat: Seat, now: datetime) -> None:
        """Makes offers until this agent is full, or nothing is left for them."""
        unable: set[Seat] = set()
        while seat.state.has_room and seat not in unable:
            self._offer(seat, now, unable)

    def sweep(self, clock: Callable[[], datetime]) -> Iterator[None]:
        """Fills everyone for whom something waits. Yields between agents, so that fresh news can go first."""
        waiting: dict[Window, Categories] = {}
        holders = self.backlog.holders(clock())
        for seat in list(self.seats.values()):
            if not seat.state.has_room or self.seats.get(seat.state.pk) is not seat:
                continue
            now = clock()
            groups = seat.groups(self.catalog)
            for window in {group.window for group in groups} - waiting.keys():
                waiting[window] = self.backlog.waiting_categories(window, now)
            if seat.state.pk in holders or any(g.categories.intersect(waiting[g.window]) for g in groups):
                self.fill(seat, now)
                # Forget what has just been drained, or everyone else would look for it too.
                for _, categories, window in groups if seat.state.has_room else ():
                    if seen := categories & waiting[window]:
                        waiting[window] -= seen - self.backlog.waiting_categories(window, now, seen)
            yield

    def _offer(self, seat: Seat, now: datetime, unable: set[Seat], first_for: int | None = None) -> Run | None:
        """Makes one offer, or adds an agent to `unable`. A rival who ranks higher for their ticket goes first."""
        choices: dict[Seat, Run] = {}
        while seat not in choices:
            run = choices[seat] = Run(seat.profile, seat.state, self.catalog, seat.route, now, self.request)
            try:
                self.walk(run, self.backlog, UP_TO_ASSIGN)
            except Unavailable:
                run.candidates = []
            if not run.candidates:
                unable.add(seat)
                return None
            best = min(run.candidates, key=lambda candidate: candidate.rank()).pk
            if best != first_for:
                for ticket in self.backlog.waiting([best], now):
                    seat, first_for = self._first_choice(ticket, now, unable) or seat, best
        run = choices[seat]
        try:
            self.walk(run, self.backlog, ONLY_ASSIGN)
        finally:
            state, revision = self.backlog.agent_state(seat.state.pk), seat.state.revision
            # The revision vouches for the profile, so it stays until the owner has read both again.
            seat.state = state if state.revision == revision else state._replace(revision=revision)
        self.on_offer(run)
        return run

    def _first_choice(self, ticket: WaitingTicket, now: datetime, unable: set[Seat]) -> Seat | None:
        if (attributes := self.catalog.attributes.get(ticket.category)) is None:
            raise Stale
        if ticket.category not in self._plausible:
            self._plausible[ticket.category] = [s for s in self.seats.values() if s.might_take(attributes)]
        free = [s for s in self._plausible[ticket.category] if s.state.has_room and s not in unable]
        if ticket.held_for or ticket.passed_by:
            free = [seat for seat in free if not ticket.is_kept_from(seat.state.pk)]
        ranked = self._ranked(free, ticket) if len(free) > 1 else free
        return next((seat for seat in ranked if seat.group_of(ticket, self.catalog, now) is not None), None)

    def _ranked(self, seats: list[Seat], ticket: WaitingTicket) -> Iterable[Seat]:
        attributes = self.catalog.attributes[ticket.category]
        columns = []
        for ranker in self.rankers:
            try:
                columns.append(checked_scores(ranker.rank(seats, attributes, self.seats.values()), len(seats)))
            except Exception:
                logger.exception("The ranker %s failed", ranker.name)
        # The agent who was created first wins a full tie.
        rows = sorted(zip(*columns, [-seat.state.pk for seat in seats], seats, strict=True), reverse=True)
        return (row[-1] for row in rows)
