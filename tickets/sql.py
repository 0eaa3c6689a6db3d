"""Using Django's connection directly, on the few paths where the ORM would cost more than the work."""

import select
from collections.abc import Sequence
from typing import Any

from django.db import connections
from psycopg import Connection, RawCursor
from psycopg.pq import Format
from psycopg.types.json import set_json_loads
from pydantic_core import from_json, to_json


def run_sql(statement: str, *parameters: object, batch: int = 1) -> Sequence[Any]:
    """Run a statement with `$1` placeholders in Django's connection and transaction, and return its rows.

    One that looks up a `batch` of several rows is planned anew. A plan kept from when the table was small would
    read all of it for each of them.
    """
    database = connections["default"]
    if database.connection is None:
        database.ensure_connection()
    with database.wrap_database_errors:
        cursor = _cursor(database.connection, statement)
        return cursor.execute(statement, parameters, prepare=batch <= 1).fetchall()


def _cursor(connection: Connection[Any], statement: str) -> RawCursor[Any]:
    """A cursor that sees the same statement again reuses its parsed form and its converters."""
    cursors: dict[str, RawCursor[Any]] = vars(connection).setdefault("cursor_by_statement", {})
    if (cursor := cursors.get(statement)) is None:
        cursor = cursors[statement] = RawCursor(connection)
        # Django replaces only the text loaders, with slower ones that leave JSON unparsed.
        cursor.format = Format.BINARY
        set_json_loads(from_json, cursor)
    return cursor


def drop_closed_connection() -> None:
    """Or the first call to each process after PostgreSQL restarts would fail, however much later it came.

    A server sends to an idle connection only to close it. Looking costs no round trip, unlike CONN_HEALTH_CHECKS.
    """
    database = connections["default"]
    if database.connection is not None and not database.connection.closed:
        watch = select.poll()
        watch.register(database.connection, select.POLLIN)
        if watch.poll(0):
            database.close()


def jsonb(value: object) -> str:
    """A parameter for a `jsonb` placeholder. Takes dataclasses, times and UUIDs too."""
    return to_json(value).decode()
