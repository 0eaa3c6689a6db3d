"""New tickets. The API, bulk calls, imports and the admin all come through here."""

from collections.abc import Sequence
from contextlib import nullcontext
from datetime import datetime
from typing import NamedTuple

from django.db import transaction
from django.utils import timezone

from routing.events.log import record_all
from routing.models import Trigger
from routing.tickets import flows, store
from routing.tickets.inputs import NewTicket
from routing.tickets.runs import LEASE_MARGIN, finish_calls
from routing.tickets.state import TicketState
from routing.workflows.published import workflows_at
from tickets.categories import catalog_at
from tickets.errors import Conflict, Invalid, path_of
from tickets.models import Ticket
from tickets.revisions import Revisions, current_revisions
from tickets.vocabulary import Vocabulary


class Arrival(NamedTuple):
    ticket: TicketState
    runs: list[flows.Progress]


def arrive(sent: NewTicket, vocabulary: Vocabulary, now: datetime) -> TicketState:
    """A ticket as it is before any workflow. Its attributes must have been checked."""
    created_at = sent.created_at or now
    attributes = {name: values for name, values in sent.attributes.items() if values}
    ticket = TicketState(sent.id, created_at, created_at, 0, sent.subject, attributes, data=sent.data)
    ticket.first_sent = ticket.last_sent = sent.content_digest()
    ticket.set_due(sent.due_at, vocabulary, now)
    return ticket


def check(sent: Sequence[NewTicket], vocabulary: Vocabulary, *, listed: bool = True) -> None:
    """Raises Invalid for attributes that these tickets cannot have. Paths start `[3].` if they are `listed`."""
    faults = [
        fault
        for at, ticket in enumerate(sent)
        for fault in vocabulary.faults(ticket.attributes, at if listed else "", "attributes")
    ]
    if faults:
        raise Invalid.of(faults)


def prepare(tickets: Sequence[TicketState], revisions: Revisions, now: datetime) -> list[Arrival]:
    """Takes each queued ticket through its workflows as far as can be done now, and commits new categories."""
    catalog = catalog_at(revisions)
    versions = workflows_at(revisions.workflows).on(Trigger.CREATED)
    arrivals = [
        Arrival(t, [flows.Progress.start(version, now) for version in versions if t.closed_at is None]) for t in tickets
    ]
    for ticket, runs in arrivals if versions else ():
        flows.advance(runs, ticket, catalog.vocabulary, now)
    store.categorise(tickets, catalog)
    return arrivals


def admit(arrivals: Sequence[Arrival], actor: str, now: datetime) -> list[TicketState]:
    """Stores the tickets whose ids are free, and returns them."""
    created = store.insert([ticket for ticket, _ in arrivals], actor, now)
    store.save_runs(((ticket.id, run) for ticket, runs in arrivals if ticket.id for run in runs), now)
    record_all(store.events_of(created), actor, now)
    return created


def create_ticket(sent: NewTicket, actor: str, now: datetime | None = None, revisions: Revisions | None = None) -> bool:
    """Returns False for a repeat. Waits for any remote step that stands before the ticket can be routed."""
    return bool(_create([sent], actor, now, revisions or current_revisions(), listed=False))


def create_tickets(sent: Sequence[NewTicket], actor: str, now: datetime | None = None) -> int:
    """All or nothing. Returns how many were new. Remote steps are left to the scheduler."""
    return _create(sent, actor, now, current_revisions(), listed=True)


def _create(
    sent: Sequence[NewTicket], actor: str, fixed_now: datetime | None, revisions: Revisions, *, listed: bool
) -> int:
    now = fixed_now or timezone.now()
    vocabulary = catalog_at(revisions).vocabulary
    check(sent, vocabulary, listed=listed)
    tickets = [arrive(ticket, vocabulary, now) for ticket in sent]
    first_of_each_id = list({ticket.external_id: ticket for ticket in reversed(tickets)}.values())[::-1]
    arrivals = prepare(first_of_each_id, revisions, now)
    calling = [] if listed else [run for run in arrivals[0].runs if run.calling]
    for run in calling:
        run.wake_at = now + LEASE_MARGIN

    is_one_statement = not listed and not arrivals[0].runs
    with nullcontext() if is_one_statement else transaction.atomic():
        created = admit(arrivals, actor, now)
        if len(created) < len(tickets):
            _refuse_clashes(tickets, listed=listed)
    if calling and created:
        finish_calls([created[0].id], fixed_now, leased=True)
    return len(created)


def _refuse_clashes(tickets: Sequence[TicketState], *, listed: bool) -> None:
    stored = Ticket.objects.filter(external_id__in=[ticket.external_id for ticket in tickets if not ticket.id])
    first_sent = dict(stored.values_list("external_id", "first_sent"))
    for at, ticket in enumerate(tickets):
        if first_sent.get(ticket.external_id, ticket.first_sent) != ticket.first_sent:
            message = f"The ticket {ticket.external_id!r} was first sent with other content."
            raise Conflict(message, path_of(at if listed else "", "id"))
