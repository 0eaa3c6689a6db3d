"""How many tickets wait in each category, and since when, for a bounded amount of reading."""

from collections.abc import Iterable
from datetime import datetime, timedelta
from typing import NamedTuple

from routing.insight.reading import read
from routing.run import Window
from tickets.catalog import Categories

EXACT_UP_TO = 30_000
# Some 90,000 tickets, which puts a count of a tenth of the table within a few percent.
SAMPLED_PAGES = 2_000

# Each category is read on its own, so that the queue's index is the only plan.
_TICKETS = """
    SELECT waiting_since FROM tickets_ticket WHERE category_id = category AND {inside} ORDER BY waiting_since, id
"""
_UP_TO_A_TOTAL = f"""
    SELECT category, count(*), min(waiting_since) FROM (
        SELECT * FROM unnest(%(categories)s::bigint[]) category, LATERAL ({_TICKETS}) ticket LIMIT %(most)s
    ) seen GROUP BY category
"""  # noqa: S608
_UP_TO_A_SHARE = f"""
    SELECT * FROM unnest(%(categories)s::bigint[]) category, LATERAL (
        SELECT count(*) AS waiting, min(waiting_since) FROM ({_TICKETS} LIMIT %(most)s) ticket
    ) seen WHERE waiting > 0
"""  # noqa: S608
_SHARE = "least(1, %(pages)s * current_setting('block_size')::float8 / pg_relation_size('tickets_ticket'))"
_SAMPLE = f"""
    SELECT category_id, round(count(*) / {_SHARE})::bigint
    FROM tickets_ticket TABLESAMPLE SYSTEM (100 * {_SHARE}) REPEATABLE (0) WHERE {{inside}} GROUP BY category_id
"""  # noqa: S608


class Tally(NamedTuple):
    waiting: int = 0
    oldest: datetime | None = None
    """Always exact."""
    estimated: bool = False


class Census(dict[int, Tally]):
    """By category. Only those with a waiting ticket appear."""

    def total(self, categories: Iterable[int] | None = None) -> Tally:
        tallies = list(self.values()) if categories is None else [self[c] for c in categories if c in self]
        if not tallies:
            return Tally()
        counts, ages, estimates = zip(*tallies, strict=True)
        return Tally(sum(counts), min(ages), any(estimates))


def take_census(categories: Categories, now: datetime, window: Window = Window(), *, exact: bool = False) -> Census:  # noqa: B008
    """Past `EXACT_UP_TO` tickets, and unless `exact`, the larger categories are estimated from a sample."""
    inside = "status = 'queued' AND ready"
    if window.min_wait is not None:
        inside += " AND waiting_since <= %(since)s"
    if window.due_within is not None:
        inside += " AND coalesce(due_at, 'infinity') <= %(due)s"
    parameters = {
        "categories": f"{{{','.join(map(str, categories))}}}",
        "since": now - timedelta(seconds=window.min_wait or 0),
        "due": now + timedelta(seconds=window.due_within or 0),
        "pages": SAMPLED_PAGES,
    }

    def count(statement: str, most: int | None = None) -> list[tuple]:
        return read(statement.format(inside=inside), parameters | {"most": most})

    rows = count(_UP_TO_A_SHARE) if exact else count(_UP_TO_A_TOTAL, EXACT_UP_TO + 1)
    if exact or sum(waiting for _, waiting, _ in rows) <= EXACT_UP_TO:
        return Census({category: Tally(waiting, oldest) for category, waiting, oldest in rows})
    # A sample would miss a rare category, so each is first counted up to its share.
    share = max(EXACT_UP_TO // len(categories), 2)
    sampled = dict(count(_SAMPLE))
    return Census(
        {
            category: Tally(seen, oldest) if seen < share else Tally(max(seen, sampled.get(category, 0)), oldest, True)
            for category, seen, oldest in count(_UP_TO_A_SHARE, share)
        }
    )
