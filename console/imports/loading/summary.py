"""What an import did or would do, worded once for the terminal and the admin."""

from collections import Counter
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import NamedTuple

from django.db import connection
from django.db.models import Count, Model

from agents.profile import ANY
from agents.state import active_states, profiles_of
from console.imports.columns import DATA, IGNORE, Column
from console.imports.sheet import Progress
from tickets.catalog import Catalog, Categories
from tickets.categories import current_catalog
from tickets.errors import RouterError
from tickets.models import Ticket

Stages = Callable[[str], Progress | None]
"""Starts a named stage of the work, and returns what follows its progress."""

_ANALYZE_FROM = 1_000
_CAUSES_SHOWN = 5
_RESULTS = {
    "created": ("created", "to create"),
    "updated": ("updated", "to update"),
    "repeated": ("unchanged", "unchanged"),
    "differs": ("different, but kept", "different, but kept"),
    "outdated": ("older than stored", "older than stored"),
}


class Stopped(RouterError):
    """A refusal after the check had passed: someone changed an agent or an attribute meanwhile."""


@contextmanager
def writing() -> Iterator[None]:
    try:
        yield
    except RouterError as error:
        raise Stopped(error.faults[0].message) from None


def outcome_of(error: RouterError) -> str:
    stopped = "The import stopped part of the way. Import the file again to finish."
    return stopped if isinstance(error, Stopped) else "Nothing was imported."


class Unserved(NamedTuple):
    """Waiting tickets that no active agent has the skills for."""

    tickets: int = 0
    causes: tuple[str, ...] = ()
    """The most wanted of the skills that nobody has."""


@dataclass
class Summary:
    noun: str
    dry_run: bool
    results: Counter[str] = field(default_factory=Counter)
    notes: list[str] = field(default_factory=list)
    unserved: Unserved | None = None

    @property
    def headline(self) -> str:
        read = counted(self.results.total(), self.noun)
        return f"Dry run: read {read}, and changed nothing." if self.dry_run else f"Read {read}."

    @property
    def figures(self) -> list[tuple[str, int]]:
        return [
            (labels[self.dry_run], self.results[result])
            for result, labels in _RESULTS.items()
            if self.results[result] or result == "created"
        ]

    @property
    def remarks(self) -> list[str]:
        differing = counted(self.results["differs"], self.noun)
        return [f"Use --update to apply the changes to {differing}."] * bool(self.results["differs"]) + self.notes

    @property
    def unserved_label(self) -> str:
        return f"{'New' if self.dry_run else 'Waiting'} tickets that no agent can take"


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def reading_of(column: Column) -> str:
    if column.target in ("", IGNORE):
        return "ignored"
    kept = f"kept as {column.target}" if column.target.startswith(f"{DATA}.") else column.target
    repeats = f"{len(column.positions)} columns" if len(column.positions) > 1 else ""
    details = "; ".join(filter(None, [repeats, column.note]))
    return f"{kept} ({details})" if details else kept


def unserved_among(catalog: Catalog, count: Callable[[Categories], Mapping[int, int]]) -> Unserved:
    """`count` gives the number of waiting tickets in each of some categories."""
    profiles = profiles_of(active_states(), catalog.vocabulary)
    uncovered = catalog.everything
    for profile in profiles:
        if uncovered:
            uncovered -= profile.eligible(catalog)
    waiting = Counter(count(uncovered) if uncovered else {})
    held = frozenset().union(*(profile.skills for profile in profiles))
    unheld: Counter[str] = Counter()
    for category, tickets in waiting.items():
        for name, values in catalog.labels[category].items():
            if name in catalog.vocabulary.matched and (name, ANY) not in held:
                lacking = [value for value in values if (name, catalog.vocabulary.key(name, value)) not in held]
                unheld.update({f"{name}: {value}": tickets for value in lacking})
    largest = sorted(unheld, key=lambda skill: (-unheld[skill], skill))[:_CAUSES_SHOWN]
    return Unserved(waiting.total(), tuple(f"{skill} ({counted(unheld[skill], 'ticket')})" for skill in largest))


def unserved_now() -> Unserved:
    def count(categories: Categories) -> dict[int, int]:
        waiting = Ticket.objects.filter(status="queued").values_list("category").annotate(Count("id")).order_by()
        return {category: tickets for category, tickets in waiting if category in categories}

    return unserved_among(current_catalog(), count)


def analyze(written: int, *models: type[Model]) -> None:
    """Until autovacuum comes round, PostgreSQL would plan for the tables as they were."""
    if written >= _ANALYZE_FROM:
        with connection.cursor() as cursor:
            cursor.execute(f"ANALYZE (SKIP_LOCKED) {', '.join(model._meta.db_table for model in models)}")
