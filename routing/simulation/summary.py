"""A run in figures. These models are the JSON that the command prints and the admin stores."""

from array import array
from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from datetime import datetime, timedelta
from itertools import chain
from math import ceil, fsum
from operator import attrgetter
from typing import Any

from pydantic import BaseModel

from routing.simulation.scenario import Scenario, Shift
from routing.simulation.trace import Fate, Reason, Trace
from tickets.vocabulary import Shown

# The lengths of a step in the timeline, in seconds: the shortest that gives few enough points is used.
STEPS = (60, 300, 900, 3600, 6 * 3600, 86_400, 7 * 86_400, 30 * 86_400, 365 * 86_400, 3650 * 86_400)
MOST_POINTS = 100


class Figures(BaseModel):
    """Waits are those of the served tickets, and null if there were none."""

    tickets: int
    served: int
    abandoned: int
    never_served: int
    waited: int
    """Served, but not at once."""
    mean_wait_seconds: float | None
    p50_wait_seconds: float | None
    p90_wait_seconds: float | None
    p99_wait_seconds: float | None
    longest_wait_seconds: float | None
    with_target: int
    missed_targets: int


class GroupFigures(Figures):
    group: str


class ValueFigures(Figures):
    attribute: str
    value: str | None
    """Null stands for the tickets that lack the attribute."""


class Period(BaseModel):
    start: datetime
    tickets: int
    mean_wait_seconds: float | None
    missed_targets: int


class AgentFigures(BaseModel):
    agent: str
    served: int
    occupancy: float | None
    """The share of their capacity in use while they were present."""


class Unserved(BaseModel):
    attributes: Shown
    reason: Reason
    tickets: int


class RunSummary(Figures):
    workflow: str
    occupancy: float | None
    by_group: list[GroupFigures]
    by_attribute: list[ValueFigures]
    by_agent: list[AgentFigures]
    unserved: list[Unserved]
    timeline: list[Period]
    """By the time of arrival."""


def summarise(name: str, scenario: Scenario, trace: Trace) -> RunSummary:
    by_agent, occupancy = _agents(scenario, trace)
    return RunSummary(
        workflow=name,
        **_figures(trace, range(len(scenario.arrivals))),
        occupancy=occupancy,
        by_group=[GroupFigures(group=group, **_figures(trace, places)) for group, places in trace.by_group.items()],
        by_attribute=list(_by_attribute(scenario, trace)),
        by_agent=by_agent,
        unserved=[
            Unserved(attributes=scenario.vocabulary.shown(_labels(values)), reason=reason, tickets=tickets)
            for (values, reason), tickets in trace.unserved.most_common()
        ],
        timeline=list(_timeline(scenario, trace)),
    )


def _figures(trace: Trace, places: Sequence[int]) -> dict[str, Any]:
    fates = bytes(map(trace.fate.__getitem__, places))
    served, wait = int(Fate.SERVED), trace.wait
    waits = sorted([wait[place] for place, fate in zip(places, fates, strict=True) if fate == served])

    def percentile(percent: int) -> float | None:
        return waits[ceil(len(waits) * percent / 100) - 1] if waits else None

    return {
        "tickets": len(places),
        "served": len(waits),
        "abandoned": fates.count(Fate.ABANDONED),
        "never_served": fates.count(Fate.NEVER_SERVED),
        "waited": len(waits) - waits.count(0),
        "mean_wait_seconds": round(fsum(waits) / len(waits), 6) if waits else None,
        "p50_wait_seconds": percentile(50),
        "p90_wait_seconds": percentile(90),
        "p99_wait_seconds": percentile(99),
        "longest_wait_seconds": percentile(100),
        "with_target": sum(map(trace.had_target.__getitem__, places)),
        "missed_targets": sum(map(trace.missed.__getitem__, places)),
    }


def _labels(values: Sequence[tuple[str, str]]) -> dict[str, list[str]]:
    return {name: [value for other, value in values if other == name] for name, _ in values}


def _by_attribute(scenario: Scenario, trace: Trace) -> Iterator[ValueFigures]:
    """By the values that tickets arrived with, so that every run is judged on the same tickets."""
    vocabulary = scenario.vocabulary
    members: defaultdict[int, array[int]] = defaultdict(lambda: array("q"))
    for place, category in enumerate(scenario.categories):
        members[category].append(place)
    for name in vocabulary.kinds:
        labels: dict[str | None, str | None] = {}
        parts: defaultdict[str | None, list[array[int]]] = defaultdict(list)
        for places in members.values():
            values = scenario.arrivals[places[0]].attributes.get(name, ())
            keyed: dict[Any, Any] = {vocabulary.key(name, v): vocabulary.label(name, v) for v in values}
            for key, label in (keyed or {None: None}).items():
                parts[key].append(places)
                labels.setdefault(key, label)
        rows = [
            ValueFigures(attribute=name, value=labels[key], **_figures(trace, array("q", chain(*some))))
            for key, some in (parts.items() if any(labels) else ())
        ]
        yield from sorted(rows, key=lambda row: -row.tickets)


def _agents(scenario: Scenario, trace: Trace) -> tuple[list[AgentFigures], float | None]:
    served = Counter(map(trace.agent.__getitem__, trace.order))
    busy: defaultdict[int, float] = defaultdict(float)
    for place in trace.order:
        busy[trace.agent[place]] += scenario.arrivals[place].handle_seconds
    rows, all_room = [], 0.0
    for profile, capacity, shifts in scenario.staff:
        spans = [Shift(scenario.start, trace.end)] if shifts is None else shifts
        present = fsum(
            max(0, (min(end, trace.end) - max(start, scenario.start)).total_seconds()) for start, end in spans
        )
        room = capacity * (present + trace.overtime[profile.pk])
        all_room += room
        rows.append(AgentFigures(agent=profile.id, served=served[profile.pk], occupancy=_share(busy[profile.pk], room)))
    return rows, _share(fsum(busy.values()), all_room)


def _share(part: float, whole: float) -> float | None:
    return round(part / whole, 4) if whole else None


def _timeline(scenario: Scenario, trace: Trace) -> Iterator[Period]:
    arrivals = scenario.arrivals
    span = (arrivals[-1].created_at - scenario.start).total_seconds()
    step = timedelta(seconds=next(seconds for seconds in STEPS if span / seconds < MOST_POINTS))
    midnight = scenario.start.replace(hour=0, minute=0, second=0, microsecond=0)
    start, first = midnight + (scenario.start - midnight) // step * step, 0
    while first < len(arrivals):
        after = bisect_left(arrivals, start + step, first, key=attrgetter("created_at"))
        yield Period(start=start, **_figures(trace, range(first, after)))
        start, first = start + step, after
