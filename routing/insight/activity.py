"""Arrivals, assignments and waits over time.

Events and assignments are written in order of time, so their primary keys stand in for an index on it.
"""

from datetime import UTC, datetime, timedelta
from typing import Any, NamedTuple

from routing.insight.reading import read

EXACT_UP_TO = 30_000
# Neighbouring rows share a page, so a larger period is sampled in short runs of them.
_RUN = 20
# A long transaction writes rows a little out of order.
_MARGIN = 2_000
_EPOCH = datetime(2000, 1, 1, tzinfo=UTC)

_BY_PERIOD = """
    WITH RECURSIVE bisection (low, high) AS (
        SELECT min(id), max(id) FROM {table}
        UNION ALL
        SELECT CASE WHEN early THEN middle + 1 ELSE low END, CASE WHEN early THEN high ELSE middle END
        FROM bisection, LATERAL (SELECT (low + high) / 2 AS middle) halved, LATERAL (
            SELECT {time} < %(start)s AS early FROM {table} WHERE id >= middle ORDER BY id LIMIT 1
        ) probed WHERE low < high
    ), span AS (
        SELECT first, last, greatest(1, ceil((last - first - %(margin)s) / %(most)s::float8))::bigint AS stride
        FROM (SELECT max(low) - %(margin)s AS first, max(high) AS last FROM bisection) ends
    )
    SELECT date_bin(%(step)s, {time}, %(start)s), stride, count(*), {figures}
    FROM span, generate_series(first, last, %(run)s * stride) run, LATERAL (
        SELECT {columns} FROM {table} WHERE id >= run AND id < run + %(run)s OFFSET 0
    ) sampled
    WHERE {time} >= %(start)s AND {wanted} GROUP BY 1, 2
"""
_ARRIVALS = _BY_PERIOD.format(
    table="routing_event", time="at", columns="at, type", wanted="type = 'ticket.created'", figures="NULL"
)
_ASSIGNMENTS = _BY_PERIOD.format(
    table="routing_assignment",
    time="created_at",
    columns="created_at, waited_seconds",
    wanted="true",
    figures="percentile_cont(ARRAY[0.5, 0.9]) WITHIN GROUP (ORDER BY greatest(waited_seconds, 0))",
)


class Period(NamedTuple):
    start: datetime
    arrivals: int
    assignments: int
    """Offers too, whether or not they were accepted."""
    median_wait: float | None
    slow_wait: float | None
    """Nine in ten of the tickets assigned had waited no more seconds than this."""


class Activity(NamedTuple):
    periods: list[Period]
    estimated: bool


def activity(now: datetime, step: timedelta, periods: int) -> Activity:
    """The last period is the one under way."""
    start = now - (now - _EPOCH) % step - step * (periods - 1)
    parameters = {"start": start, "step": step, "most": EXACT_UP_TO, "run": _RUN, "margin": _MARGIN}
    arrived, assigned = read(_ARRIVALS, parameters), read(_ASSIGNMENTS, parameters)
    arrivals = {at: stride * count for at, stride, count, _ in arrived}
    assignments: dict[datetime, Any] = {at: (stride * count, *waits) for at, stride, count, waits in assigned}
    starts = [start + step * number for number in range(periods)]
    return Activity(
        [Period(at, arrivals.get(at, 0), *assignments.get(at, (0, None, None))) for at in starts],
        estimated=any(stride > 1 for _, stride, _, _ in arrived + assigned),
    )
