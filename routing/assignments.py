"""What agents do with their assignments, and assigning by hand."""

from collections.abc import Mapping, Sequence
from datetime import datetime

from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from agents.models import Agent
from routing.backlog.postgres import claim_ticket
from routing.events.log import record_all
from routing.models import Assignment, Outcome
from routing.records import unknown_assignment
from routing.seats import read_seat
from tickets.errors import Conflict
from tickets.models import LIVE, Ticket
from tickets.sql import run_sql

_END = "SELECT routing_end($1, $2, $3, $4, $5, $6, $7)"
_END_ALL = "SELECT routing_end(id, NULL, $2, $3, $4, $5, $6) FROM unnest($1::bigint[]) id"
# The state that an agent's own action needs.
_NEEDS = {Outcome.COMPLETED: "assigned", Outcome.RELEASED: "assigned", Outcome.DECLINED: "offered"}


def end(
    pk: int,
    outcome: str,
    reason: str,
    actor: str,
    now: datetime,
    *,
    allowed: Sequence[str] = LIVE,
    owner: int | None = None,
) -> str | None:
    """Returns the assignment's state afterwards, which is not `outcome` if it was in no `allowed` state."""
    state: str | None = run_sql(_END, pk, owner, f"{{{','.join(allowed)}}}", str(outcome), reason, now, actor)[0][0]
    return state


def end_all(live: QuerySet[Assignment], outcome: str, reason: str, actor: str, now: datetime) -> None:
    """The caller holds the locks of their agents."""
    if pks := list(live.order_by("ticket_id").values_list("pk", flat=True)):
        run_sql(_END_ALL, pks, list(LIVE), str(outcome), reason, now, actor)


def conclude(
    pk: int,
    outcome: Outcome,
    actor: str,
    now: datetime | None = None,
    *,
    reason: str = "",
    owner: int | None = None,
) -> None:
    """Completes, releases or declines. A repeat changes nothing. With `owner`, others' assignments are not found."""
    state = end(pk, outcome, reason, actor, now or timezone.now(), allowed=[_NEEDS[outcome]], owner=owner)
    if state is None:
        raise unknown_assignment(pk)
    if state != outcome:
        raise Conflict(f"The assignment is {state}, so it cannot be {outcome}.", "status")


@transaction.atomic
def accept(pk: int, actor: str, now: datetime | None = None, *, owner: int | None = None) -> None:
    now = now or timezone.now()
    holders = Agent.objects.filter(assignments=pk, **({"pk": owner} if owner else {}))
    agent = holders.select_for_update(of=["self"], no_key=True).values_list("pk", flat=True).first()
    if agent is None:
        raise unknown_assignment(pk)
    assignment = Assignment.objects.filter(pk=pk)
    status, ticket, category = assignment.values_list("status", "ticket_id", "ticket__category_id").get()
    if status not in LIVE:
        raise Conflict(f"The assignment is {status}, so it cannot be accepted.", "status")
    if status == Outcome.OFFERED:
        seat, catalog = read_seat(agent)
        expires_at = seat.route.settings.ends("hold_seconds", now, catalog, seat.profile, category)
        Ticket.objects.filter(pk=ticket).update(status="assigned")
        assignment.update(status=Outcome.ASSIGNED, expires_at=expires_at)
        Agent.objects.filter(pk=agent).update(missed_offers=0)
        links = {"ticket_id": ticket, "agent_id": agent, "assignment_id": pk}
        record_all([{"type": "assignment.assigned", **links, "data": {"accepted": True}}], actor, now)


def assign_by_hand(owners: Mapping[int, int], actor: str, now: datetime) -> None:
    """Gives queued tickets (the keys) to agents (the values). The caller holds the locks of both."""
    if not owners:
        return
    for agent in Agent.objects.filter(pk__in=set(owners.values()), active=False):
        raise Conflict(f"The agent {agent.external_id!r} is deactivated.", "agent")
    for ticket, revision, category in Ticket.objects.filter(pk__in=owners).values_list("pk", "revision", "category"):
        seat, catalog = read_seat(owners[ticket])
        state = seat.state
        why = {
            "assigned_by": actor,
            "eligible": seat.profile.covers(catalog.attributes[category]),
            "over_capacity": state.load >= state.capacity,
        }
        claim_ticket(state, ticket, revision, now=now, actor=actor, explanation=why, manual=True)
        if state.status == "offline":
            start_offline_grace(state.pk, now)


def start_offline_grace(agent: int, now: datetime) -> None:
    seat, catalog = read_seat(agent)
    held = Assignment.objects.filter(ticket__agent=agent, ticket__status="assigned", ended_at=None, requeue_at=None)
    for pk, category in held.values_list("pk", "ticket__category_id"):
        ends = seat.route.settings.ends("offline_grace_seconds", now, catalog, seat.profile, category)
        Assignment.objects.filter(pk=pk).update(requeue_at=ends)
