"""Reading calls on a large backlog"""

from collections.abc import Iterator
from functools import partial

from benchmarks.harness import Bench
from benchmarks.measure import interleave
from benchmarks.report import Row, Target


def run(bench: Bench) -> Iterator[Row]:
    large, small = (bench.site(bench.shape(waiting)).warm_up(200) for waiting in (1_000_000, 10_000))
    # The newest ticket has the most ahead of it.
    for site in (large, small):
        site.call("POST", "/tickets", {"id": "newest", "attributes": site.shape.categories()[0]})
        site.call("POST", "/tickets", {"id": "stranded", "attributes": {"language": "nobody speaks it"}})
    paths = [
        *("/unroutable", "/tickets/newest/explanation", "/tickets/stranded/explanation", "/assignments/1/explanation"),
        *("/tickets", "/tickets?status=queued", "/tickets?status=paused", "/tickets?agent=agent-7"),
        *(
            "/tickets?language=language-1&priority=high",
            "/tickets?priority=urgent&status=queued",
            "/tickets?subject=no+such+words",
            "/assignments",
            "/assignments?status=live",
            "/assignments?agent=agent-7",
        ),
        *("/agents", "/agents/agent-7/preview", "/events"),
    ]
    for path in [*(f"/api/v1{path}" for path in paths), "/metrics"]:
        many, few = interleave(bench.size(7), *(partial(s.time, [s.request("GET", path)]) for s in (large, small)))
        beside = (f"{small.shape.waiting:,} waiting", few.p50)
        yield Row(f"p50, GET {path.removeprefix('/api/v1')}", many.p50, "ms", beside, Target("≤", 200, "figure"))
