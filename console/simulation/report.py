"""A comparison as HTML: a page of the admin, or one file that needs nothing else."""

from collections.abc import Sequence
from importlib.resources import files
from typing import Any

from django.template.loader import render_to_string

from console.simulation import charts, measures
from console.simulation.measures import MOST_VALUES, ValueRow
from routing.simulation.compare import Comparison
from routing.simulation.summary import RunSummary

MOST_ROWS = 200


def standalone(comparison: Comparison) -> str:
    styles = "".join((files("console") / "static/simulation" / name).read_text() for name in ("page.css", "report.css"))
    return render_to_string("simulation/standalone.html", {**context(comparison), "styles": styles})


def context(comparison: Comparison) -> dict[str, Any]:
    """For the template `simulation/report.html`."""
    runs = comparison.runs
    brief, for_groups = measures.in_brief(runs), measures.for_groups(runs)
    over_time = (charts.timeline(runs, measure) for measure in (measures.MEAN, measures.MISSED))
    return {
        "comparison": comparison,
        "runs": runs,
        "verdicts": [_verdict(runs, place) for place in range(min(1, len(runs) - 1), len(runs))],
        "overall": [(measure.label, measure.cells(runs)) for measure in measures.overall(runs)],
        "timelines": list(filter(None, over_time)),
        "brief": brief,
        "attributes": [_attribute(name, rows, brief) for name, rows in measures.values_of(runs).items()],
        "for_groups": for_groups,
        "groups": [
            (place, run.workflow, group.group, [measure.cell(group) for measure in for_groups])
            for place, run in enumerate(runs)
            for group in run.by_group
        ],
        "unserved": [
            (place, run.workflow, measures.described(row), measures.REASONS[row.reason], f"{row.tickets:,}")
            for place, run in enumerate(runs)
            for row in run.unserved[:MOST_VALUES]
        ],
        "more_unserved": any(run.unserved[MOST_VALUES:] for run in runs),
        **_agents(runs),
    }


def _verdict(runs: Sequence[RunSummary], place: int) -> dict[str, Any]:
    shown = [*measures.in_brief(runs), measures.OCCUPANCY]
    return {
        "place": place,
        "name": runs[place].workflow,
        "figures": [(m.label, m.cell(runs[0]), m.cells(runs)[place]) for m in shown],
        "sides": [
            ("Who gains", "good", list(measures.effects(runs, place, "good"))),
            ("Who loses", "bad", list(measures.effects(runs, place, "bad"))),
        ],
    }


def _attribute(name: str, rows: Sequence[ValueRow], shown: Sequence[measures.Measure]) -> dict[str, Any]:
    common = rows[:MOST_VALUES]
    columns = [charts.bars([measure.cells(row.by_run) for row in common]) for measure in shown]
    return {
        "name": name,
        "rows": [(row.value, f"{row.tickets:,}", bars) for row, *bars in zip(common, *columns, strict=True)],
        "left_out": len(rows) - len(common),
    }


def _agents(runs: Sequence[RunSummary]) -> dict[str, Any]:
    by_run = [{figures.agent: figures for figures in run.by_agent} for run in runs]
    agents = list({agent: None for figures in by_run for agent in figures})
    cells = [[measures.OCCUPANCY.cell(figures.get(agent)) for figures in by_run] for agent in agents[:MOST_ROWS]]
    return {"agents": list(zip(agents, charts.bars(cells), strict=False)), "more_agents": len(agents[MOST_ROWS:])}
