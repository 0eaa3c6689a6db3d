"""`next` for agents who can take anything, and under large workflows"""

from collections.abc import Iterator
from functools import partial
from itertools import cycle

from benchmarks.harness import Bench
from benchmarks.measure import interleave
from benchmarks.report import Row, Target

ANYTHING = {name: ["*"] for name in ("language", "country", "type", "segment")}
ON_SHIFT = 100


def has(attribute: str, value: str) -> dict[str, str]:
    return {"field": f"ticket.{attribute}", "op": "is", "value": value}


def run(bench: Bench) -> Iterator[Row]:
    ordinary, scored, grouped = (bench.site(bench.shape()) for _ in range(3))
    wide = bench.site(bench.shape(languages=20, countries=10, types=10))
    for agent in wide.shape.agent_ids()[:ON_SHIFT]:
        wide.call("PATCH", f"/agents/{agent}", {"skills": [ANYTHING]})

    # Between them, these conditions tell every category from every other, which is the worst case.
    values = dict.fromkeys(pair for category in ordinary.shape.categories() for pair in category.items())
    conditions = [has(*pair) for pair in values]
    boosts = [
        {"scorer": "add", "ms": 1_000 * n} if n % 2 else {"scorer": "multiply", "factor": 1 + n / 1_000}
        for n in range(49)
    ]
    scored.publish(scorers=[{"scorer": "age"}, *(b | {"when": when} for b, when in zip(boosts, cycle(conditions)))])
    # Nineteen groups that hold categories of every agent and are empty, so each request passes through them all.
    overdue = [
        {"name": f"overdue {n}", "when": {"not": when}, "min_wait_seconds": (30 - n) * 86_400}
        for n, when in enumerate(conditions[:19])
    ]
    grouped.publish(groups=[*overdue, {"name": "everything else"}])

    sites = {
        f"`*` skills over {len(wide.shape.categories()):,} categories": wide,
        "50 scorers": scored,
        "20 groups": grouped,
    }
    usual, *samples = interleave(
        bench.size(12), *(partial(site.warm_up(ON_SHIFT).round, 50) for site in (ordinary, *sites.values()))
    )
    for what, sample in zip(sites, samples, strict=True):
        yield Row(f"p50, {what}", sample.p50, "ms", ("ordinary", usual.p50), Target("≤", 5))
