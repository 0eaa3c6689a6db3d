"""Making tickets match a helpdesk's, from whatever state they are in. `PUT` and imports come through here."""

from collections.abc import Mapping, Sequence
from datetime import datetime
from typing import Literal, NamedTuple
from uuid import UUID

from django.db import transaction
from django.utils import timezone

from agents.models import Agent
from routing import assignments
from routing.tickets import intake
from routing.tickets.change import changing, lock_agents
from routing.tickets.following import Scope, follow
from routing.tickets.inputs import MirroredTicket
from routing.tickets.runs import finish_calls
from routing.tickets.state import TicketState
from tickets.errors import Conflict, Invalid, path_of
from tickets.models import CLOSED, Ticket
from tickets.revisions import current_revisions
from tickets.sql import jsonb, run_sql
from tickets.vocabulary import Vocabulary, vocabulary_at

Result = Literal["created", "updated", "repeated", "differs", "outdated"]
Existing = Literal["keep", "update_changed", "update"]


class _Stored(NamedTuple):
    pk: int
    last_sent: UUID
    source_updated_at: datetime | None


class Batch(NamedTuple):
    """Tickets with distinct ids, and all that can be worked out for them before a lock is taken."""

    sent: Sequence[MirroredTicket]
    now: datetime
    agents: dict[str, int]
    stored: dict[str, _Stored]
    arrivals: list[intake.Arrival]


def mirror_ticket(sent: MirroredTicket, actor: str, now: datetime | None = None) -> bool:
    """Returns whether the ticket was new. Waits for any remote step that stands before it can be routed."""
    (result,) = write(prepare([sent], now, listed=False), actor, "update")
    if gated := list(Ticket.objects.filter(external_id=sent.id, ready=False).values_list("pk", flat=True)):
        finish_calls(gated, now)
    return result == "created"


def prepare(sent: Sequence[MirroredTicket], now: datetime | None = None, *, listed: bool = True) -> Batch:
    now = now or timezone.now()
    revisions = current_revisions()
    vocabulary = vocabulary_at(revisions.attributes)
    intake.check(sent, vocabulary, listed=listed)
    agents = agents_named(sent, listed=listed)
    stored = _stored([ticket.id for ticket in sent])
    for at, ticket in enumerate(sent):
        if ticket.status == "assigned" and not ticket.agent and ticket.id not in stored:
            raise Invalid("An assigned ticket needs an agent.", path_of(at if listed else "", "agent"))
    new = [_arrive(ticket, agents, vocabulary, now) for ticket in sent if ticket.id not in stored]
    return Batch(sent, now, agents, stored, intake.prepare(new, revisions, now))


@transaction.atomic
def write(batch: Batch, actor: str, existing: Existing, scope: Scope | None = None) -> list[Result]:
    """`existing` says what becomes of a ticket that is stored already.

    `update_changed` leaves it alone if it was last sent just like this, so that importing a file again does not
    undo the routing since.
    """
    sent, now, agents, stored, arrivals = batch
    lock_agents(agents.values())
    # Helpdesks keep someone who has left as the assignee. Their open tickets go to the queue.
    left = set(Agent.objects.filter(pk__in=agents.values(), active=False).values_list("pk", flat=True))
    owners = {ticket.id: agents[ticket.agent] for ticket in sent if ticket.agent and agents[ticket.agent] not in left}
    created = intake.admit(arrivals, actor, now)
    taken = {t.id: owners[t.external_id] for t in created if t.status == "queued" and t.external_id in owners}
    assignments.assign_by_hand(taken, actor, now)
    if len(created) < len(arrivals):  # Someone else created them meanwhile.
        stored = stored | _stored([ticket.external_id for ticket, _ in arrivals if not ticket.id])

    results = [_result(ticket, stored.get(ticket.id), existing) for ticket in sent]
    if updates := {stored[t.id].pk: t for t, result in zip(sent, results, strict=True) if result == "updated"}:
        with changing(list(updates), actor, now, agents=agents.values()) as change:
            for state in change.tickets:
                update, agent = updates[state.id], agents.get(updates[state.id].agent or "")
                # Another update may have come before the lock was taken.
                if _result(update, _Stored(state.id, state.last_sent, state.source_updated_at), "update") == "updated":
                    follow(change, state, update, agent, scope, has_left=agent in left)
    return results


def create_in_any_state(sent: Sequence[MirroredTicket], actor: str) -> int:
    """As `intake.create_tickets`, for tickets that may arrive closed, paused or owned."""
    if not any(ticket.status or ticket.agent or ticket.source_updated_at for ticket in sent):
        return intake.create_tickets(sent, actor)
    first: dict[str, MirroredTicket] = {}
    for at, ticket in enumerate(sent):
        if first.setdefault(ticket.id, ticket) is not ticket:
            raise Invalid("An earlier ticket in this list has the same id.", path_of(at, "id"))
    with transaction.atomic():
        results = write(prepare(sent), actor, "keep")
        if "differs" in results:
            raise Conflict("This ticket was last sent with other content.", path_of(results.index("differs"), "id"))
    return results.count("created")


def preview(sent: Sequence[MirroredTicket], existing: Existing) -> list[Result]:
    """What `write` would answer now."""
    stored = _stored([ticket.id for ticket in sent])
    return [_result(ticket, stored.get(ticket.id), existing) for ticket in sent]


def _result(sent: MirroredTicket, stored: _Stored | None, existing: Existing) -> Result:
    if stored is None:
        return "created"
    # The same state with the same time on it is a retry, which must not undo the routing since.
    is_retry = sent.source_updated_at is not None and sent.source_updated_at == stored.source_updated_at
    if (is_retry or existing != "update") and stored.last_sent == sent.state_digest():
        return "repeated"
    if _is_older(sent, stored.source_updated_at):
        return "outdated"
    return "differs" if existing == "keep" else "updated"


def _is_older(sent: MirroredTicket, known: datetime | None) -> bool:
    return bool(sent.source_updated_at and known and sent.source_updated_at < known)


def agents_named(sent: Sequence[MirroredTicket], *, listed: bool = True) -> dict[str, int]:
    names = {ticket.agent for ticket in sent if ticket.agent}
    agents = dict(Agent.objects.filter(external_id__in=names).values_list("external_id", "pk"))
    for at, ticket in enumerate(sent):
        if ticket.agent and ticket.agent not in agents:
            raise Invalid(f"There is no agent {ticket.agent!r}.", path_of(at if listed else "", "agent"))
    return agents


def _stored(ids: Sequence[str]) -> dict[str, _Stored]:
    rows = run_sql(
        "SELECT t.* FROM jsonb_array_elements_text($1) sent, LATERAL "
        "(SELECT external_id, id, last_sent, source_updated_at FROM tickets_ticket WHERE external_id = sent LIMIT 1) t",
        jsonb(ids),
        batch=len(ids),
    )
    return {row[0]: _Stored(*row[1:]) for row in rows}


def _arrive(sent: MirroredTicket, agents: Mapping[str, int], vocabulary: Vocabulary, now: datetime) -> TicketState:
    """A closed or paused ticket is stored as such, so that it is never queued, even for a moment."""
    ticket = intake.arrive(sent, vocabulary, now)
    agent = agents.get(sent.agent or "")
    if sent.status or sent.agent:
        ticket.last_sent = sent.state_digest()
    ticket.source_updated_at = sent.source_updated_at
    if sent.status in CLOSED:
        ticket.status, ticket.closed_at, ticket.agent_id = sent.status, now, agent
    elif sent.status == "paused":
        ticket.status, ticket.paused_at, ticket.previous_agent_id = "paused", now, agent
    return ticket
