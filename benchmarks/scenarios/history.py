"""`next` with years of finished tickets kept"""

from collections.abc import Iterator
from functools import partial

from benchmarks.harness import Bench
from benchmarks.measure import interleave
from benchmarks.report import Row, Target


def run(bench: Bench) -> Iterator[Row]:
    old = bench.site(bench.shape(finished=5_000_000)).warm_up(200)
    new = bench.site(bench.shape(10_000)).warm_up(200)
    kept, none = interleave(bench.size(15), partial(old.round, 100), partial(new.round, 100))
    what = f"{old.shape.waiting:,} waiting, {old.shape.finished:,} finished"
    baseline = f"{new.shape.waiting:,} waiting, none finished"
    yield Row(f"p50, {what}", kept.p50, "ms", (baseline, none.p50), Target("≤", 1.2))
    yield Row(f"p99, {what}", kept.p99, "ms", (baseline, none.p99))
