"""64 clients draining one category"""

from collections import Counter
from collections.abc import Iterator
from functools import partial

from benchmarks.harness import Bench
from benchmarks.measure import interleave
from benchmarks.report import Row, Target


def run(bench: Bench) -> Iterator[Row]:
    spread = bench.site(bench.shape()).warm_up(200)
    narrow = bench.site(bench.shape(100_000, languages=1, countries=1, types=1, kinds=1)).warm_up(200)
    count = bench.size(640, 128)
    crowded, usual = interleave(
        bench.size(6), *(partial(site.round, count, clients=64, expected=(200, 204, 503)) for site in (narrow, spread))
    )
    statuses = Counter(response.status for response in crowded.responses)
    yield Row("Assignments", statuses[200] / crowded.elapsed, "/s", ("spread out", usual.rate), Target("≥", 0.7))
    yield Row("p99", crowded.p99, "ms", ("spread out", usual.p99))
    yield Row(f"False 204s in {statuses.total():,} requests", statuses[204], "", target=Target("≤", 0, "figure"))
    yield Row("Requests that gave up with 503", statuses[503], "", target=Target("≤", 0, "figure"))
