"""A comparison as tables in a terminal."""

from collections.abc import Iterator, Sequence

from rich import box
from rich.console import RenderableType
from rich.table import Table
from rich.text import Text

from console.simulation import measures
from console.simulation.measures import MOST_VALUES, Cell
from routing.simulation.compare import Comparison
from routing.simulation.summary import RunSummary

_STYLES = {"good": "green", "bad": "red", "neutral": "dim"}


def tables(comparison: Comparison) -> Iterator[RenderableType]:
    """For a console with markup switched off: names and values are users' text."""
    runs = comparison.runs
    summary = _table("", [""], [run.workflow for run in runs])
    for measure in measures.overall(runs):
        summary.add_row(measure.label, *map(_text, measure.cells(runs)))
    yield summary
    yield _groups(runs)
    yield from _attributes(runs)
    yield from (_unserved(run) for run in runs if run.unserved)
    yield from comparison.notes


def _table(title: str, names: Sequence[str], numbers: Sequence[str], caption: str = "") -> Table:
    table = Table(
        title=title, title_justify="left", title_style="bold", caption=caption, box=box.SIMPLE_HEAD, pad_edge=False
    )
    for name in names:
        table.add_column(name, overflow="fold")
    for name in numbers:
        table.add_column(name, justify="right", overflow="fold")
    return table


def _text(cell: Cell) -> Text:
    return Text.assemble((f"{cell.change}  " if cell.change else "", _STYLES[cell.tone]), cell.text)


def _groups(runs: Sequence[RunSummary]) -> Table:
    shown = [m for m in measures.for_groups(runs) if m in (measures.SERVED, *measures.in_brief(runs))]
    table = _table("By priority group", ["Run", "Group"], [measure.label for measure in shown])
    for run in runs:
        for place, group in enumerate(run.by_group):
            table.add_row("" if place else run.workflow, group.group, *(m.cell(group).text for m in shown))
    return table


def _attributes(runs: Sequence[RunSummary]) -> Iterator[Table]:
    shown = measures.in_brief(runs)
    for attribute, rows in measures.values_of(runs).items():
        caption = f"The {MOST_VALUES} commonest of {len(rows):,}. --json has all." if rows[MOST_VALUES:] else ""
        table = _table(f"By {attribute}", ["Value", "Run"], [measure.label for measure in shown], caption)
        for row in rows[:MOST_VALUES]:
            columns = [measure.cells(row.by_run) for measure in shown]
            for place, run in enumerate(runs):
                table.add_row("" if place else row.value, run.workflow, *(_text(cells[place]) for cells in columns))
        yield table


def _unserved(run: RunSummary) -> Table:
    kinds = len(run.unserved)
    caption = f"The {MOST_VALUES} largest of {kinds:,}. --json has all." if kinds > MOST_VALUES else ""
    table = _table(f"Never served in {run.workflow}", ["Attributes", "Why"], ["Tickets"], caption)
    for unserved in run.unserved[:MOST_VALUES]:
        table.add_row(measures.described(unserved), measures.REASONS[unserved.reason], f"{unserved.tickets:,}")
    return table
