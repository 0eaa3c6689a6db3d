"""Prepared statements, for the few paths where building a query costs more than running it."""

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


def jsonb(value: object) -> str:
    """A parameter for a `jsonb` placeholder. Takes dataclasses, times and UUIDs too."""
    return to_json(value).decode()
