"""Bringing one stored ticket into the state that its helpdesk reports."""

from collections.abc import Collection
from typing import NamedTuple

from routing.tickets import lifecycle
from routing.tickets.change import Change
from routing.tickets.inputs import MirroredTicket, TicketEdit
from routing.tickets.state import TicketState, own_due_at
from tickets.catalog import identity
from tickets.errors import Invalid
from tickets.models import CLOSED, LIVE

REASON = "mirrored"


class Scope(NamedTuple):
    """The attributes and keys of `data` that the sender knows about. An update keeps all others."""

    attributes: Collection[str]
    data: Collection[str]


def follow(
    change: Change, ticket: TicketState, sent: MirroredTicket, agent: int | None, scope: Scope | None, *, has_left: bool
) -> None:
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
