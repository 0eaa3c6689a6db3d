"""`POST /tickets/bulk`"""

from collections.abc import Iterator
from functools import partial
from itertools import count
from random import Random

from benchmarks import rows
from benchmarks.harness import Bench
from benchmarks.measure import Sample, interleave, timed
from benchmarks.report import Row, Target
from tickets.limits import BULK_TICKETS


def run(bench: Bench) -> Iterator[Row]:
    site = bench.site(bench.shape())
    random, numbers, categories = Random(1), count(), site.shape.categories()

    def post() -> Sample:
        sent = [
            {"id": f"new-{next(numbers)}", "subject": "Where is my driver?", "attributes": attributes}
            for attributes in random.choices(categories, k=BULK_TICKETS)
        ]
        return site.time([site.request("POST", "/api/v1/tickets/bulk", sent)], expected=[201])

    insert = partial(
        rows.add_tickets, site.database, site.shape, BULK_TICKETS, rows.category_ids(site.database, ordinary=False)
    )
    ours, bare = interleave(bench.size(12), post, partial(timed, insert))
    beside = ("a bare INSERT, no events", bare.rate * BULK_TICKETS)
    yield Row(
        f"Tickets, {BULK_TICKETS:,} a request, one client",
        ours.rate * BULK_TICKETS,
        "/s",
        beside,
        Target("≥", 20_000, "figure"),
    )
