"""`next` through the broker, from the request until a poll shows the assignment"""

from collections.abc import Iterator
from functools import partial
from time import sleep

from benchmarks.harness import Bench
from benchmarks.measure import Sample, interleave, timed
from benchmarks.report import Row, Target
from benchmarks.site import Site
from config.stack import StackError
from config.stack.system import wait_until

# Polling without a pause would take the processor from the workers.
POLL_SECONDS = 0.002


def outcome(site: Site) -> str:
    run = site.time(site.asks(1, headers={"Prefer": "respond-async"}), expected=[202]).responses[0].json()
    while run["status"] == "pending":
        sleep(POLL_SECONDS)
        run = site.call("GET", f"/runs/{run['id']}")
    return str(run["status"])


def run(bench: Bench) -> Iterator[Row]:
    site = bench.site(bench.shape())
    site.start("worker")
    site.warm_up(50)
    wait_until(lambda: outcome(site) == "assigned", 60)

    def assign() -> None:
        if (status := outcome(site)) != "assigned":
            raise StackError(f"A queued run ended as {status}.")

    def queued_round() -> Sample:
        with site.level_backlog(50):
            return sum((timed(assign) for _ in range(50)), Sample())

    queued, eager = interleave(bench.size(10), queued_round, partial(site.round, 50))
    yield Row("p50", queued.p50, "ms", ("eager", eager.p50), Target("≤", 25, "figure"))
    yield Row("p99", queued.p99, "ms", ("eager", eager.p99))
