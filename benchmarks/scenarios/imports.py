"""`import_tickets`, from the start of the command to its end"""

from collections.abc import Iterator
from functools import partial

from benchmarks import files, rows
from benchmarks.harness import Bench
from benchmarks.measure import timed
from benchmarks.programs import manage
from benchmarks.report import Row, Target
from config.stack import StackError


def run(bench: Bench) -> Iterator[Row]:
    site, count = bench.site(bench.shape(0)), bench.size(1_000_000, 20_000)
    file = files.write_tickets(bench.folder("imports") / "tickets.csv", site.shape, count)
    idle = manage(site.environment, "import_tickets", "--help")
    imported = manage(site.environment, "import_tickets", file)
    if (stored := site.count("tickets_ticket")) != count:
        raise StackError(f"{stored} of {count} tickets were imported.")
    categories = rows.category_ids(site.database, ordinary=False)
    bare = timed(partial(rows.add_tickets, site.database, site.shape, count // 10, categories))

    beside = ("a bare INSERT, no events", count // 10 / bare.elapsed)
    yield Row(f"Tickets, a file of {count:,}", count / imported.seconds, "/s", beside, Target("≥", 20_000, "figure"))
    yield Row("Peak memory", imported.peak_megabytes, "MB", ("--help", idle.peak_megabytes), Target("≤", 300, "figure"))
