"""The same chain through the broker. A row in PostgreSQL says how each run ended, whatever becomes of Redis."""

import logging
from datetime import datetime, timedelta
from typing import Any
from uuid import UUID

from django.db import IntegrityError, transaction
from django.utils import timezone
from kombu.exceptions import OperationalError
from redis import RedisError

from agents.state import AgentState, read_state
from routing.backlog.postgres import POSTGRES
from routing.execution.chain import chain_for, run_eagerly
from routing.execution.messages import decode, encode
from routing.execution.pull import begin, earlier_answer, require_room
from routing.models import QueuedRun
from routing.run import Request, Run, Stale
from routing.steps.fetch import Fetch
from routing.workflows.definition import ONLY_ASSIGN
from scoring.remote import impatient_sender
from tickets.errors import RouterError
from tickets.revisions import Revisions

logger = logging.getLogger(__name__)

# Far beyond a healthy run's milliseconds, and short enough for an agent who is watching a spinner.
PATIENCE = timedelta(seconds=10)
Status = QueuedRun.Status


def start(revisions: Revisions, state: AgentState, request: Request) -> QueuedRun:
    key = request.idempotency_key
    same_request = QueuedRun.objects.filter(
        agent=state.pk, idempotency_key=key, status__in=(Status.PENDING, Status.ASSIGNED)
    )
    if key and (earlier := same_request.first()):
        return earlier
    run = begin(revisions, state, request, timezone.now())
    remote_ms = sum(scorer.timeout_ms for scorer in run.route.remote_scorers)
    row = QueuedRun(
        agent_id=state.pk,
        version_id=run.route.version.pk,
        idempotency_key=key,
        created_at=run.now,
        give_up_at=run.now + PATIENCE + timedelta(milliseconds=remote_ms),
    )
    if answer := earlier_answer(state.pk, key):
        row.status, row.assignment_id = Status.ASSIGNED, answer.id
    else:
        require_room(state)
    try:
        row.save(force_insert=True)
    except IntegrityError:
        return start(revisions, state, request)  # The same key, at the same moment.
    if row.status == Status.PENDING and not _send(row.pk, run):
        row.refresh_from_db()
    return row


def _send(pk: UUID, run: Run) -> bool:
    """With the broker down, the chain runs here instead, and this returns False."""
    first, *rest = chain_for(run.route).tasks  # type: ignore[attr-defined]
    message: dict[str, Any] | None = encode(pk, run)
    try:
        impatient_sender().send_task(
            first.task, (message, *first.args), chain=rest[::-1], argsrepr="(...)", **first.options
        )
    except (OperationalError, RedisError, OSError):
        logger.warning("The broker cannot be reached, so run %s is answered in this process", pk)
        for position in range(len(run.route.steps)):
            message = continue_run(message, position)
        return False
    return True


def continue_run(message: dict[str, Any] | None, position: int) -> dict[str, Any] | None:
    """One step, in a worker. None tells the rest of the chain that this pass is over."""
    if message is None:
        return None
    pk, run, has_new_categories = decode(message)
    try:
        try:
            if position == len(run.route.steps) - 1:
                _finish(pk, run)
                return None
            if has_new_categories and isinstance(run.route.steps[position], Fetch):
                run_eagerly(run, POSTGRES, slice(position))
            run_eagerly(run, POSTGRES, slice(position, position + 1))
            return encode(pk, run)
        except Stale:
            _restart(pk, run)
    except RouterError as error:
        _fail(pk, str(error))
    except Exception as error:
        _fail(pk, f"The step {run.route.steps[position].name} raised {type(error).__name__}.")
        raise
    return None


def _pending(pk: UUID) -> Any:
    return QueuedRun.objects.filter(pk=pk, status=Status.PENDING)


@transaction.atomic
def _finish(pk: UUID, run: Run) -> None:
    # The row's lock and status make a redelivered or late task assign nothing.
    if _pending(pk).select_for_update().values_list("pk"):
        run_eagerly(run, POSTGRES, ONLY_ASSIGN)
        assignment = run.claim and run.claim.assignment
        _pending(pk).update(status=Status.ASSIGNED if assignment else Status.EMPTY, assignment=assignment)


def _restart(pk: UUID, lost: Run) -> None:
    if _pending(pk).filter(give_up_at__gt=timezone.now()).exists():
        revisions, state = read_state(lost.agent.id)
        require_room(state)
        request = lost.request._replace(attempt=lost.request.attempt + 1)
        _send(pk, begin(revisions, state, request, timezone.now(), lost.route.version))


def _fail(pk: UUID, error: str) -> None:
    _pending(pk).update(status=Status.FAILED, error=error)


def fail_abandoned(now: datetime) -> int:
    return QueuedRun.objects.filter(status=Status.PENDING, give_up_at__lte=now).update(
        status=Status.FAILED, error="No worker finished it in time. Nothing was assigned, so ask again."
    )
