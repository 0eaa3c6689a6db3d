"""Saves `next` a statement when a token asks for the same agent again.

The run begins from the caller as last read. Its fetch, before anything is scored, told or written, checks that
reading them again would find the same.
"""

from collections.abc import Sequence
from typing import Any

from api.auth import CURRENT_STAMP, Caller
from routing.backlog.postgres import PostgresBacklog
from routing.run import Outdated
from tickets.catalog import Catalog, per_catalog
from tickets.categories import last_catalog
from tickets.sql import run_sql

Key = tuple[str, str]
"""A token's digest and an agent's id."""

_FETCH_IF_CURRENT = f"SELECT * FROM routing_fetch($4, $5, $6, $7, $8, $9) WHERE ({CURRENT_STAMP}) = $3"  # noqa: S608


@per_catalog
def _callers(catalog: Catalog) -> dict[Key, Caller]:
    """Kept with the catalog, so that no remembered caller makes this process load an older one."""
    return {}


def remember(key: Key, caller: Caller) -> None:
    if catalog := last_catalog():
        _callers(catalog)[key] = caller


def recall(key: Key) -> Caller | None:
    """Forgets them too, so that any refusal leaves the next request to start afresh."""
    catalog = last_catalog()
    return _callers(catalog).pop(key, None) if catalog else None


class CheckingBacklog(PostgresBacklog):
    def __init__(self, key: Key, caller: Caller) -> None:
        self._unchecked: tuple[str, ...] = (*key, caller.stamp)

    def fetch(self, *arguments: object) -> Sequence[Any]:
        if not self._unchecked:
            return super().fetch(*arguments)
        if not (rows := run_sql(_FETCH_IF_CURRENT, *self._unchecked, *arguments)):
            raise Outdated
        self._unchecked = ()
        return rows
