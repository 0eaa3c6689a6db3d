"""How fast and how reliably steps and scorers have run, in every process on this machine since it started."""

import math
import os
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from prometheus_client import REGISTRY
from prometheus_client.multiprocess import MultiProcessCollector
from prometheus_client.samples import Sample

from routing.backlog.circuits import FAILURES_TO_OPEN
from routing.models import Circuit

_CORE_STEPS = ("prioritize", "fetch", "score", "assign")


@dataclass
class Timing:
    name: str
    runs: int = 0
    seconds: float = 0
    errors: dict[str, int] = field(default_factory=dict)
    """By kind of failure."""
    buckets: dict[float, float] = field(default_factory=dict)

    @property
    def mean(self) -> float | None:
        return self.seconds / self.runs if self.runs else None

    @property
    def slow(self) -> float | None:
        """A bound that 95% of runs kept. None if no bucket of the histogram is that wide."""
        kept = [bound for bound, runs in self.buckets.items() if runs >= 0.95 * self.runs and math.isfinite(bound)]
        return min(kept) if kept and self.runs else None


class Health(NamedTuple):
    steps: list[Timing]
    scorers: list[Timing]


def _samples() -> Iterator[Sample]:
    if folder := os.environ.get("PROMETHEUS_MULTIPROC_DIR"):
        metrics = MultiProcessCollector.merge([str(path) for path in Path(folder).glob("[ch]*.db")])
    else:
        metrics = REGISTRY.collect()
    return (sample for metric in metrics if metric.name.startswith("router_") for sample in metric.samples)


def health() -> Health:
    found: defaultdict[str, dict[str, Timing]] = defaultdict(dict)
    for sample in _samples():
        kind, _, figure = sample.name.removeprefix("router_").partition("_")
        if kind not in ("step", "scorer"):
            continue
        timing = found[kind].setdefault(sample.labels[kind], Timing(sample.labels[kind]))
        match figure:
            case "seconds_count":
                timing.runs = int(sample.value)
            case "seconds_sum":
                timing.seconds = sample.value
            case "seconds_bucket":
                timing.buckets[float(sample.labels["le"])] = sample.value
            case "errors_total" if sample.value:
                timing.errors[sample.labels.get("kind", "error")] = int(sample.value)
    steps = [found["step"].pop(name) for name in _CORE_STEPS if name in found["step"]]
    others, scorers = ([timing for _, timing in sorted(found[kind].items())] for kind in ("step", "scorer"))
    return Health(steps + others, scorers)


def open_circuits() -> list[Circuit]:
    """The remote tasks that are skipped until a trial call succeeds."""
    return list(Circuit.objects.filter(failures__gte=FAILURES_TO_OPEN).order_by("name"))
