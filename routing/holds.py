"""Keeping a reopened or resumed ticket for its previous agent, but only while that agent could take it."""

from collections.abc import Collection, Sequence
from datetime import datetime
from typing import NamedTuple

from routing.backlog.postgres import POSTGRES
from routing.models import Assignment
from routing.models.assignments import PASSED
from routing.run import PASSED_FOR
from routing.seats import read_seats
from tickets.models import Ticket


class Hold(NamedTuple):
    ticket: int
    agent: int
    category: int


def hold_ends(holds: Sequence[Hold], now: datetime) -> dict[int, datetime]:
    """By ticket, when each would end if it began now. Those that should not be are left out."""
    if not holds:
        return {}
    seats, catalog = read_seats([POSTGRES.agent_state(agent) for agent in {hold.agent for hold in holds}])
    available = {seat.state.pk: seat for seat in seats if seat.state.status == "available"}
    lately_passed = Assignment.objects.filter(status__in=PASSED, ended_at__gt=now - PASSED_FOR)
    passed = set(lately_passed.filter(ticket__in=[hold.ticket for hold in holds]).values_list("ticket", "agent"))
    found = {}
    for ticket, agent, category in holds:
        seat = available.get(agent)
        if seat and seat.profile.covers(catalog.attributes[category]) and (ticket, agent) not in passed:
            ends = seat.route.settings.ends("previous_agent_seconds", now, catalog, seat.profile, category)
            if ends and ends > now:
                found[ticket] = ends
    return found


def review_holds(agents: Collection[int], now: datetime) -> None:
    """After a change to these agents, lets go of what they can no longer take."""
    held = Ticket.objects.filter(held_until__isnull=False, previous_agent__in=agents)
    holds = [Hold(*row) for row in held.values_list("pk", "previous_agent", "category")]
    # One at a time, so that they are locked in order.
    for ticket in sorted({hold.ticket for hold in holds} - hold_ends(holds, now).keys()):
        Ticket.objects.filter(pk=ticket).update(held_until=None)
