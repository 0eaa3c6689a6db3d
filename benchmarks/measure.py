"""Timings, and how things are compared on a noisy machine."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from math import ceil
from time import perf_counter

from benchmarks.client import Response


@dataclass
class Sample:
    seconds: list[float] = field(default_factory=list)
    """Of each operation."""
    elapsed: float = 0
    """By the wall clock, for them all."""
    responses: Sequence[Response] = ()

    def __add__(self, other: "Sample") -> "Sample":
        return Sample(self.seconds + other.seconds, self.elapsed + other.elapsed, [*self.responses, *other.responses])

    def percentile(self, percent: float) -> float:
        """In milliseconds, by nearest rank."""
        return 1000 * sorted(self.seconds)[ceil(len(self.seconds) * percent / 100) - 1]

    @property
    def p50(self) -> float:
        return self.percentile(50)

    @property
    def p99(self) -> float:
        return self.percentile(99)

    @property
    def rate(self) -> float:
        return len(self.seconds) / self.elapsed


def timed(action: Callable[[], object]) -> Sample:
    started = perf_counter()
    action()
    return Sample([seconds := perf_counter() - started], seconds)


def interleave(rounds: int, *contenders: Callable[[], Sample]) -> list[Sample]:
    """Runs the contenders in turn, so that noise hits all alike. Who goes first rotates. One more round warms up."""
    totals = [Sample() for _ in contenders]
    for contender in contenders:
        contender()
    for first in range(rounds):
        for turn in range(first, first + len(contenders)):
            at = turn % len(contenders)
            totals[at] += contenders[at]()
    return totals
