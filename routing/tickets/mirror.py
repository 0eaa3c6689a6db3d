"""Making tickets match a helpdesk's, from whatever state they are in. `PUT` and imports come through here."""

from collections.abc import Collection, Mapping, Sequence
from datetime import datetime
from typing import Literal, NamedTuple
from uuid import UUID

from django.db import transaction
from django.utils import timezone

from agents.models import Agent
from routing import assignments
from routing.tickets import intake, lifecycle
from routing.tickets.change import Change, changing, lock_agents
from routing.tickets.inputs import MirroredTicket, TicketEdit
from routing.tickets.runs import finish_calls
from routing.tickets.state import TicketState, own_due_at
from tickets.catalog import identity
from tickets.errors import Conflict, Invalid, path_of
from tickets.models import CLOSED, LIVE, Ticket
from tickets.revisions import current_revisions
from tickets.sql import jsonb, run_sql
from tickets.vocabulary import Vocabulary, vocabulary_at

Result = Literal["created", "updated", "repeated", "differs", "outdated"]
Existing = Literal["keep", "update_changed", "update"]
REASON = "mirrored"


class Scope(NamedTuple):
    """The attributes and keys of `data` that the sender knows about. An update keeps all others."""

    attributes: Collection[str]
    data: Collection[str]


class _Stored(NamedTuple):
    pk: int
    last_sent: UUID
    source_updated_at: datetime | None


def mirror_ticket(sent: MirroredTicket, actor: str, now: datetime | None = None) -> bool:
    """Returns whether the ticket was new. Waits for any remote step that stands before it can be routed."""
    (result,) = mirror_tickets([sent], actor, now, existing="update", listed=False)
    if gated := list(Ticket.objects.filter(external_id=sent.id, ready=False).values_list("pk", flat=True)):
        finish_calls(gated, now)
    return result == "created"


def mirror_tickets(
    sent: Sequence[MirroredTicket],
    actor: str,
    now: datetime | None = None,
    *,
    existing: Existing,
    listed: bool = True,
    scope: Scope | None = None,
) -> list[Result]:
    """All or nothing, for tickets with distinct ids.

    `existing` says what becomes of a ticket that is stored already: `update_changed` leaves it alone if it was
    last sent just like this, so that importing a file again does not undo the routing since.
    """
    now = now or timezone.now()
    revisions = current_revisions()
    vocabulary = vocabulary_at(revisions.attributes)
    intake.check(sent, vocabulary, listed=listed)
    agents = agents_named(sent, listed=listed)
    stored = _stored([ticket.id for ticket in sent])
    new = [ticket for ticket in sent if ticket.id not in stored]
    for at, ticket in enumerate(sent):
        if ticket.status == "assigned" and not ticket.agent and ticket.id not in stored:
            raise Invalid("An assigned ticket needs an agent.", path_of(at if listed else "", "agent"))
    arrivals = intake.prepare([_arrive(ticket, agents, vocabulary, now) for ticket in new], revisions, now)

    with transaction.atomic():
        lock_agents(agents.values())
        # Helpdesks keep someone who has left as the assignee. Their open tickets go to the queue.
        left = set(Agent.objects.filter(pk__in=agents.values(), active=False).values_list("pk", flat=True))
        owners = {
            ticket.id: agents[ticket.agent] for ticket in new if ticket.agent and agents[ticket.agent] not in left
        }
        queued = [ticket for ticket, _ in arrivals if ticket.status == "queued" and ticket.external_id in owners]
        created = {ticket.external_id for ticket in intake.admit(arrivals, actor, now)}
        assignments.assign_by_hand({t.id: owners[t.external_id] for t in queued if t.id}, actor, now)
        if len(created) < len(new):  # Someone else created them meanwhile.
            stored |= _stored([ticket.id for ticket in new if ticket.id not in created])

        results = [_result(ticket, stored.get(ticket.id), existing) for ticket in sent]
        if updates := {stored[t.id].pk: t for t, result in zip(sent, results, strict=True) if result == "updated"}:
            with changing(list(updates), actor, now, agents=agents.values()) as change:
                for state in change.tickets:
                    agent = agents.get(updates[state.id].agent or "")
                    _follow(change, state, updates[state.id], agent, scope, has_left=agent in left)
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
        results = mirror_tickets(sent, actor, existing="keep")
        if "differs" in results:
            raise Conflict("This ticket was last sent with other content.", path_of(results.index("differs"), "id"))
    return results.count("created")


