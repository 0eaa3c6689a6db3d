"""Prepared statements, for the few paths where building a query costs more than running it."""

from collections.abc import Sequence
from typing import Any

from django.db import connections
from psycopg import RawCursor
from psycopg.types.json import JsonbLoader
from pydantic_core import to_json


def run_sql(statement: str, *parameters: object) -> Sequence[Any]:
    """Run a statement with `$1` placeholders in Django's connection and transaction, and return its rows."""
    database = connections["default"]
    if database.connection is None:
        database.ensure_connection()
    # A cursor that sees the same statement again reuses its parsed form and its converters.
    cursors = vars(database.connection).setdefault("cursor_by_statement", {})
    with database.wrap_database_errors:
        if (cursor := cursors.get(statement)) is None:
            cursor = cursors[statement] = RawCursor(database.connection)
            cursor.adapters.register_loader("jsonb", JsonbLoader)  # Django's own leaves it as text.
        rows: Sequence[Any] = cursor.execute(statement, parameters, prepare=True).fetchall()
    return rows


def jsonb(value: object) -> str:
    """A parameter for a `jsonb` placeholder. Takes dataclasses, times and UUIDs too."""
    return to_json(value).decode()
