"""Keeping a reopened or resumed ticket for its previous agent, but only while that agent could take it."""

from collections.abc import Collection
from datetime import datetime

from routing.models import Assignment
from routing.models.assignments import PASSED
from routing.run import PASSED_FOR
from routing.seats import read_seat
from tickets.models import Ticket


def hold_ends(agent: int, ticket: int, category: int, now: datetime) -> datetime | None:
    """When a hold that began now would end. None if there should be none."""
    seat, catalog = read_seat(agent)
    if seat.state.status != "available" or not seat.profile.covers(catalog.attributes[category]):
        return None
    if Assignment.objects.filter(ticket=ticket, agent=agent, status__in=PASSED, ended_at__gt=now - PASSED_FOR).exists():
        return None
    ends = seat.route.settings.ends("previous_agent_seconds", now, catalog, seat.profile, category)
    return ends if ends and ends > now else None


def review_holds(agents: Collection[int], now: datetime) -> None:
    """After a change to these agents, lets go of what they can no longer take."""
    held = Ticket.objects.filter(held_until__isnull=False, previous_agent__in=agents).order_by("pk")
    for ticket, agent, category in held.values_list("pk", "previous_agent", "category"):
        if not hold_ends(agent, ticket, category, now):
            Ticket.objects.filter(pk=ticket).update(held_until=None)
