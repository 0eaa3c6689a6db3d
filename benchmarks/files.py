"""A generated organisation as the files that a helpdesk would export."""

import csv
from collections.abc import Iterable, Sequence
from datetime import UTC, datetime, timedelta
from itertools import accumulate, chain
from pathlib import Path
from random import Random

from benchmarks.organisation import Shape

ATTRIBUTES = ("language", "country", "type", "segment", "priority", "channel")
HANDLE_SECONDS = 300
OCCUPANCY = 0.85


def write_tickets(path: Path, shape: Shape, count: int) -> Path:
    """They arrive at random, at a rate that keeps the shape's agents busy but able to cope."""
    random, categories = Random(1), shape.categories()
    gaps = (random.expovariate(OCCUPANCY * shape.agents / HANDLE_SECONDS) for _ in range(count))
    start = datetime(2024, 1, 1, tzinfo=UTC)
    lines = (
        (
            f"F-{n}",
            f"Question {n} about a trip",
            (start + timedelta(seconds=since)).isoformat(timespec="seconds"),
            1 + int(random.expovariate(1 / HANDLE_SECONDS)),
            *map(random.choice(categories).get, ATTRIBUTES),
        )
        for n, since in enumerate(accumulate(gaps))
    )
    return _write(path, ("id", "subject", "created_at", "handle_seconds", *ATTRIBUTES), lines)


def write_agents(path: Path, shape: Shape) -> Path:
    matched = ATTRIBUTES[:4]
    lines = (
        (agent, *("|".join(skills.get(name, ())) for name in matched))
        for agent, skills in zip(shape.agent_ids(), shape.skill_sets(), strict=True)
    )
    return _write(path, ("id", *matched), lines)


def _write(path: Path, header: Sequence[str], lines: Iterable[Sequence[object]]) -> Path:
    with path.open("w", newline="") as file:
        csv.writer(file).writerows(chain([header], lines))
    return path
