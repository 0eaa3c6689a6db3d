"""Writing events. `routing/sql/claim.sql` writes those of assignments itself."""

from collections.abc import Sequence
from datetime import datetime
from typing import Any

from tickets.sql import jsonb, run_sql

# The transaction gets its id before any event does, which `feed.number_events` relies on.
_INSERT = """
    WITH written AS (
        INSERT INTO routing_event (type, at, actor, ticket_id, agent_id, assignment_id, data)
        SELECT type, $2, coalesce(actor, $1), ticket_id, agent_id, assignment_id, data
        FROM jsonb_populate_recordset(NULL::routing_event, $3) WHERE (SELECT pg_current_xact_id()) IS NOT NULL
    ) SELECT
"""


def record_all(events: Sequence[dict[str, Any]], actor: str, now: datetime) -> None:
    """Each event has `type` and `data`, and may have `ticket_id`, `agent_id`, `assignment_id` and its own `actor`."""
    if events:
        run_sql(_INSERT, actor, now, jsonb(events))


def record(type_: str, actor: str, now: datetime, /, *, agent_id: int | None = None, **data: object) -> None:
    record_all([{"type": type_, "agent_id": agent_id, "data": data}], actor, now)
