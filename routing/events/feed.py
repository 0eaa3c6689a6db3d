"""Reading events in an order that never skips one."""

from datetime import datetime
from typing import Any

from django.db.models import F, QuerySet
from pydantic import BaseModel

from routing.models import Event
from tickets.sql import run_sql

NUMBERED_AT_ONCE = 5_000


class EventRecord(BaseModel):
    id: int
    type: str
    at: datetime
    actor: str
    ticket: str | None
    agent: str | None
    assignment: int | None
    data: dict[str, Any]


def number_events() -> int:
    """Gives committed events their place in the feed. Safe to call from anywhere, outside a transaction."""
    numbered: int = run_sql("SELECT routing_number_events($1)", NUMBERED_AT_ONCE)[0][0]
    return numbered


def last_number() -> int:
    last: int = run_sql("SELECT coalesce(max(sequence), 0) FROM routing_event WHERE sequence IS NOT NULL")[0][0]
    return last


def events_after(cursor: int) -> QuerySet[Event]:
    return Event.objects.filter(sequence__gt=cursor).order_by("sequence")


def as_records(events: QuerySet[Event], limit: int | None = None) -> list[EventRecord]:
    columns = ("sequence", "type", "at", "actor", F("ticket__external_id"), F("agent__external_id"))
    rows = events.values_list(*columns, "assignment_id", "data")[:limit]
    return [EventRecord(**dict(zip(EventRecord.model_fields, row, strict=True))) for row in rows]


def work_only(events: QuerySet[Event]) -> QuerySet[Event]:
    """Those about tickets and agents. Changes to workflows, tokens and the like are for administrators."""
    return events.exclude(ticket=None, agent=None)
