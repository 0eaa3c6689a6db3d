"""The geometry of the report's charts. Templates draw them as SVG, so a report needs no script."""

from collections.abc import Sequence
from datetime import timedelta
from math import ceil, floor, log10
from typing import NamedTuple

from console.simulation.measures import Cell, Measure
from routing.simulation.summary import RunSummary

# Lengths are percentages of the drawing, as text, so that no locale can put a comma in them.
Percent = str
DATES_SHOWN = 5


def _percent(part: float, whole: float) -> Percent:
    return f"{100 * part / whole:.2f}" if whole else "0"


class Bar(NamedTuple):
    cell: Cell
    length: Percent


def bars(rows: Sequence[Sequence[Cell]]) -> list[list[Bar]]:
    """All on one scale."""
    longest = max((cell.number for cells in rows for cell in cells), default=0)
    return [[Bar(cell, _percent(cell.number, longest)) for cell in cells] for cells in rows]


class Timeline(NamedTuple):
    title: str
    paths: list[str]
    """One for each run, in a box of 100 by 100."""
    levels: list[str]
    """The labels of evenly spaced lines, from the top."""
    dates: list[str]


def timeline(runs: Sequence[RunSummary], measure: Measure) -> Timeline | None:
    periods = [period for run in runs for period in run.timeline]
    start, end = min(period.start for period in periods), max(period.start for period in periods)
    highest = max(getattr(period, measure.field) or 0 for period in periods)
    if start == end or not highest:
        return None
    top = _round_up(highest, measure)

    def path(run: RunSummary) -> str:
        points = [
            f"{_percent((period.start - start) / (end - start), 1)},{_percent(top - number, top)}"
            for period in run.timeline
            if (number := getattr(period, measure.field)) is not None
        ]
        return f"M{'L'.join(points)}h0" if points else ""  # With `h0`, a lone point shows as a dot.

    span = end - start
    spelling = "%d %b %Y" if span > timedelta(days=300) else "%d %b" if span > timedelta(days=5) else "%d %b %H:%M"
    return Timeline(
        measure.label,
        [path(run) for run in runs],
        [measure.written(level) for level in (top, top // 2, 0)],
        [f"{start + span * n / (DATES_SHOWN - 1):{spelling}}".lstrip("0") for n in range(DATES_SHOWN)],
    )


def _round_up(highest: float, measure: Measure) -> int:
    """To twice a round number, in the unit that the labels will use."""
    units = (86_400, 3600, 60) if measure.kind == "wait" and highest >= 900 else ()
    unit = next((unit for unit in units if highest >= 2 * unit), 1)
    half = max(highest / unit / 2, 1)
    step = 10 ** floor(log10(half))
    return int(2 * ceil(half / step) * step * unit)
