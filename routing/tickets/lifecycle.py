"""What can happen to a stored ticket. Each transition takes an open Change and one of its tickets."""

from collections.abc import Callable, Collection
from datetime import datetime
from functools import partial

from agents.models import Agent
from routing import assignments
from routing.models import Outcome, Trigger
from routing.tickets.change import Change, changing, ticket_pk
from routing.tickets.inputs import TicketEdit
from routing.tickets.runs import finish_calls
from routing.tickets.state import TicketState
from tickets.errors import Conflict, Invalid, parse
from tickets.models import CLOSED, LIVE

Transition = Callable[[Change, TicketState], None]
OPEN = ("queued", *LIVE, "paused")


def apply(
    ticket_id: str,
    transition: Transition,
    actor: str,
    now: datetime | None = None,
    agents: Collection[int] = (),
) -> None:
    """Runs one transition on one ticket, in a transaction of its own."""
    pk = ticket_pk(ticket_id)
    with changing([pk], actor, now, agents=agents) as change:
        for ticket in change.tickets:
            transition(change, ticket)
    if change.calls:
        finish_calls([pk], now)


def assign_to(ticket_id: str, agent_id: str, actor: str, now: datetime | None = None, reason: str = "") -> None:
    agent = Agent.objects.filter(external_id=agent_id).values_list("pk", flat=True).first()
    if agent is None:
        raise Invalid(f"There is no agent {agent_id!r}.", "agent")
    apply(ticket_id, partial(assign, agent=agent, reason=reason), actor, now, agents=[agent])


def _require(ticket: TicketState, allowed: Collection[str], done: str) -> None:
    if ticket.status not in allowed:
        raise Conflict(f"The ticket is {ticket.status}, so it cannot be {done}.", "status")


def edit(change: Change, ticket: TicketState, edits: TicketEdit) -> None:
    given = edits.model_fields_set
    if "subject" in given:
        ticket.subject = edits.subject
    if edits.created_at and edits.created_at != ticket.created_at:
        ticket.waiting_since += edits.created_at - ticket.created_at
        ticket.created_at = edits.created_at
    if edits.attributes:
        ticket.set_attributes(edits.attributes, change.vocabulary)
    if edits.data:
        merged = {key: v for key, v in (ticket.data | edits.data).items() if v is not None or key not in edits.data}
        ticket.data = parse(TicketEdit, {"data": merged}).data
    if "due_at" in given or ticket.due_from_target:
        ticket.set_due(edits.due_at, change.vocabulary, change.now)
    overwritten = {*edits.attributes, *given & {"due_at"}}
    ticket.derived = {name: own for name, own in ticket.derived.items() if name not in overwritten}


def assign(change: Change, ticket: TicketState, agent: int, reason: str = "") -> None:
    """A manual assignment or transfer. Skills and capacity bind only routing."""
    _require(ticket, OPEN, "assigned")
    if ticket.agent_id == agent:
        assignments.accept(change.live_assignments[ticket.id], change.actor, change.now)
        ticket.status = "assigned"
        return
    if ticket.status == "paused":
        resume(change, ticket)
    change.end_assignment(ticket, Outcome.TRANSFERRED, reason)
    change.give(ticket, agent)


def requeue(change: Change, ticket: TicketState, reason: str = "", edits: TicketEdit | None = None) -> None:
    """Takes the ticket from its holder and routes it afresh, with its age."""
    _require(ticket, ("queued", *LIVE), "requeued")
    change.end_assignment(ticket, Outcome.REQUEUED, reason)
    change.hold(ticket, wanted=False)
    if edits:
        edit(change, ticket, edits)


def complete(change: Change, ticket: TicketState, reason: str = "") -> None:
    _require(ticket, OPEN, "completed")
    if ticket.status == "assigned":
        holder = ticket.agent_id
        change.end_assignment(ticket, Outcome.COMPLETED, reason)  # This writes `ticket.completed` too.
        ticket.agent_id = holder
    else:
        change.end_assignment(ticket, Outcome.CANCELLED, reason)
        ticket.events.append(("ticket.completed", {"reason": reason}))
    _close(change, ticket, "completed")


def cancel(change: Change, ticket: TicketState, reason: str = "") -> None:
    _require(ticket, OPEN, "cancelled")
    _remember_holder(ticket)
    change.end_assignment(ticket, Outcome.CANCELLED, reason)
    ticket.events.append(("ticket.cancelled", {"reason": reason}))
    _close(change, ticket, "cancelled")


def _close(change: Change, ticket: TicketState, status: str) -> None:
    ticket.status, ticket.closed_at = status, change.now
    ticket.paused_at = ticket.paused_until = ticket.held_until = None


def reopen(change: Change, ticket: TicketState, reason: str = "") -> None:
    """Its age and deadline start again."""
    _require(ticket, CLOSED, "reopened")
    ticket.previous_agent_id = ticket.agent_id or ticket.previous_agent_id
    ticket.status, ticket.agent_id, ticket.closed_at, ticket.waiting_since = "queued", None, None, change.now
    ticket.follow_target(change.vocabulary)
    ticket.derived = {name: own for name, own in ticket.derived.items() if name != "due_at"}
    ticket.events.append(("ticket.reopened", {"reason": reason}))
    change.hold(ticket)
    change.stop_runs(ticket, "The ticket was reopened.")
    change.start_workflows(ticket, change.workflows.on(Trigger.REOPENED))


def pause(change: Change, ticket: TicketState, reason: str = "", until: datetime | None = None) -> None:
    """Frees its holder's capacity, and stops its age and deadline."""
    _require(ticket, ("queued", *LIVE), "paused")
    _remember_holder(ticket)
    change.end_assignment(ticket, Outcome.PAUSED, reason)
    ticket.status, ticket.paused_at, ticket.paused_until, ticket.held_until = "paused", change.now, until, None
    ticket.events.append(("ticket.paused", {"reason": reason, "until": until}))


def resume(change: Change, ticket: TicketState, reason: str = "") -> None:
    _require(ticket, ("paused",), "resumed")
    ticket.skip_pause(change.now)
    ticket.status, ticket.paused_at, ticket.paused_until = "queued", None, None
    ticket.events.append(("ticket.resumed", {"reason": reason}))
    change.hold(ticket)


def run_workflow(change: Change, ticket: TicketState, name: str) -> None:
    """Runs a published ticket workflow from its start, in place of any run of it that still waits."""
    versions = [v for t in (Trigger.CREATED, Trigger.REOPENED) for v in change.workflows.on(t) if v.name == name]
    if not versions:
        raise Invalid(f"There is no published ticket workflow {name!r}.", "workflow")
    _require(ticket, OPEN, "run through a workflow")
    change.stop_runs(ticket, "The workflow was run again.", name)
    change.start_workflows(ticket, versions)


def _remember_holder(ticket: TicketState) -> None:
    if ticket.status == "assigned":
        ticket.previous_agent_id = ticket.agent_id
