"""Simulations as background jobs. PostgreSQL is the queue: a Celery message only says that it is worth a look."""

import logging
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime, timedelta

from django.db import IntegrityError, connection, transaction
from django.utils import timezone
from kombu.exceptions import OperationalError
from redis import RedisError

from routing.models import Draft, Workflow
from routing.simulation import history
from routing.simulation.compare import Comparison
from routing.simulation.models import Simulation
from routing.simulation.replay import replay
from routing.simulation.whatif import WhatIf
from routing.workflows.validation import validate
from routing.workflows.versions import find_workflow
from scoring.remote import impatient_sender
from tickets.errors import Invalid, RouterError, parse
from tickets.vocabulary import current_vocabulary

logger = logging.getLogger(__name__)
Status = Simulation.Status

TASK, QUEUE = "routing.simulate", "simulation"
# A worker shares its machine with the service, and this many tickets take under 1 GB.
MOST_TICKETS = 1_000_000
REPORT_EVERY_SECONDS = 1
SILENCE = timedelta(seconds=60)
"""After this long, a running simulation has lost its worker, and a queued one its message."""
GIVE_UP = timedelta(hours=1)


def request(simulation: Simulation, actor: str) -> None:
    """Checks and queues an unsaved simulation, with its workflow's present draft if there is one."""
    draft = Draft.objects.filter(workflow=find_workflow(simulation.workflow)).first()
    if draft:
        try:
            validate(draft.definition, current_vocabulary())
        except Invalid as error:
            raise Invalid(f"The draft has faults to fix first. {error}", "workflow") from None
    if simulation.last_day < simulation.first_day:
        raise Invalid("The last day cannot be before the first.", "last_day")
    tickets = history.tickets_in(history.period_of(simulation.first_day, simulation.last_day)).count()
    if not tickets:
        raise Invalid("No ticket was created in this period.", "first_day")
    if tickets * max(1, parse(WhatIf, simulation.what_if).scale_arrivals) > MOST_TICKETS:
        raise Invalid(f"That is over the limit of {MOST_TICKETS:,} tickets. Choose a shorter period.", "first_day")
    simulation.draft = draft.definition if draft else None
    simulation.live_versions = list(Workflow.objects.exclude(published=None).values_list("published", flat=True))
    simulation.author = actor
    simulation.created_at = simulation.heard_at = timezone.now()
    simulation.save()
    transaction.on_commit(_wake_a_worker)


def _wake_a_worker() -> None:
    with suppress(RedisError, OperationalError, OSError):  # `watch` sends it again.
        impatient_sender().send_task(TASK, queue=QUEUE)


def watch(now: datetime) -> int:
    """The scheduler's timer: fails what has lost its worker, and sends again what has lost its message."""
    running = Simulation.objects.filter(status=Status.RUNNING)
    stopped = "Its worker stopped before it was done. Start it again, over a shorter period if memory ran out."
    failed = running.filter(heard_at__lt=now - SILENCE).update(status=Status.FAILED, error=stopped)
    if running.exists():
        return failed
    unheard = Simulation.objects.filter(status=Status.QUEUED, heard_at__lt=now - SILENCE)
    if not Simulation.objects.exclude(status=Status.QUEUED).filter(heard_at__gt=now - GIVE_UP).exists():
        untaken = f"No worker took it within an hour. Is one reading the queue {QUEUE!r}?"
        failed += unheard.filter(created_at__lt=now - GIVE_UP).update(status=Status.FAILED, error=untaken)
    if unheard.update(heard_at=now):
        _wake_a_worker()
    return failed


def run_next() -> None:
    """Runs the oldest queued simulation, unless one is running. That one will wake a worker when it ends."""
    queued = Simulation.objects.filter(status=Status.QUEUED).order_by("pk")
    if simulation := queued.first():
        try:
            with transaction.atomic():
                is_mine = queued.filter(pk=simulation.pk).update(status=Status.RUNNING, heard_at=timezone.now())
        except IntegrityError:
            return
        if is_mine:
            _run(simulation)
        if queued.exists():
            _wake_a_worker()


class _Unwanted(Exception):
    """The simulation was deleted, or given up for lost."""


@dataclass
class _Progress:
    share: float = 0
    is_wanted: bool = True

    def __call__(self, share: float) -> None:
        self.share = share
        if not self.is_wanted:
            raise _Unwanted


def _run(simulation: Simulation) -> None:
    """The work goes on in a thread, so that this one reports on time however slow a query or a scorer is."""
    row = Simulation.objects.filter(pk=simulation.pk, status=Status.RUNNING)
    progress = _Progress()

    def work() -> Comparison:
        try:
            return replay(simulation, progress)
        finally:
            connection.close()

    with ThreadPoolExecutor(1) as pool:
        future = pool.submit(work)
        try:
            while progress.is_wanted and wait([future], REPORT_EVERY_SECONDS).not_done:
                progress.is_wanted = bool(row.update(progress=progress.share, heard_at=timezone.now()))
        finally:
            progress.is_wanted = False
    try:
        row.update(status=Status.DONE, progress=1, result=future.result().model_dump(mode="json"))
    except _Unwanted:
        pass
    except RouterError as error:
        row.update(status=Status.FAILED, error=str(error))
    except Exception as error:
        logger.exception("%s failed", simulation)
        row.update(status=Status.FAILED, error=f"It raised {type(error).__name__}. The worker's log has the details.")
