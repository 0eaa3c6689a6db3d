"""Moving stored ticket runs on: after a wait, and across remote calls, which are made outside any transaction."""

from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from datetime import datetime, timedelta

from django.utils import timezone

from routing.backlog import circuits
from routing.metrics import STEP_SECONDS, series
from routing.tickets.change import changing
from routing.tickets.flows import Call
from scoring.remote import RemoteFailure

CALLS_AT_ONCE = 8
# If the caller dies, another makes the call again this long after its timeout. Only one answer takes effect.
LEASE_MARGIN = timedelta(seconds=3)


def take_due_steps(pks: Sequence[int], now: datetime) -> None:
    """Remote calls that this reaches are left due, for `finish_calls`."""
    with changing(pks, now=now) as change:
        for ticket in change.tickets:
            change.advance(ticket)


def finish_calls(pks: Sequence[int], now: datetime | None = None, *, leased: bool = False) -> None:
    """Makes the due remote calls and takes the steps after them. `leased`: the caller has reserved them already."""
    answers: dict[tuple[int | None, str], object] = {}
    while True:
        with changing(pks, now=now) as change:
            for ticket in change.tickets:
                calling = [run for run in change.runs[ticket.id] if run.calling]
                for run in calling if leased else ():
                    run.wake_at = change.now
                # An answer counts only if the run still stands at the step that asked for it.
                keys = {run: (run.id, run.todo[0]) for run in calling}
                change.advance(ticket, {run: answers[key] for run, key in keys.items() if key in answers})
            change.lease_calls(LEASE_MARGIN)
        if not change.calls:
            return
        leased = False
        keyed = [(call.run.id, call.run.todo[0]) for call in change.calls]
        answers = dict(zip(keyed, _make(change.calls, now or timezone.now()), strict=True))


def _make(calls: Sequence[Call], now: datetime) -> list[object]:
    allowed = [call for call in calls if circuits.allows(call.step.circuit, now)]
    with ThreadPoolExecutor(CALLS_AT_ONCE) as pool:
        answers = dict(zip((call.run for call in allowed), pool.map(_timed, allowed), strict=True))
    for call in allowed:
        circuits.report(call.step.circuit, now, succeeded=not isinstance(answers[call.run], RemoteFailure))
    skipped = RemoteFailure("circuit_open", "Not called: its last calls failed.")
    return [answers.get(call.run, skipped) for call in calls]


def _timed(call: Call) -> object:
    with series(STEP_SECONDS, "remote").time():
        return call.make()
