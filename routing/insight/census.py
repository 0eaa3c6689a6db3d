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
_SAMPLED = "least(1, %(pages)s * current_setting('block_size')::float8 / pg_relation_size('tickets_ticket'))"
# If reading `most` tickets does not reach the end, each category is counted again, up to its `share`. The sample
# stands in only for those that fill their share, since it would miss a rare one.
_CENSUS = f"""
    WITH at_first AS MATERIALIZED (
        SELECT category, count(*) AS seen, min(waiting_since) AS oldest FROM (
            SELECT * FROM unnest(%(categories)s::bigint[]) category, LATERAL ({_TICKETS}) ticket LIMIT %(most)s + 1
        ) tickets GROUP BY category
    ), sample AS (
        SELECT category_id AS category, round(count(*) / {_SAMPLED})::bigint AS estimate
        FROM tickets_ticket TABLESAMPLE SYSTEM (100 * {_SAMPLED}) REPEATABLE (0)
        WHERE %(share)s::bigint IS NOT NULL AND {{inside}} GROUP BY category_id
    )
    SELECT category, seen, oldest, false FROM at_first WHERE (SELECT sum(seen) FROM at_first) <= %(most)s
    UNION ALL
    SELECT category, CASE WHEN filled THEN greatest(seen, estimate) ELSE seen END, oldest, filled
    FROM unnest(%(categories)s::bigint[]) category LEFT JOIN sample USING (category), LATERAL (
        SELECT count(*) AS seen, min(waiting_since) AS oldest, (count(*) = %(share)s) IS TRUE AS filled
        FROM ({_TICKETS} LIMIT %(share)s) ticket
    ) counted WHERE seen > 0 AND (SELECT sum(seen) FROM at_first) > %(most)s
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
        "most": 0 if exact else EXACT_UP_TO,
        "share": None if exact else max(EXACT_UP_TO // (len(categories) or 1), 2),
        "pages": SAMPLED_PAGES,
    }
    return Census({category: Tally(*tally) for category, *tally in read(_CENSUS.format(inside=inside), parameters)})
