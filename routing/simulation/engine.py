"""A virtual clock and a list of what happens next. Every decision is left to the code that production runs."""

from collections.abc import Callable, Iterator
from copy import deepcopy
from datetime import datetime, timedelta
from heapq import heappop, heappush
from itertools import count
from typing import Any

from agents.state import AgentState
from routing.backlog.memory import MemoryBacklog
from routing.dispatch.matcher import Matcher
from routing.models import Trigger
from routing.run import Backlog, Request, Run, WaitingTicket
from routing.seats import Seat
from routing.simulation.openings import next_opening, thresholds
from routing.simulation.policy import Policy
from routing.simulation.scenario import Scenario, Shift
from routing.simulation.trace import Fate, Trace
from routing.simulation.unserved import note_unserved
from routing.tickets import flows
from routing.tickets.state import TicketState
from routing.workflows.definition import route_for, walk
from scoring.remote import RemoteFailure
from tickets.errors import Invalid, Unavailable

OnProgress = Callable[[int], None]
"""Told how many tickets have left the queue. It may raise, to stop the run."""

REPORT_EVERY = 256
# Production would go on without the task, but here each call costs its timeout and the result would mislead.
REMOTE_FAILURES_TO_STOP = 10
_NO_DATA: dict[str, Any] = {}
_NOTHING: list[Any] = []


def play(scenario: Scenario, policy: Policy, on_progress: OnProgress = lambda done: None) -> Trace:
    try:
        return _Engine(scenario, policy).run(on_progress)
    except OverflowError:
        raise Invalid("The work would go on past the year 9999. Handling times must be in seconds.") from None


