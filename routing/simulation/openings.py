"""When the mere passing of time opens a waiting ticket to an idle agent. Production sweeps; a simulation must know."""

from collections.abc import Iterable, Iterator
from datetime import datetime, timedelta

from routing.run import Window
from routing.tickets.state import TicketState
from routing.workflows.definition import Route


def thresholds(route: Route) -> Iterator[Window]:
    """The windows that can open a ticket to an idle agent, as opposed to moving it up among those open already."""
    groups = [(g, Window(g.min_wait_seconds, g.due_within_seconds)) for g in route.prioritize.groups if g.enabled]
    catch_alls = [set(group.relax) for group, window in groups if group.when is None and window == Window()]
    for group, window in groups:
        if window != Window() and not any(relaxed.issuperset(group.relax) for relaxed in catch_alls):
            yield window


def next_opening(ticket: TicketState, windows: Iterable[Window], now: datetime) -> datetime | None:
    openings = (_opening(ticket, window) for window in windows)
    return min((moment for moment in openings if moment and moment > now), default=None)


def _opening(ticket: TicketState, window: Window) -> datetime | None:
    """When the window starts to admit the ticket, if ever."""
    min_wait, due_within, _ = window
    old_enough = ticket.waiting_since + timedelta(seconds=min_wait or 0)
    if due_within is None:
        return old_enough
    return ticket.due_at and max(old_enough, ticket.due_at - timedelta(seconds=due_within))
