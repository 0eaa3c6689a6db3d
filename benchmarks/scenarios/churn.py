"""`next` while new categories and skill edits keep arriving"""

from collections.abc import Iterator
from functools import partial
from itertools import count
from random import Random

from benchmarks.harness import Bench
from benchmarks.measure import Sample, interleave
from benchmarks.report import Row, Target

REQUESTS_PER_CHANGE = 50


def run(bench: Bench) -> Iterator[Row]:
    quiet, busy = (bench.site(bench.shape()).warm_up() for _ in range(2))
    random, numbers = Random(1), count()
    categories, skill_sets = busy.shape.categories(), list(busy.shape.skill_sets())

    def change_then_ask() -> Sample:
        new = next(numbers)
        # A new priority makes a category that agents already cover, so it has to enter their plans.
        attributes = random.choice(categories) | {"priority": f"level-{new}"}
        busy.call("POST", "/tickets", {"id": f"new-{new}", "attributes": attributes})
        busy.call("PATCH", f"/agents/{random.choice(busy.shape.agent_ids())}", {"skills": [random.choice(skill_sets)]})
        return busy.round(REQUESTS_PER_CHANGE)

    changing, still = interleave(bench.size(60), change_then_ask, partial(quiet.round, REQUESTS_PER_CHANGE))
    what = f"a new category and a skill edit every {REQUESTS_PER_CHANGE} requests"
    yield Row(f"p50, {what}", changing.p50, "ms", ("no changes", still.p50))
    yield Row(f"p99, {what}", changing.p99, "ms", ("no changes", still.p99), Target("≤", 2))
