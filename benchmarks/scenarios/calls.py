"""The other frequent calls, beside `next`"""

from collections.abc import Callable, Iterator
from functools import partial
from itertools import count, islice
from random import Random

from benchmarks import seed
from benchmarks.harness import Bench
from benchmarks.measure import Sample, interleave
from benchmarks.organisation import KINDS
from benchmarks.report import Row, Target
from benchmarks.site import NEXT

CALLS = 100


def run(bench: Bench) -> Iterator[Row]:
    site = bench.site(bench.shape()).warm_up(200)
    random, numbers, categories = Random(1), count(), site.shape.categories()

    # An agent with forty categories of their own, which they have emptied.
    theirs = [{"language": f"rare-{n}"} | kind for n in range(4) for kind in KINDS]
    site.call("POST", "/tickets/bulk", [{"id": f"rare-{n}", "attributes": a} for n, a in enumerate(theirs)])
    site.call("PUT", "/agents/idle", {"capacity": 100, "skills": [{"language": ["*"], "segment": ["*"]}]})
    idle_asks = site.request("POST", NEXT.format("idle"))
    site.time([idle_asks] * len(theirs))

    tokens = bench.inside(site, seed.agent_tokens)

    def own_tokens() -> Sample:
        with site.level_backlog(CALLS):
            headers = {agent: {"Authorization": f"Bearer {tokens[agent]}"} for agent in islice(site.on_shift, CALLS)}
            return site.time(site.request("POST", NEXT.format(agent), None, headers[agent]) for agent in headers)

    def complete() -> Sample:
        with site.level_backlog(CALLS):
            taken = [response.json()["id"] for response in site.time(site.asks(CALLS)).responses]
            return site.time(site.request("POST", f"/api/v1/assignments/{pk}/complete") for pk in taken)

    def create() -> Sample:
        sent = (
            {"id": f"new-{next(numbers)}", "subject": "Where is my driver?", "attributes": a}
            for a in random.choices(categories, k=CALLS)
        )
        return site.time((site.request("POST", "/api/v1/tickets", ticket) for ticket in sent), expected=[201])

    others: dict[str, Callable[[], Sample]] = {
        "an empty `next`": partial(site.time, [idle_asks] * CALLS, expected=[204]),
        "`complete`": complete,
        "creating a ticket": create,
    }
    usual, own, *samples = interleave(bench.size(12), partial(site.round, CALLS), own_tokens, *others.values())
    for what, sample in zip(others, samples, strict=True):
        yield Row(f"p50, {what}", sample.p50, "ms", ("`next`", usual.p50), Target("≤", 1))
    yield Row("p50, `next` with the agent's own, rate-limited token", own.p50, "ms", ("a service's", usual.p50))
