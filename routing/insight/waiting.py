"""Why one ticket still waits, who could take it, and how many are ahead of it."""

from datetime import datetime, timedelta
from typing import Literal

from django.db.models import Q
from django.utils import timezone
from pydantic import BaseModel

from routing.backlog.postgres import POSTGRES
from routing.insight.reading import without_jit
from routing.insight.survey import Reason, Survey
from routing.records import TicketStatus, unknown_ticket
from routing.run import WaitingTicket
from routing.seats import Seat
from tickets.catalog import Catalog
from tickets.models import ROUTABLE, Ticket

AGENTS_SHOWN = 20
# Counting further would take as long as the backlog is, and tell nobody anything more.
MOST_AHEAD = 10_000

Why = Reason | Literal["in_line", "held", "passed", "in_workflow", "not_waiting"]
MESSAGES: dict[Why, str] = {
    "not_waiting": "It is not waiting.",
    "in_workflow": "A ticket workflow is still waiting for a remote step.",
    "no_skill": "No agent has the skills for it.",
    "no_group": "Agents have the skills, but no priority group of their workflow takes it yet.",
    "nobody_available": "Everyone who could take it is away or offline.",
    "all_full": "Everyone who could take it is full.",
    "held": "It is held for its previous agent.",
    "passed": "Everyone with room has just declined it, released it or let it expire.",
    "in_line": "It is open to an agent with room, and will be given out in its turn.",
}


class Taker(BaseModel):
    id: str
    name: str
    status: str
    group: str
    can_take_now: bool


class Waiting(BaseModel):
    ticket: str
    status: TicketStatus
    reason: Why
    message: str
    assignment: int | None = None
    """Its newest assignment, whose own explanation says why it won."""
    missing: dict[str, list[str]] = {}
    agents: list[Taker] = []
    agent_count: int = 0
    ahead: int | None = None
    """For the first of `agents`: tickets in higher groups, and older ones in its own. Scorers may reorder these."""


def explain_ticket(ticket_id: str, now: datetime | None = None) -> Waiting:
    now = now or timezone.now()
    ticket = Ticket.objects.filter(external_id=ticket_id).only("status").first()
    if ticket is None:
        raise unknown_ticket(ticket_id)
    newest = ticket.assignments.order_by("-pk").values_list("pk", flat=True).first()

    def answer(reason: Why, **details: object) -> Waiting:
        known = {"ticket": ticket_id, "status": ticket.status, "assignment": newest}
        return Waiting.model_validate({**known, "reason": reason, "message": MESSAGES[reason], **details})

    waiting = next(iter(POSTGRES.waiting([ticket.pk], now)), None)
    if waiting is None:
        return answer("in_workflow" if ticket.status == "queued" else "not_waiting")
    survey = Survey(now)
    catalog = survey.catalog
    attributes = catalog.attributes[waiting.category]
    plausible = [seat for seat in survey.seats if seat.might_take(attributes)]
    positions = {seat: seat.group_of(waiting, catalog, now, with_limits=False) for seat in plausible}
    takers = {seat: position for seat, position in positions.items() if position is not None}
    if not takers:
        if any(seat.profile.covers(attributes) for seat in plausible):
            return answer("no_group")
        return answer("no_skill", missing=survey.missing_skills(waiting.category))

    with_room = {s for s in takers if s.state.has_room and s.group_of(waiting, catalog, now) is not None}
    free = {seat for seat in with_room if not waiting.is_kept_from(seat.state.pk)}
    reason: Why
    if waiting.held_for:
        reason = "held"
    elif with_room:
        reason = "in_line" if free else "passed"
    else:
        reason = "all_full" if any(seat.state.status == "available" for seat in takers) else "nobody_available"
    best = sorted(takers, key=lambda s: (s not in free, s.state.status != "available", takers[s], s.state.pk))
    agents = [
        Taker(
            id=seat.profile.id,
            name=seat.profile.name,
            status=seat.state.status,
            group=seat.groups(catalog)[takers[seat]].name,
            can_take_now=seat in free,
        )
        for seat in best[:AGENTS_SHOWN]
    ]
    ahead = _count_ahead(waiting, best[0], takers[best[0]], catalog, now)
    return answer(reason, agents=agents, agent_count=len(takers), ahead=ahead)


def _count_ahead(ticket: WaitingTicket, seat: Seat, position: int, catalog: Catalog, now: datetime) -> int:
    ahead = Q(pk__in=[])
    for at, (_, categories, window) in enumerate(seat.groups(catalog, with_limits=False)[: position + 1]):
        inside = Q(category__in=list(categories))
        if window.min_wait is not None:
            inside &= Q(waiting_since__lte=now - timedelta(seconds=window.min_wait))
        if window.due_within is not None:
            inside &= Q(due_at__lte=now + timedelta(seconds=window.due_within))
        if at == position:
            inside &= Q(waiting_since__lte=ticket.waiting_since)
            inside &= ~Q(waiting_since=ticket.waiting_since, pk__gte=ticket.pk)
        ahead |= inside
    with without_jit():
        return Ticket.objects.filter(ROUTABLE, ahead).values("pk")[:MOST_AHEAD].count()
