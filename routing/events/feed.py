"""Reading events in an order that never skips one."""

from datetime import datetime
from typing import Any, NamedTuple

from django.db import connection
from django.db.models import F, QuerySet
from pydantic import BaseModel

from routing.models import Event
from tickets.sql import run_sql

NUMBERED_AT_ONCE = 5_000
_NUMBER = "SELECT * FROM routing_number_events($1, $2)"


class EventRecord(BaseModel):
    id: int
    type: str
    at: datetime
    actor: str
    ticket: str | None
    agent: str | None
    assignment: int | None
    data: dict[str, Any]


class _Progress(NamedTuple):
    settled: int = 0
    """Every event up to this id has its number."""
    next_settled: int = 0
    once_past: int | None = None
    """Each id up to `next_settled` was taken by a transaction older than this one."""


def number_events() -> int:
    """Gives committed events their place in the feed. Safe to call from anywhere, outside a transaction.

    While an old snapshot is open (a backup, a report), numbered events stay in the index of unnumbered ones, and
    each call would read them all. So a connection remembers how far it need never look again.
    """
    connection.ensure_connection()
    memory = vars(connection.connection)
    settled, next_settled, once_past = memory.get("numbering", _Progress())
    ((numbered, oldest_writer, last_id, own_xid),) = run_sql(_NUMBER, NUMBERED_AT_ONCE, settled)
    if once_past is not None and oldest_writer > once_past and numbered < NUMBERED_AT_ONCE:
        settled, once_past = next_settled, None
    if once_past is None:
        next_settled, once_past = last_id, own_xid
    if not connection.in_atomic_block:
        memory["numbering"] = _Progress(settled, next_settled, once_past)
    return int(numbered)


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
