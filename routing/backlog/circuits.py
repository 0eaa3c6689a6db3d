"""The circuit breaker that stops calls to a remote task after it fails several times in a row."""

from datetime import datetime, timedelta

from tickets.sql import run_sql

FAILURES_TO_OPEN = 3
OPEN_FOR = timedelta(seconds=5)

# What this process last read, so that an open circuit and a healthy call each cost no extra statement.
_open_until: dict[str, datetime] = {}
_failing: set[str] = set()


def allows(name: str, now: datetime) -> bool:
    if name in _open_until and now < _open_until[name]:
        return False
    rows = run_sql("SELECT failures, retry_at FROM routing_circuit WHERE name = $1", name)
    if not rows:
        return True
    _failing.add(name)
    failures, retry_at = rows[0]
    if failures >= FAILURES_TO_OPEN:
        _open_until[name] = retry_at
    # Past that time calls go through again, and the first failure reopens it. Reserving the trial for one
    # caller would let a request that finds no ticket use it up.
    return bool(failures < FAILURES_TO_OPEN or now >= retry_at)


def report(name: str, now: datetime, *, succeeded: bool) -> None:
    if not succeeded:
        _failing.add(name)
        run_sql(
            """INSERT INTO routing_circuit (name, failures, retry_at) VALUES ($1, 1, $2) ON CONFLICT (name)
            DO UPDATE SET failures = routing_circuit.failures + 1, retry_at = $2 RETURNING name""",
            name,
            now + OPEN_FOR,
        )
    elif name in _failing:
        _failing.discard(name)
        run_sql("DELETE FROM routing_circuit WHERE name = $1 RETURNING name", name)