class _Engine:
    def __init__(self, scenario: Scenario, policy: Policy) -> None:
        self.scenario = scenario
        self.now = scenario.start
        self.trace = Trace(len(scenario.arrivals), self.now)
        self.backlog = MemoryBacklog(catalog := scenario.catalog())
        workflows = policy.workflows
        self.ticket_workflows = workflows.on(Trigger.CREATED)
        rankers = workflows.default.definition.settings.rankers
        # Nobody reads the runners-up, so only the winner need be exact.
        self.matcher = Matcher(self.backlog, self._walk, catalog, rankers, self._assigned, Request(depth=1))

        self.agenda: list[tuple[datetime, int, Callable[..., None], tuple[Any, ...]]] = []
        self.sequence = count()
        # What has changed at this instant.
        self.fresh_tickets: list[TicketState] = []
        self.fresh_seats: list[Seat] = []
        self.left_at: dict[Seat, datetime] = {}

        self.seats = []
        for profile, capacity, shifts in scenario.staff:
            state = self.backlog.agents[profile.pk] = AgentState(profile.pk, 0, "away", capacity, 0, 0, self.now, [])
            self.seats.append(seat := Seat(profile, state, route_for(catalog, workflows.for_agent(profile), profile)))
            if shifts is None:
                self._become_available(seat)
            else:
                self._await_shift(seat, iter(shifts))
        self.thresholds = {window for route in {seat.route for seat in self.seats} for window in thresholds(route)}

    def run(self, on_progress: OnProgress) -> Trace:
        """Ends because nothing is put on the agenda more than a fixed number of times for a ticket or a shift."""
        agenda, arrivals, waiting = self.agenda, self.scenario.arrivals, self.backlog.tickets
        arrived, total = 0, len(arrivals)
        for turn in count():
            if arrived < total and not (agenda and agenda[0][0] < arrivals[arrived].created_at):
                now = self.now = self.trace.end = arrivals[arrived].created_at
            elif agenda:
                now = self.now = agenda[0][0]
            else:
                break
            while agenda and agenda[0][0] == now:
                _, _, happen, arguments = heappop(agenda)
                happen(*arguments)
            while arrived < total and arrivals[arrived].created_at == now:
                self._arrive(arrived)
                arrived += 1
            self._dispatch(now)
            if self.backlog.failures_in_a_row:
                self._stop_if_remote_is_down()
            if not turn % REPORT_EVERY:
                on_progress(arrived - len(waiting))
        note_unserved(self.trace, self.backlog, self.seats)
        on_progress(total)
        return self.trace

    def _at(self, moment: datetime, happen: Callable[..., None], *arguments: object) -> None:
        heappush(self.agenda, (moment, next(self.sequence), happen, arguments))

    def _dispatch(self, now: datetime) -> None:
        """As the dispatcher follows its news: first the tickets, then the agents."""
        waiting = self.backlog.tickets
        if tickets := self.fresh_tickets:
            self.matcher.catalog = self.backlog.catalog
            for ticket in tickets:
                if ticket.id in waiting:
                    self.matcher.place(
                        WaitingTicket(ticket.id, ticket.category_id, ticket.waiting_since, ticket.due_at), now
                    )
                    if ticket.id in waiting:
                        self._leave_waiting(ticket)
            tickets.clear()
        if seats := self.fresh_seats:
            for seat in seats:
                if waiting:
                    self.matcher.fill(seat, now)
            seats.clear()

    def _walk(self, run: Run, backlog: Backlog, part: slice) -> None:
        try:
            walk(run, backlog, part)
        except Unavailable as error:
            # Production would try again every second, for ever. The matcher would swallow this kind of error.
            raise Invalid(str(error)) from None

    # Tickets

    def _arrive(self, place: int) -> None:
        name, now, attributes, _, _, due_at, subject, data = self.scenario.arrivals[place]
        ticket = TicketState(name, now, now, place, subject, attributes, 0, dict(data) if data else _NO_DATA)
        ticket.set_due(due_at, self.scenario.vocabulary, now)
        if self.ticket_workflows:
            ticket.data = deepcopy(ticket.data)
            self._advance(ticket, [flows.Progress.start(version, now) for version in self.ticket_workflows])
        else:
            ticket.derived, ticket.events = _NO_DATA, _NOTHING  # Only workflows add to these, and a million add up.
            self.backlog.add(ticket, self.scenario.categories[place])
            self.fresh_tickets.append(ticket)

    def _advance(self, ticket: TicketState, runs: list[flows.Progress]) -> None:
        """Takes the due steps of its ticket workflows, and queues it. Remote calls take no virtual time."""
        answers: dict[flows.Progress, object] = {}
        while calls := flows.advance(runs, ticket, self.scenario.vocabulary, self.now, answers):
            answers = {call.run: call.make() for call in calls}
            for run, step, _ in calls:
                succeeded = not isinstance(answers[run], RemoteFailure)
                self.backlog.circuit_report(step.circuit, self.now, succeeded=succeeded)
            self._stop_if_remote_is_down()
        for run in runs:
            self.trace.failures.update(f"step:{entry['step']}" for entry in run.history if "error" in entry)
            run.history.clear()
        ticket.events.clear()
        self.backlog.add(ticket)
        self.fresh_tickets.append(ticket)
        if wake_at := min((run.wake_at for run in runs if run.wake_at), default=None):
            self._at(wake_at, self._end_wait, ticket.id, runs)

    def _end_wait(self, place: int, runs: list[flows.Progress]) -> None:
        if place in self.backlog.tickets:
            ticket = self.backlog.remove(place)
            self.trace.judge(place, ticket.due_at, self.now)
            self._advance(ticket, runs)

    def _leave_waiting(self, ticket: TicketState) -> None:
        """Nobody took it. Comes back when its customer gives up, or when it enters a group by the passing of time."""
        patience = self.scenario.arrivals[ticket.id].patience_seconds
        if patience is not None and self.now == ticket.created_at:
            self._at(self.now + timedelta(seconds=patience), self._abandon, ticket.id)
        if moment := next_opening(ticket, self.thresholds, self.now):
            self._at(moment, self._look_again, ticket.id)

    def _look_again(self, place: int) -> None:
        if ticket := self.backlog.tickets.get(place):
            self.fresh_tickets.append(ticket)

    def _abandon(self, place: int) -> None:
        if place in self.backlog.tickets:
            self.trace.fate[place] = Fate.ABANDONED
            self.trace.judge(place, self.backlog.remove(place).due_at, self.now)

    def _assigned(self, run: Run) -> None:
        ticket, trace, now = run.candidates[0], self.trace, run.now
        place = ticket.pk
        trace.fate[place] = Fate.SERVED
        trace.wait[place] = (now - ticket.waiting_since).total_seconds()
        trace.agent[place] = run.agent.pk
        trace.order.append(place)
        trace.by_group[run.group_name].append(place)
        trace.judge(place, ticket.due_at, now)
        for effect in run.effects:
            if effect.failure:
                trace.failures[effect.label] += 1
        done_at = now + timedelta(0, self.scenario.arrivals[place].handle_seconds)
        self._at(done_at, self._finish, self.matcher.seats[run.agent.pk], ticket.category)

    def _stop_if_remote_is_down(self) -> None:
        for task, failures in self.backlog.failures_in_a_row.items():
            if failures >= REMOTE_FAILURES_TO_STOP:
                raise Unavailable(f"The remote task {task} failed {failures} times in a row. Is its worker running?")

    # Agents

    def _finish(self, seat: Seat, category: int) -> None:
        self.backlog.finish(seat.state.pk, category, self.now)
        seat.state = self.backlog.agents[seat.state.pk]
        self.trace.end = self.now
        self.fresh_seats.append(seat)
        if self.left_at and not seat.state.load:
            self._end_overtime(seat)

    def _await_shift(self, seat: Seat, shifts: Iterator[Shift]) -> None:
        if shift := next(shifts, None):
            self._at(shift.start, self._become_available, seat)
            self._at(shift.end, self._end_shift, seat, shifts)

    def _become_available(self, seat: Seat) -> None:
        self._end_overtime(seat)
        seat.state = self.backlog.agents[seat.state.pk] = seat.state._replace(status="available", idle_since=self.now)
        self.matcher.seat(seat)
        self.fresh_seats.append(seat)

    def _end_shift(self, seat: Seat, shifts: Iterator[Shift]) -> None:
        """They take nothing new, and finish what they hold."""
        seat.state = self.backlog.agents[seat.state.pk] = seat.state._replace(status="away")
        self.matcher.unseat(seat.state.pk)
        if seat.state.load:
            self.left_at[seat] = self.now
        self._await_shift(seat, shifts)

    def _end_overtime(self, seat: Seat) -> None:
        if left_at := self.left_at.pop(seat, None):
            self.trace.overtime[seat.state.pk] += (self.now - left_at).total_seconds()
