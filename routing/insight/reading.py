"""Running the queries behind figures and lists, which differ from routing's own in wanting a fresh plan each time."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import Any

from django.db import connection, transaction


@contextmanager
def without_jit() -> Iterator[None]:
    """PostgreSQL compiles any query that looks costly, which takes longer than these bounded ones do to run."""
    with transaction.atomic(), connection.cursor() as cursor:
        cursor.execute("SET LOCAL jit = off")
        yield


def read(statement: str, parameters: Mapping[str, Any]) -> list[Any]:
    with without_jit(), connection.cursor() as cursor:
        cursor.execute(statement, parameters)
        return list(cursor.fetchall())
