"""Figures in words, and how they changed from the first run. The terminal and the report say the same."""

from collections.abc import Iterator, Sequence
from itertools import islice
from typing import Literal, NamedTuple

from routing.simulation.summary import Figures, RunSummary, Unserved, ValueFigures

# A smaller change is shown, but not called a gain or a loss.
NOTABLE = 0.05
MOST_VALUES = 12
REASONS = {
    "no_skill": "No agent has the skills",
    "no_group": "No priority group takes them",
    "nobody_available": "No agent who could take them was there, with room",
}


def duration(seconds: float) -> str:
    for unit, size, below in (("s", 1, 1000), ("min", 60, 7200), ("h", 3600, 172_800)):
        if seconds < below:
            number = seconds / size
            return f"{number:.{0 if number >= 100 else 1}f}".removesuffix(".0") + f" {unit}"
    return f"{seconds / 86_400:,.1f}".removesuffix(".0") + " days"


class Cell(NamedTuple):
    text: str
    number: float = 0
    change: str = ""
    tone: Literal["neutral", "good", "bad"] = "neutral"
    size: float = 0
    """Of the change, from 0 to 1."""


class Measure(NamedTuple):
    label: str
    field: str
    kind: Literal["count", "wait", "share"]
    better: Literal["lower", "higher", None] = "lower"

    def written(self, number: float) -> str:
        return duration(number) if self.kind == "wait" else f"{number:,}" if self.kind == "count" else f"{number:.0%}"

    def cell(self, figures: object, base: Figures | None = None) -> Cell:
        if (number := getattr(figures, self.field, None)) is None:
            return Cell("–")
        plain = Cell(self.written(number), number)
        before = getattr(base, self.field, None)
        if not (self.better and base and isinstance(figures, Figures)) or before is None:
            return plain
        # Counts compare per ticket, since a what-if may have more tickets.
        after = number * base.tickets / figures.tickets if self.kind == "count" else number
        if (size := abs(after - before) / (max(after, before) or 1)) < 0.005:
            return plain
        change = (
            "new" if not before else f"×{after / before:,.1f}" if after >= 3 * before else f"{after / before - 1:+.0%}"
        )
        plain = plain._replace(change=change.replace("-", "−"), size=size)
        if size < NOTABLE:
            return plain
        return plain._replace(tone="good" if (after < before) == (self.better == "lower") else "bad")

    def cells(self, by_run: Sequence[Figures | None]) -> list[Cell]:
        return [self.cell(figures, by_run[0]) for figures in by_run]


SERVED = Measure("Served", "served", "count", "higher")
ABANDONED = Measure("Abandoned", "abandoned", "count")
NEVER_SERVED = Measure("Never served", "never_served", "count")
MEAN = Measure("Mean wait", "mean_wait_seconds", "wait")
P99 = Measure("p99 wait", "p99_wait_seconds", "wait")
MISSED = Measure("Missed targets", "missed_targets", "count")
OCCUPANCY = Measure("Occupancy", "occupancy", "share", None)
WAITS = (
    MEAN,
    Measure("p50 wait", "p50_wait_seconds", "wait"),
    Measure("p90 wait", "p90_wait_seconds", "wait"),
    P99,
    Measure("Longest wait", "longest_wait_seconds", "wait"),
)


def _of_targets(runs: Sequence[RunSummary]) -> list[Measure]:
    return [MISSED] if any(run.with_target for run in runs) else []


def overall(runs: Sequence[RunSummary]) -> list[Measure]:
    tickets = Measure("Tickets", "tickets", "count", None)
    return [tickets, SERVED, ABANDONED, NEVER_SERVED, *WAITS, *_of_targets(runs), OCCUPANCY]


def in_brief(runs: Sequence[RunSummary]) -> list[Measure]:
    """The few measures that a breakdown has room for."""
    lost = [measure for measure in (ABANDONED, NEVER_SERVED) if any(getattr(run, measure.field) for run in runs)]
    return [*_of_targets(runs), MEAN, P99, *lost]


def for_groups(runs: Sequence[RunSummary]) -> list[Measure]:
    return [SERVED, *_of_targets(runs), *WAITS]


class ValueRow(NamedTuple):
    attribute: str
    value: str
    tickets: int
    by_run: list[ValueFigures | None]


def values_of(runs: Sequence[RunSummary]) -> dict[str, list[ValueRow]]:
    """Each attribute's values, the commonest first, with their figures in every run."""
    rows: dict[str, dict[str | None, ValueRow]] = {}
    for place, run in enumerate(runs):
        for figures in run.by_attribute:
            new = ValueRow(figures.attribute, figures.value or "(none)", figures.tickets, [None] * len(runs))
            rows.setdefault(figures.attribute, {}).setdefault(figures.value, new).by_run[place] = figures
    return {attribute: list(by_value.values()) for attribute, by_value in rows.items()}


class Effect(NamedTuple):
    row: ValueRow
    measure: Measure
    before: Cell
    after: Cell


def effects(runs: Sequence[RunSummary], place: int, tone: str, most: int = 5) -> Iterator[Effect]:
    """Who gains (`good`) or loses (`bad`) in one run: first the large changes that touch many tickets."""
    found = [
        Effect(row, measure, cells[0], cells[place])
        for rows in values_of(runs).values()
        for row in rows
        for measure in in_brief(runs)
        if (cells := measure.cells(row.by_run))[place].tone == tone
    ]
    return islice(sorted(found, key=lambda effect: -effect.after.size * effect.row.tickets), most)


def described(unserved: Unserved) -> str:
    values = ((name, v if isinstance(v, str) else ", ".join(v)) for name, v in unserved.attributes.items())
    return "; ".join(f"{name}: {value}" for name, value in values) or "No attributes"
