"""`next` over HTTP, beside the floor and two ORM routers"""

from collections import Counter
from collections.abc import Iterator
from functools import partial

from benchmarks.harness import Bench
from benchmarks.measure import interleave
from benchmarks.report import Row, Target
from benchmarks.site import FLOOR, NEXT, ORM, SCORE_EVERYTHING

WITH_INDEX, WITHOUT_INDEX = "ORM, oldest eligible, with an age index", "ORM, oldest eligible, without"


def run(bench: Bench) -> Iterator[Row]:
    small, large = bench.site(bench.shape(10_000)).warm_up(), bench.site(bench.shape()).warm_up()
    # Rewording the query would not do: PostgreSQL sees that a list of categories allows the age index.
    unindexed = bench.site(bench.shape())
    unindexed.database.execute("DROP INDEX ticket_queue_by_age")
    few, many = (f"{site.shape.waiting:,} waiting" for site in (small, large))

    ours, floor, ours_small, floor_small, orm, plain_orm, everything = interleave(
        bench.size(25, 3),
        *(partial(site.round, 100, path) for site in (large, small) for path in (NEXT, FLOOR)),
        partial(large.round, 30, ORM),
        partial(unindexed.round, 3, ORM),
        partial(large.round, 1, SCORE_EVERYTHING),
    )
    yield Row(f"p50, {many}", ours.p50, "ms", ("floor", floor.p50), Target("≤", 1.5))
    yield Row(f"p50, {many}", ours.p50, "ms", (few, ours_small.p50), Target("≤", 1.2))
    for name, sample in {WITH_INDEX: orm, WITHOUT_INDEX: plain_orm, "ORM, score everything": everything}.items():
        yield Row(f"p50, {many}", ours.p50, "ms", (name, sample.p50))
    yield Row(f"p99, {many}", ours.p99, "ms", ("floor", floor.p99))
    yield Row(f"p50, {few}", ours_small.p50, "ms", ("floor", floor_small.p50))
    yield Row(f"p99, {few}", ours_small.p99, "ms", ("floor", floor_small.p99))
    for group, served in Counter(response.json()["group"] for response in ours.responses).most_common():
        yield Row(f"Served from the group '{group}'", 100 * served / len(ours.responses), "%")

    ours, floor, orm, plain_orm = interleave(
        bench.size(8),
        *(partial(large.round, bench.size(800, 200), path, clients=16) for path in (NEXT, FLOOR)),
        partial(large.round, bench.size(320, 96), ORM, clients=16),
        partial(unindexed.round, 48, ORM, clients=16),
    )
    yield Row("Throughput, 16 clients", ours.rate, "/s", ("floor", floor.rate), Target("≥", 0.65))
    for name, sample in {WITH_INDEX: orm, WITHOUT_INDEX: plain_orm}.items():
        yield Row("Throughput, 16 clients", ours.rate, "/s", (name, sample.rate), Target("≥", 8))
    yield Row("Throughput, 16 clients", ours.rate, "/s", target=Target("≥", 1_000, "figure"))
    yield Row("p99, 16 clients", ours.p99, "ms", ("floor", floor.p99))
