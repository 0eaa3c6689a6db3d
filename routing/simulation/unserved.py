"""The tickets that still wait when nothing more can happen, and why."""

from collections.abc import Sequence

from routing.backlog.memory import MemoryBacklog
from routing.seats import Seat
from routing.simulation.scenario import FAR_FUTURE
from routing.simulation.trace import Reason, Trace


def note_unserved(trace: Trace, backlog: MemoryBacklog, seats: Sequence[Seat]) -> None:
    # After an endless wait, groups can tell tickets apart only by category and by whether they have a deadline.
    reasons: dict[tuple[int, bool], Reason] = {}
    for place, ticket in backlog.tickets.items():
        trace.judge(place, ticket.due_at, FAR_FUTURE)
        if (kind := (ticket.category_id, ticket.due_at is None)) not in reasons:
            reasons[kind] = _reason(place, backlog, seats)
        labels = backlog.catalog.labels[ticket.category_id]
        values = tuple((name, value) for name in labels for value in labels[name])
        trace.unserved[values, reasons[kind]] += 1


def _reason(place: int, backlog: MemoryBacklog, seats: Sequence[Seat]) -> Reason:
    catalog, category = backlog.catalog, backlog.tickets[place].category_id
    (ticket,) = backlog.waiting([place], FAR_FUTURE)
    able = [seat for seat in seats if seat.might_take(catalog.attributes[category])]
    if any(seat.group_of(ticket, catalog, FAR_FUTURE, with_limits=False) is not None for seat in able):
        return "nobody_available"
    return "no_group" if able else "no_skill"
