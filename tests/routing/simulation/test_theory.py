"""Mean waits against closed formulas. The bound is sampling error, estimated from batches of the run itself."""

from math import factorial, sqrt
from random import Random
from statistics import fmean, stdev

import pytest

from routing.simulation.engine import play
from tests.helpers import AGE, when
from tests.routing.simulation.floor import agent, policy, scenario, ticket

BATCHES = 20
CLASSES = ("a", "b", "c")


def poisson(count, rate, handle_seconds, agents, seed):
    random, now, tickets = Random(seed), 0, []
    for number in range(count):
        now += random.expovariate(rate)
        tickets.append(
            ticket(str(number), now, random.expovariate(1 / handle_seconds), priority=random.choice(CLASSES))
        )
    return scenario(tickets, [agent(str(number)) for number in range(agents)])


def agrees(samples, expected):
    """Waits that follow each other are correlated, but the means of long batches are not."""
    size = len(samples) // BATCHES
    means = [fmean(samples[start : start + size]) for start in range(0, size * BATCHES, size)]
    error = stdev(means) / sqrt(BATCHES)
    assert error < 0.07 * expected, "The run is too short to tell."
    return abs(fmean(means) - expected) < 3 * error


def erlang_c(agents, erlangs):
    queueing = erlangs**agents / factorial(agents) * agents / (agents - erlangs)
    return queueing / (queueing + sum(erlangs**busy / factorial(busy) for busy in range(agents)))


def test_erlang_c():
    chance = erlang_c(14, 10)
    mean_wait = chance * 180 / (14 - 10)
    assert (round(chance, 4), round(mean_wait, 2)) == (0.1741, 7.84)

    waits = play(poisson(150_000, 100 / 1800, 180, agents=14, seed=1), policy()).wait

    assert agrees([wait > 0 for wait in waits], chance)
    assert agrees(waits, mean_wait)


# Three classes of equal size, at two agents who are busy 70% of the time.
AGENTS, LOAD, HANDLE = 2, 0.7, 60
SHARE = LOAD / len(CLASSES)
UNTIL_ONE_IS_FREE = erlang_c(AGENTS, AGENTS * LOAD) * HANDLE / AGENTS
OLDEST_FIRST = UNTIL_ONE_IS_FREE / (1 - LOAD)


@pytest.fixture(scope="module")
def three_classes():
    return poisson(60_000, LOAD * AGENTS / HANDLE, HANDLE, AGENTS, seed=2)


def waits_by_class(given, rules):
    waits = play(given, rules).wait
    return [
        [wait for wait, arrival in zip(waits, given.arrivals, strict=True) if arrival.attributes["priority"] == [name]]
        for name in CLASSES
    ]


def test_strict_groups_follow_cobham(three_classes):
    groups = [{"name": name, "when": when("ticket.priority", "is", name)} for name in CLASSES]
    expected = [UNTIL_ONE_IS_FREE / ((1 - SHARE * rank) * (1 - SHARE * (rank + 1))) for rank in range(len(CLASSES))]

    waits = waits_by_class(three_classes, policy(groups))

    assert list(map(agrees, waits, expected)) == [True, True, True]
    assert not agrees(waits[0], OLDEST_FIRST)


def test_multiply_follows_kleinrock(three_classes):
    factors = (1, 2, 6)
    scorers = [
        {"scorer": "multiply", "factor": factor, "when": when("ticket.priority", "is", name)}
        for name, factor in zip(CLASSES, factors, strict=True)
    ]
    expected = []
    for own in factors:
        overtaken = sum(SHARE * wait * (1 - slower / own) for wait, slower in zip(expected, factors, strict=False))
        overtaking = sum(SHARE * (1 - own / faster) for faster in factors if faster > own)
        expected.append((OLDEST_FIRST - overtaken) / (1 - overtaking))

    waits = waits_by_class(three_classes, policy(scorers=[AGE, *scorers]))

    assert list(map(agrees, waits, expected)) == [True, True, True]
    assert not agrees(waits[2], OLDEST_FIRST)
    assert not agrees(waits[2], UNTIL_ONE_IS_FREE / (1 - SHARE)), "Strict priority would give this."
