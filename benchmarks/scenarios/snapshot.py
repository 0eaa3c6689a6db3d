"""A long drain while another connection holds an old snapshot"""

from collections.abc import Iterator
from functools import partial

import psycopg

from benchmarks.harness import Bench
from benchmarks.measure import interleave
from benchmarks.report import Row, Target
from benchmarks.site import Site

ROUNDS = 100


def with_old_snapshot(bench: Bench) -> Site:
    """As a backup or a long report would leave it: PostgreSQL can clear away no row that changes from now on."""
    site = bench.site(bench.shape()).warm_up()
    reader = bench.cleanup.enter_context(psycopg.connect(site.environment["DATABASE_URL"], autocommit=True))
    reader.execute("BEGIN ISOLATION LEVEL REPEATABLE READ")
    reader.execute("SELECT FROM tickets_ticket LIMIT 1")
    return site


def run(bench: Bench) -> Iterator[Row]:
    total = bench.size(200_000, 3_000)
    drained = partial(with_old_snapshot(bench).round, total // ROUNDS, clients=16)
    for _ in range(ROUNDS * 9 // 10 - 1):  # Interleaving runs one more, untimed.
        drained()
    # The first tenth is run on a second install, so that it can take turns with the last.
    fresh = partial(with_old_snapshot(bench).round, total // ROUNDS, clients=16)
    last, first = interleave(ROUNDS // 10, drained, fresh)
    yield Row(
        f"The last tenth of {total:,} assignments", last.rate, "/s", ("first tenth", first.rate), Target("≥", 0.5)
    )
