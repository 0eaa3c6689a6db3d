"""`next` over HTTP, beside the floor and two ORM routers"""

from collections import Counter
from collections.abc import Iterator
from functools import partial

from benchmarks.harness import Bench
from benchmarks.measure import interleave
from benchmarks.report import Row, Target
from benchmarks.site import FLOOR, NEXT, ORM, SCORE_EVERYTHING


def run(bench: Bench) -> Iterator[Row]:
    small, large = bench.site(bench.shape(10_000)), bench.site(bench.shape())
    small.warm_up()
    large.warm_up()
    few, many = (f"{site.shape.waiting:,} waiting" for site in (small, large))

    ours, floor, orm, ours_small, floor_small, everything = interleave(
        bench.size(25, 3),
        *(partial(large.round, 100, path) for path in (NEXT, FLOOR)),
        partial(large.round, 30, ORM),
        *(partial(small.round, 100, path) for path in (NEXT, FLOOR)),
        partial(large.round, 1, SCORE_EVERYTHING),
    )
    yield Row(f"p50, {many}", ours.p50, "ms", ("floor", floor.p50), Target("≤", 1.5))
    yield Row(f"p50, {many}", ours.p50, "ms", (few, ours_small.p50), Target("≤", 1.2))
    yield Row(f"p50, {many}", ours.p50, "ms", ("ORM, oldest eligible", orm.p50))
    yield Row(f"p50, {many}", ours.p50, "ms", ("ORM, score everything", everything.p50))
    yield Row(f"p99, {many}", ours.p99, "ms", ("floor", floor.p99))
    yield Row(f"p50, {few}", ours_small.p50, "ms", ("floor", floor_small.p50))
    yield Row(f"p99, {few}", ours_small.p99, "ms", ("floor", floor_small.p99))
    for group, served in Counter(response.json()["group"] for response in ours.responses).most_common():
        yield Row(f"Served from the group '{group}'", 100 * served / len(ours.responses), "%")

    ours, floor, orm = interleave(
        bench.size(8),
        *(
            partial(large.round, bench.size(count, 200), path, 16)
            for path, count in ((NEXT, 800), (FLOOR, 800), (ORM, 300))
        ),
    )
    yield Row("Throughput, 16 clients", ours.rate, "/s", ("floor", floor.rate), Target("≥", 0.65))
    yield Row("Throughput, 16 clients", ours.rate, "/s", ("ORM, oldest eligible", orm.rate), Target("≥", 8))
    yield Row("Throughput, 16 clients", ours.rate, "/s", target=Target("≥", 1_000, "figure"))
    yield Row("p99, 16 clients", ours.p99, "ms", ("floor", floor.p99))
