"""What a simulation is given: the tickets that arrive, and the agents who are there for them."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime
from functools import cached_property
from operator import attrgetter
from typing import Any, NamedTuple

from agents.profile import Profile
from tickets.catalog import Catalog, Identity, identity
from tickets.errors import Invalid
from tickets.vocabulary import Labels, Vocabulary

MOST_TICKETS = 5_000_000
FAR_FUTURE = datetime(9000, 1, 1, tzinfo=UTC)


class Arrival(NamedTuple):
    id: str
    created_at: datetime
    attributes: Labels
    handle_seconds: float
    patience_seconds: float | None = None
    """How long the customer waits before giving up. None means for ever."""
    due_at: datetime | None = None
    subject: str = ""
    data: Mapping[str, Any] | None = None


class Shift(NamedTuple):
    start: datetime
    end: datetime


class Staff(NamedTuple):
    """An agent. Their profile's `pk` is unique, and the lower one wins a full tie between agents."""

    profile: Profile
    capacity: int = 1
    shifts: Sequence[Shift] | None = None
    """None means always present."""


def merged(shifts: Iterable[Shift]) -> list[Shift]:
    """In order, with those that overlap or touch joined."""
    spans: list[Shift] = []
    for shift in sorted(shifts):
        if spans and shift.start <= spans[-1].end:
            spans[-1] = Shift(spans[-1].start, max(spans[-1].end, shift.end))
        elif shift.start < shift.end:
            spans.append(shift)
    return spans


@dataclass(eq=False)
class Scenario:
    vocabulary: Vocabulary
    arrivals: Sequence[Arrival]
    staff: Sequence[Staff]
    notes: Sequence[str] = ()
    """What was assumed in making it, for the report."""

    def __post_init__(self) -> None:
        if not self.arrivals:
            raise Invalid("There are no tickets to simulate.")
        self.arrivals = sorted(self.arrivals, key=attrgetter("created_at"))
        self.staff = [s if s.shifts is None else s._replace(shifts=merged(s.shifts)) for s in self.staff]

    @property
    def start(self) -> datetime:
        return self.arrivals[0].created_at

    @cached_property
    def categories(self) -> list[int]:
        """The category in which each ticket arrives."""
        numbers: dict[Identity, int] = {}
        # Readers share one mapping between tickets that are alike, so most need no second look.
        seen: dict[int, int] = {}
        for arrival in self.arrivals:
            if id(labels := arrival.attributes) not in seen:
                seen[id(labels)] = numbers.setdefault(identity(labels), len(numbers) + 1)
        return [seen[id(arrival.attributes)] for arrival in self.arrivals]

    def catalog(self) -> Catalog:
        """A new one for each run, whose ticket workflows may add to it."""
        first: dict[int, Labels] = {}
        for category, arrival in zip(self.categories, self.arrivals, strict=True):
            if category not in first:
                first[category] = arrival.attributes
        return Catalog(self.vocabulary).extended(first.items())