def preview(sent: Sequence[MirroredTicket], existing: Existing) -> list[Result]:
    """What `mirror_tickets` would answer now."""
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


def _follow(
    change: Change, ticket: TicketState, sent: MirroredTicket, agent: int | None, scope: Scope | None, *, has_left: bool
) -> None:
    stored = _Stored(ticket.id, ticket.last_sent, ticket.source_updated_at)
    if _result(sent, stored, "update") != "updated":  # Another came before the lock was taken.
        return
    ticket.source_updated_at = sent.source_updated_at or ticket.source_updated_at
    ticket.last_sent = sent.state_digest()
    if ticket.status in CLOSED and sent.status not in (None, *CLOSED):
        lifecycle.reopen(change, ticket, REASON)
    if ticket.status == "paused" and sent.status in ("queued", "assigned"):
        lifecycle.resume(change, ticket, REASON)
    _copy_content(change, ticket, sent, scope)

    if sent.status not in (None, "queued", "assigned", ticket.status):
        _stop(change, ticket, sent.status)
    if ticket.status in CLOSED:
        ticket.agent_id = agent or ticket.agent_id
    elif ticket.status == "paused":
        ticket.previous_agent_id = agent or ticket.previous_agent_id
    elif agent:
        if not has_left:
            lifecycle.assign(change, ticket, agent, REASON)
    elif sent.status == "assigned":
        if ticket.status not in LIVE:
            raise Invalid(f"The ticket {sent.id!r} is to be assigned, but has no agent.", "agent")
    # An offer is the router's own business: to the helpdesk, that ticket is still unassigned.
    elif ticket.status == "assigned" and (sent.status == "queued" or "agent" in sent.model_fields_set):
        lifecycle.requeue(change, ticket, REASON)


def _copy_content(change: Change, ticket: TicketState, sent: MirroredTicket, scope: Scope | None) -> None:
    """What is in scope but was not sent is removed. What a workflow set stays, until the sender changes it too."""
    edits = {name: value for name, value in sent.given().items() if name in ("subject", "created_at", "due_at")}
    if "due_at" in ticket.derived and sent.due_at == own_due_at(ticket.due_at, ticket.due_from_target, ticket.derived):
        edits.pop("due_at", None)
    if "attributes" in sent.model_fields_set or scope:
        known = scope.attributes if scope else change.vocabulary.kinds
        whole = {name: sent.attributes.get(name, []) for name in (*known, *sent.attributes)}
        edits["attributes"] = {
            name: values
            for name, values in whole.items()
            if name not in ticket.derived or identity({name: values}) != identity({name: ticket.derived[name]})
        }
    if "data" in sent.model_fields_set or scope:
        gone = set(scope.data if scope else ticket.data) - set(ticket.derived.get("data", ()))
        ticket.data = {key: value for key, value in ticket.data.items() if key not in gone} | sent.data
    lifecycle.edit(change, ticket, TicketEdit.model_construct(**edits))


def _stop(change: Change, ticket: TicketState, status: str | None) -> None:
    if ticket.status in CLOSED:
        ticket.status = str(status)
        ticket.events.append((f"ticket.{status}", {"reason": REASON}))
    elif status == "paused":
        lifecycle.pause(change, ticket, REASON)
    else:
        (lifecycle.complete if status == "completed" else lifecycle.cancel)(change, ticket, REASON)
