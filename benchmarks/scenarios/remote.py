"""What a remote scorer adds to `next`, alive and dead"""

import sys
from collections import Counter
from collections.abc import Callable, Iterator
from functools import partial

from benchmarks.harness import Bench
from benchmarks.measure import Sample, interleave
from benchmarks.programs import running
from benchmarks.report import Row, Target
from benchmarks.site import Site
from config.stack import StackError
from config.stack.system import wait_until

TIMEOUT_MS = 50
SCORER = {
    "scorer": "remote",
    "task": "benchmark.score",
    "queue": "benchmark",
    "timeout_ms": TIMEOUT_MS,
    "shortlist": 100,
}
WORKER = (
    "-W ignore -m celery --app benchmarks.remote_scorer --quiet worker --queues benchmark --pool solo"
    " --without-gossip --without-mingle --without-heartbeat"
)


def failures(site: Site, sample: Sample) -> Counter[str | None]:
    """How the remote scorer fared, by the assignments' explanations."""
    explained = (
        site.call("GET", f"/assignments/{response.json()['id']}/explanation") for response in sample.responses[-100:]
    )
    return Counter(explanation["scorers"][-1].get("error") for explanation in explained)


def run(bench: Bench) -> Iterator[Row]:
    plain, site = bench.site(bench.shape()).warm_up(50), bench.site(bench.shape())
    site.publish(scorers=[{"scorer": "age"}, SCORER])

    def compare(what: str, ask: Callable[[], Sample], expected: str | None, most_ms: float) -> Row:
        remote, local = interleave(bench.size(15), ask, partial(plain.round, 100))
        if (found := failures(site, remote)).most_common(1)[0][0] != expected:
            raise StackError(f"The scorer was not {what}: {found}")
        return Row(
            f"p50, {what}", remote.p50, "ms", ("no remote scorer", local.p50), Target("≤", most_ms, "difference")
        )

    def with_breaker_closed(count: int) -> Sample:
        site.database.execute("DELETE FROM routing_circuit")
        return site.round(count)

    with running([sys.executable, *WORKER.split()], site.environment):
        wait_until(lambda: None in failures(site, with_breaker_closed(1)), 60)
        site.warm_up(50)
        yield compare("healthy, with a shortlist of 100", partial(site.round, 100), None, 5)
    yield compare(
        f"dead, with a timeout of {TIMEOUT_MS} ms", partial(with_breaker_closed, 2), "timeout", TIMEOUT_MS + 10
    )
    site.warm_up(50)
    yield compare("dead, with the breaker open", partial(site.round, 100), "circuit_open", 0.2)
