"""Reading and writing many tickets and their runs, in one statement each."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import fields
from datetime import datetime
from operator import attrgetter
from typing import Any

from routing.metrics import STEP_ERRORS, series
from routing.tickets.flows import Progress
from routing.tickets.state import TicketState
from routing.workflows.published import stored_version
from tickets.catalog import Catalog
from tickets.categories import category_ids
from tickets.sql import jsonb, run_sql

COLUMNS = [field.name for field in fields(TicketState) if field.name not in ("attributes", "events")]
_columns_of = attrgetter(*COLUMNS)
_VALUES = ", ".join(name for name in COLUMNS if name != "id")

# Numbered in the order sent, but inserted in the order of their ids, so that overlapping batches cannot deadlock.
_INSERT = f"""
    WITH sent AS MATERIALIZED (
        SELECT nextval('tickets_ticket_id_seq') AS id, {_VALUES}
        FROM jsonb_populate_recordset(NULL::tickets_ticket, $1)
    ), created AS (
        INSERT INTO tickets_ticket (id, {_VALUES}) SELECT * FROM sent ORDER BY external_id COLLATE "C"
        ON CONFLICT (external_id) DO NOTHING RETURNING id, external_id, status
    ), announced AS (
        INSERT INTO routing_event (type, at, actor, ticket_id, data)
        SELECT 'ticket.created', $2, $3, id, jsonb_build_object('status', status) FROM created ORDER BY id
    )
    SELECT external_id, id FROM created
"""  # noqa: S608
_LOCK = f"SELECT {', '.join(COLUMNS)} FROM tickets_ticket WHERE id = ANY($1::bigint[]) ORDER BY id FOR NO KEY UPDATE"  # noqa: S608
_UPDATE = f"""
    UPDATE tickets_ticket ticket SET {", ".join(f"{c} = new.{c}" for c in COLUMNS if c not in ("id", "revision"))},
        revision = ticket.revision + 1
    FROM jsonb_populate_recordset(NULL::tickets_ticket, $1) new
    WHERE ticket.id = new.id AND ticket.id = ANY($2::bigint[]) RETURNING ticket.id
"""  # noqa: S608
_OPEN_RUNS = """
    SELECT ticket_id, version_id, started_at, todo, wake_at, gates, calling, history, id
    FROM (SELECT * FROM routing_ticketrun WHERE ticket_id = ANY($1::bigint[]) OFFSET 0) run WHERE wake_at IS NOT NULL
"""
_SAVE_RUNS = """
    INSERT INTO routing_ticketrun (id, ticket_id, version_id, started_at, todo, wake_at, gates, calling, history)
    SELECT coalesce(id, nextval('routing_ticketrun_id_seq')), ticket_id, version_id, started_at, todo, wake_at, gates,
        calling, history
    FROM jsonb_populate_recordset(NULL::routing_ticketrun, $1)
    ON CONFLICT (id) DO UPDATE SET (todo, wake_at, gates, calling, history)
        = (excluded.todo, excluded.wake_at, excluded.gates, excluded.calling, excluded.history)
    RETURNING id
"""


def _rows(tickets: Sequence[TicketState]) -> str:
    """Nulls are left out, since PostgreSQL would only spend time reading them."""
    return jsonb([{c: v for c, v in zip(COLUMNS, _columns_of(t), strict=True) if v is not None} for t in tickets])


def categorise(tickets: Sequence[TicketState], catalog: Catalog) -> None:
    for ticket, category in zip(tickets, category_ids(catalog, [t.attributes for t in tickets]), strict=True):
        ticket.category_id = category


def insert(tickets: Sequence[TicketState], actor: str, now: datetime) -> list[TicketState]:
    """Returns those that were new, with their `id` set. Writes their `ticket.created` events too."""
    ids = dict(run_sql(_INSERT, _rows(tickets), now, actor))
    for ticket in tickets:
        ticket.id = ids.get(ticket.external_id, 0)
    return [ticket for ticket in tickets if ticket.id]


def lock(pks: Sequence[int]) -> list[TicketState]:
    """Their `attributes` are left for the caller to fill in."""
    rows = run_sql(_LOCK, list(pks), batch=len(pks))
    return [TicketState(**dict(zip(COLUMNS, row, strict=True))) for row in rows]


def update(tickets: Sequence[TicketState]) -> None:
    if tickets:
        run_sql(_UPDATE, _rows(tickets), [ticket.id for ticket in tickets], batch=len(tickets))


def open_runs(pks: Sequence[int]) -> defaultdict[int, list[Progress]]:
    """By ticket. Whoever holds a ticket's lock may change its runs."""
    runs = defaultdict(list)
    for ticket, version, *progress in run_sql(_OPEN_RUNS, list(pks), batch=len(pks)):
        runs[ticket].append(Progress(stored_version(version), *progress))
    return runs


def save_runs(runs: Iterable[tuple[int, Progress]], now: datetime) -> None:
    rows: list[dict[str, Any]] = []
    for ticket, run in runs:
        columns = {field.name: getattr(run, field.name) for field in fields(run) if field.name != "version"}
        rows.append({**columns, "ticket_id": ticket, "version_id": run.version.pk})
        for entry in run.history:
            if "error" in entry and entry["at"] is now:  # Entries read back from the database hold text there.
                series(STEP_ERRORS, entry["step"]).inc()
    if rows:
        run_sql(_SAVE_RUNS, jsonb(rows))


def events_of(tickets: Iterable[TicketState]) -> list[dict[str, Any]]:
    return [
        {"type": type_, "ticket_id": ticket.id, "agent_id": ticket.agent_id, "data": data}
        for ticket in tickets
        for type_, data in ticket.events
    ]
