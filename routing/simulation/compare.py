"""Several runs over the same tickets. The command and the admin both start here."""

from collections.abc import Callable, Sequence
from datetime import datetime
from functools import partial

from pydantic import BaseModel

from routing.simulation.engine import play
from routing.simulation.policy import Policy
from routing.simulation.scenario import Scenario
from routing.simulation.summary import RunSummary, summarise
from routing.simulation.whatif import WhatIf


class Comparison(BaseModel):
    runs: list[RunSummary]
    """The others are judged against the first."""
    first_arrival: datetime
    last_arrival: datetime
    seed: int
    notes: list[str]


def compare(
    scenario: Scenario,
    policies: Sequence[Policy],
    what_if: WhatIf | None = None,
    *,
    baseline: bool = False,
    seed: int = 0,
    on_progress: Callable[[float], None] = lambda share: None,
) -> Comparison:
    """`what_if` applies to every policy. With `baseline`, the first one is also run without it."""
    changed = what_if.apply(scenario, seed) if what_if else scenario
    plan = [(policy.name, changed, policy) for policy in policies]
    notes = [*scenario.notes, *(note for policy in policies for note in policy.notes())]
    if what_if and (changes := "; ".join(what_if.described())):
        notes.insert(0, f"What if: {changes}." if baseline else f"What if, in every run: {changes}.")
        if baseline:
            plan = [(f"{policy.name}, what if", changed, policy) for policy in policies]
            plan.insert(0, (policies[0].name, scenario, policies[0]))

    def tell(finished: int, tickets: int, done: int) -> None:
        on_progress((finished + done / tickets) / len(plan))

    runs: list[RunSummary] = []
    for name, given, policy in plan:
        trace = play(given, policy, partial(tell, len(runs), len(given.arrivals)))
        runs.append(summarise(name, given, trace))
        notes += [f"{name}: {what} failed {times:,} times and was skipped." for what, times in trace.failures.items()]
    last_arrival = scenario.arrivals[-1].created_at
    return Comparison(runs=runs, first_arrival=scenario.start, last_arrival=last_arrival, seed=seed, notes=notes)
