"""Changing stored tickets: take the locks in the agreed order, edit in memory, write everything at the end."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from copy import copy
from datetime import datetime, timedelta
from functools import cached_property
from typing import Any

from django.db import transaction
from django.utils import timezone

from agents.models import Agent
from routing import assignments
from routing.events.log import record_all
from routing.holds import Hold, hold_ends
from routing.models import Assignment
from routing.records import unknown_ticket
from routing.run import ROUTER
from routing.tickets import flows, store
from routing.tickets.state import TicketState
from routing.workflows.definition import Version
from routing.workflows.published import workflows_at
from tickets.catalog import identity
from tickets.categories import catalog_at
from tickets.models import LIVE, Ticket
from tickets.revisions import current_revisions
from tickets.sql import run_sql

_EDITABLE = ("subject", "category_id", "data", "created_at", "due_at")


class Change:
    def __init__(self, tickets: list[TicketState], actor: str, now: datetime) -> None:
        revisions = current_revisions()
        self.catalog = catalog_at(revisions)
        self.vocabulary = self.catalog.vocabulary
        self.workflows = workflows_at(revisions.workflows)
        self.tickets, self.actor, self.now = tickets, actor, now
        for ticket in tickets:
            ticket.attributes = self.catalog.labels[ticket.category_id]
        self.calls: list[flows.Call] = []
        self._before = {ticket: copy(ticket) for ticket in tickets}
        self._new_owners: dict[TicketState, int] = {}
        self._starting: dict[TicketState, list[Version]] = {}
        self._holding: set[TicketState] = set()
        self._advanced: set[TicketState] = set()

    @cached_property
    def runs(self) -> dict[int, list[flows.Progress]]:
        return store.open_runs([ticket.id for ticket in self.tickets])

    @cached_property
    def live_assignments(self) -> dict[int, int]:
        live = Assignment.objects.filter(ticket__in=[t.id for t in self.tickets], ended_at=None)
        return dict(live.values_list("ticket_id", "id"))

    def end_assignment(self, ticket: TicketState, outcome: str, reason: str) -> None:
        """Takes the ticket from whoever holds it, if anyone does."""
        if ticket.status in LIVE:
            assignments.end(self.live_assignments[ticket.id], outcome, reason, self.actor, self.now)
            ticket.status, ticket.agent_id = "queued", None
            self._before[ticket].status, self._before[ticket].agent_id = "queued", None

    def give(self, ticket: TicketState, agent: int) -> None:
        """Assigns a queued ticket by hand, once it has been written. The agent must be among those locked."""
        self._new_owners[ticket] = agent

    def hold(self, ticket: TicketState, *, wanted: bool = True) -> None:
        """Holds it for its previous agent, if they could take it as it stands when the change is written."""
        (self._holding.add if wanted else self._holding.discard)(ticket)
        ticket.held_until = None

    def start_workflows(self, ticket: TicketState, versions: list[Version]) -> None:
        """They start when the change is written, so that they see all of it."""
        self._starting[ticket] = versions

    def stop_runs(self, ticket: TicketState, why: str, name: str | None = None) -> None:
        for run in self.runs[ticket.id]:
            if name in (None, run.version.name):
                run.stop(self.now, why)
                self._starting.setdefault(ticket, [])

    def advance(self, ticket: TicketState, answers: Mapping[flows.Progress, object] | None = None) -> None:
        self._advanced.add(ticket)
        self.calls += flows.advance(self.runs[ticket.id], ticket, self.vocabulary, self.now, answers)

    def write(self) -> None:
        for ticket, versions in self._starting.items():
            self.runs[ticket.id] += [flows.Progress.start(version, self.now) for version in versions]
            self.advance(ticket)
        moved = [t for t in self.tickets if identity(t.attributes) != identity(self._before[t].attributes)]
        store.categorise(moved, self.catalog)
        self._settle_holds(self._holding | {ticket for ticket in moved if ticket.held_until})
        changed = [ticket for ticket in self.tickets if self._note_edits(ticket)]
        store.update(changed)
        store.save_runs(((t.id, run) for t in self._advanced for run in self.runs[t.id]), self.now)
        record_all(store.events_of(self.tickets), self.actor, self.now)
        assignments.assign_by_hand({t.id: agent for t, agent in self._new_owners.items()}, self.actor, self.now)

    def _settle_holds(self, tickets: Iterable[TicketState]) -> None:
        """A hold that has begun keeps its end."""
        holds = {
            ticket: Hold(ticket.id, ticket.previous_agent_id, ticket.category_id)
            for ticket in tickets
            if ticket.previous_agent_id and ticket.status == "queued"
        }
        ends = hold_ends(list(holds.values()), self.now)
        for ticket in holds:
            ticket.held_until = (ticket.held_until or ends[ticket.id]) if ticket.id in ends else None

    def _note_edits(self, ticket: TicketState) -> bool:
        """Adds the event that says what was edited, and returns whether the row needs writing."""
        before = self._before[ticket]
        changed = [name for name in store.COLUMNS if getattr(ticket, name) != getattr(before, name)]
        if edited := [name.replace("category_id", "attributes") for name in changed if name in _EDITABLE]:
            data: dict[str, Any] = {"changed": edited, "attributes": self.vocabulary.shown(ticket.attributes)}
            ticket.events.append(("ticket.updated", data))
        if ticket.ready and not before.ready:
            ticket.events.append(("ticket.ready", {}))
        return bool(changed)

    def lease_calls(self, extra: timedelta) -> None:
        """Keeps others from making the due remote calls, for as long as this process could need."""
        for call in self.calls:
            call.run.wake_at = self.now + timedelta(milliseconds=call.step.timeout_ms) + extra


def lock_agents(pks: Iterable[int]) -> None:
    if wanted := list(pks):
        list(Agent.objects.filter(pk__in=wanted).order_by("pk").select_for_update(no_key=True).values_list("pk"))


@contextmanager
def changing(
    pks: Sequence[int], actor: str = ROUTER, now: datetime | None = None, *, agents: Iterable[int] = ()
) -> Iterator[Change]:
    """Locks tickets, their holders, and any `agents` who may receive one. Writes them when the block ends."""
    needed = set(agents)
    holders = Ticket.objects.filter(pk__in=pks, status__in=LIVE).values_list("agent_id", flat=True)
    needed.update(holders)
    while True:
        with transaction.atomic():
            lock_agents(needed)
            tickets = store.lock(pks)
            unlocked = {t.agent_id for t in tickets if t.agent_id and t.status in LIVE} - needed
            if not unlocked:
                change = Change(tickets, actor, now or timezone.now())
                yield change
                change.write()
                return
            # A ticket was claimed meanwhile. Its holder must be locked before it, so let go and start again.
            needed |= unlocked
            transaction.set_rollback(True)


def ticket_pk(ticket_id: str) -> int:
    for (pk,) in run_sql("SELECT id FROM tickets_ticket WHERE external_id = $1", ticket_id):
        return int(pk)
    raise unknown_ticket(ticket_id)
