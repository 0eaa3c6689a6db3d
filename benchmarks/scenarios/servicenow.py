"""Importing and draining a real ServiceNow export"""

from collections.abc import Iterator

from benchmarks import rows
from benchmarks.harness import Bench
from benchmarks.measure import Sample, interleave
from benchmarks.programs import manage
from benchmarks.report import Row
from benchmarks.seed import record_coverage
from benchmarks.site import FLOOR, NEXT

READING = ("--null", "?", "--map", "number=id", "--map", "opened_at=created_at", "--map", "category=type")


class Drain:
    """Each round, every agent who has not yet been told "nothing" asks once."""

    def __init__(self, bench: Bench, path: str) -> None:
        agents, incidents = (bench.data_file(f"servicenow-{name}.csv") for name in ("agents", "incidents"))
        self.site, self.path = bench.site(None), path
        self.site.call("PUT", "/attributes/location", {"matched": True})
        manage(self.site.environment, "import_agents", agents)
        self.imported = manage(self.site.environment, "import_tickets", incidents, *READING)
        self.site.database.execute("ANALYZE")
        bench.inside(self.site, record_coverage)
        self.asking = [agent["id"] for agent in self.site.agents()]

    def round(self) -> Sample:
        self.site.on_shift = iter(self.asking)
        answers = self.site.time(self.site.asks(len(self.asking), self.path), expected=(200, 204)).responses
        self.asking = [agent for agent, answer in zip(self.asking, answers, strict=True) if answer.status == 200]
        rows.complete_all(self.site.database)
        return Sample([answer.seconds for answer in answers if answer.status == 200])


def run(bench: Bench) -> Iterator[Row]:
    product, baseline = Drain(bench, NEXT), Drain(bench, FLOOR)
    ours, floor = interleave(bench.size(100), product.round, baseline.round)
    tickets = product.site.count("tickets_ticket")
    yield Row(f"Importing {tickets:,} tickets", product.imported.seconds, "s")
    yield Row(f"p50 of {len(ours.seconds):,} assignments", ours.p50, "ms", ("floor", floor.p50))
    yield Row("p99", ours.p99, "ms", ("floor", floor.p99))
    while product.asking and not bench.quick:
        product.round()
    yield Row("Assigned in all", product.site.count("routing_assignment"), "")
    yield Row("Left waiting", product.site.count("tickets_ticket WHERE status = 'queued'"), "")
