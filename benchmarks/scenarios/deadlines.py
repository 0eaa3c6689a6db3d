"""`next` with a deadline group and the `deadline` scorer"""

from collections.abc import Iterator
from functools import partial

from benchmarks.harness import Bench
from benchmarks.measure import interleave
from benchmarks.report import Row, Target

# Deadlines lie one to eleven days ahead. An empty window is the hard case: no probe can stop early.
WINDOWS = {"a tenth of the tickets are close to theirs": 2 * 86_400, "none is close": 900}


def run(bench: Bench) -> Iterator[Row]:
    sites = [bench.site(bench.shape())]
    for seconds in WINDOWS.values():
        sites.append(site := bench.site(bench.shape(deadlines=True)))
        boost = {"scorer": "deadline", "within_seconds": 2 * seconds, "ms": 600_000, "only_if_meetable": True}
        site.publish(
            [{"name": "due soon", "due_within_seconds": seconds}, {"name": "rest"}], [{"scorer": "age"}, boost]
        )
    sites.append(banded := bench.site(bench.shape(deadlines=True)))
    banded.publish(scorers=[{"scorer": "age"}, {"scorer": "nearest_deadline", "within_seconds": 4 * 86_400}])
    usual, *samples, nearest = interleave(bench.size(12), *(partial(site.warm_up(100).round, 50) for site in sites))
    for what, sample in zip(WINDOWS, samples, strict=True):
        yield Row(f"p50, all have deadlines, {what}", sample.p50, "ms", ("ordinary", usual.p50), Target("≤", 3))
    yield Row("p50, all have deadlines, `nearest_deadline`", nearest.p50, "ms", ("ordinary", usual.p50))
