"""A ticket's page: what it is, why it waits, and all that has happened to it."""

from datetime import datetime
from typing import Any, NamedTuple

from django.utils import timezone

from console.admin.tickets.telling import plain, step_in_words, tell
from routing.insight.waiting import MOST_AHEAD, explain_ticket
from routing.models import TicketRun
from routing.workflows.definition import Version
from routing.workflows.published import stored_version
from tickets.catalog import Catalog
from tickets.categories import current_catalog
from tickets.models import Ticket

# A ticket that nobody accepts can be offered thousands of times.
EVENTS_SHOWN = 100
ASSIGNMENTS_SHOWN = 20
RUNS_SHOWN = 20


class RunStep(NamedTuple):
    at: datetime
    text: str
    error: str


class ToldRun(NamedTuple):
    run: TicketRun
    version: Version
    steps: list[RunStep]


def values_of(ticket: Ticket, catalog: Catalog) -> list[tuple[str, list[str]]]:
    """Pairs, because a template could not loop over a mapping that has an attribute named `items`."""
    return [(name, [v] if isinstance(v, str) else v) for name, v in catalog.shown[ticket.category_id].items()]


def _tell_run(run: TicketRun) -> ToldRun:
    version = stored_version(run.version_id)
    steps = [
        RunStep(
            datetime.fromisoformat(entry["at"]),
            step_in_words(version.definition.step_at.get(entry["path"]), entry),
            entry.get("error", ""),
        )
        for entry in run.history
    ]
    return ToldRun(run, version, steps)


def of(ticket: Ticket) -> dict[str, Any]:
    events = list(ticket.events.select_related("agent").order_by("-pk")[: EVENTS_SHOWN + 1])
    assignments = ticket.assignments.select_related("agent").defer("explanation").order_by("-pk")
    why = explain_ticket(ticket.external_id) if ticket.status == "queued" else None
    return {
        "ticket": ticket,
        "now": timezone.now(),
        "values": values_of(ticket, current_catalog()),
        "data": [(key, plain(value)) for key, value in ticket.data.items()],
        "why": why,
        "missing": list(why.missing.items()) if why else [],
        "most_ahead": MOST_AHEAD,
        "timeline": [tell(event) for event in reversed(events[:EVENTS_SHOWN])],
        "has_earlier_events": len(events) > EVENTS_SHOWN,
        "assignments": list(assignments[:ASSIGNMENTS_SHOWN]),
        "assignments_shown": ASSIGNMENTS_SHOWN,
        "runs": [_tell_run(run) for run in ticket.runs.order_by("-pk")[:RUNS_SHOWN]],
    }
