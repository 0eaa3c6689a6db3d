"""Everything that happens because time passed. Each timer is a column in PostgreSQL, and is safe to fire twice."""

import logging
import math
from collections.abc import Callable, Sequence
from datetime import datetime

from django.db import InterfaceError, OperationalError, transaction
from django.db.models import QuerySet

from agents.models import Agent, Presence
from routing import assignments
from routing.backlog.postgres import POSTGRES
from routing.execution.queued import fail_abandoned
from routing.heartbeats import follow_heartbeat_settings
from routing.models import Assignment, Outcome, TicketRun
from routing.pulse import beat
from routing.run import ROUTER
from routing.seats import read_seats
from routing.staffing import set_status
from routing.tickets import lifecycle, runs
from routing.tickets.change import changing, lock_agents
from tickets.models import Ticket
from tickets.sql import run_sql

logger = logging.getLogger(__name__)
BATCH = 500
# These keep their agents locked, and so waiting, until the batch ends.
AGENTS_AT_ONCE = 100

# A locked ticket is left for the next pass, a moment later.
_MISS_DEADLINES = f"""
    WITH missed AS (
        UPDATE tickets_ticket SET deadline_missed = true WHERE id = ANY(ARRAY(
            SELECT id FROM tickets_ticket
            WHERE status IN ('queued', 'offered') AND NOT deadline_missed AND due_at < $1
            ORDER BY due_at LIMIT {BATCH} FOR NO KEY UPDATE SKIP LOCKED
        )) RETURNING id, agent_id
    )
    INSERT INTO routing_event (type, at, actor, ticket_id, agent_id, data)
    SELECT 'ticket.deadline_missed', $1, '{ROUTER}', id, agent_id, '{{}}' FROM missed RETURNING id
"""  # noqa: S608
_END_HOLDS = f"""
    UPDATE tickets_ticket SET held_until = NULL WHERE id = ANY(ARRAY(
        SELECT id FROM tickets_ticket WHERE held_until <= $1
        ORDER BY held_until LIMIT {BATCH} FOR NO KEY UPDATE SKIP LOCKED
    )) RETURNING id
"""  # noqa: S608


def _fire(due: QuerySet, column: str, action: Callable[[Sequence[int]], None], together: int = BATCH) -> int:
    """Acts on a batch of the rows that are due. If that fails, on each alone, so that a bad row holds up no other."""
    pks = list(dict.fromkeys(due.values_list(column, flat=True)[:together]))
    batches = [pks] if pks else []
    fired = 0
    for batch in batches:
        try:
            action(batch)
            fired += len(batch)
        except (OperationalError, InterfaceError):
            raise
        except Exception:
            logger.exception("A timer failed for %s %s", due.model.__name__, batch)
            batches += [[pk] for pk in batch if len(batch) > 1]
    return fired


def _locked(due: QuerySet[Assignment], pks: Sequence[int]) -> QuerySet[Assignment]:
    """Those that are still due once their agents are locked: one may have been accepted meanwhile."""
    lock_agents(Assignment.objects.filter(pk__in=pks).values_list("agent", flat=True))
    return due.filter(pk__in=pks)


def expire_assignments(now: datetime) -> int:
    """Offers that nobody answered, and tickets kept past the hold limit."""
    due = Assignment.objects.filter(expires_at__lte=now).order_by("expires_at")

    @transaction.atomic
    def expire(pks: Sequence[int]) -> None:
        expired = _locked(due, pks)
        offers = expired.filter(status=Outcome.OFFERED)
        silent = set(offers.values_list("agent", flat=True))
        assignments.end_all(offers, Outcome.EXPIRED, "offer_expired", ROUTER, now)
        assignments.end_all(expired.filter(status=Outcome.ASSIGNED), Outcome.EXPIRED, "hold_limit", ROUTER, now)
        seats, _ = read_seats([POSTGRES.agent_state(agent) for agent in silent])
        most = {seat.state.pk: seat.route.settings.missed_offers or math.inf for seat in seats}
        for agent in Agent.objects.filter(pk__in=silent):
            if agent.missed_offers >= most[agent.pk]:
                set_status(agent, Presence.AWAY, ROUTER, now, "missed_offers")

    return _fire(due, "pk", expire, AGENTS_AT_ONCE)


def requeue_from_offline_agents(now: datetime) -> int:
    due = Assignment.objects.filter(requeue_at__lte=now).order_by("requeue_at")

    @transaction.atomic
    def requeue(pks: Sequence[int]) -> None:
        assignments.end_all(_locked(due, pks), Outcome.REQUEUED, "agent_offline", ROUTER, now)

    return _fire(due, "pk", requeue, AGENTS_AT_ONCE)


def sign_off_silent_agents(now: datetime) -> int:
    due = Agent.objects.filter(heartbeat_due_at__lte=now).order_by("pk")

    @transaction.atomic
    def sign_off(pks: Sequence[int]) -> None:
        for agent in due.filter(pk__in=pks).select_for_update(no_key=True):
            set_status(agent, Presence.OFFLINE, ROUTER, now, "no_heartbeat")

    return _fire(due, "pk", sign_off, AGENTS_AT_ONCE // 4)


def resume_paused(now: datetime) -> int:
    def resume(pks: Sequence[int]) -> None:
        with changing(pks, now=now) as change:
            for ticket in change.tickets:
                if ticket.paused_until and ticket.paused_until <= now:
                    lifecycle.resume(change, ticket, "pause_ended")

    return _fire(Ticket.objects.filter(status="paused", paused_until__lte=now), "pk", resume)


def end_holds(now: datetime) -> int:
    """Only tidies up: a hold that has run out binds nobody anyway."""
    return len(run_sql(_END_HOLDS, now))


def report_missed_deadlines(now: datetime) -> int:
    return len(run_sql(_MISS_DEADLINES, now))


def end_waits(now: datetime) -> int:
    due = TicketRun.objects.filter(calling=False, gates=False, wake_at__lte=now).order_by("wake_at")
    return _fire(due, "ticket_id", lambda pks: runs.take_due_steps(pks, now))


def call_remote_steps(now: datetime) -> int:
    due = TicketRun.objects.filter(calling=True, wake_at__lte=now).order_by("wake_at")
    return _fire(due, "ticket_id", runs.finish_calls, runs.CALLS_AT_ONCE)


Timer = Callable[[datetime], int]
"""Does one batch of what is due, and returns how much that was."""

AGENT_TIMERS: list[Timer] = [
    expire_assignments,
    requeue_from_offline_agents,
    follow_heartbeat_settings,
    sign_off_silent_agents,
    fail_abandoned,
    beat,
]
TICKET_TIMERS: list[Timer] = [resume_paused, end_holds, end_waits, report_missed_deadlines]


def fire(timers: Sequence[Timer], now: datetime) -> bool:
    """One pass. Returns whether anything was due."""
    return sum(timer(now) for timer in timers) > 0
