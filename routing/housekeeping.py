"""Deleting what is no longer needed, in batches that each commit alone."""

from collections.abc import Callable, Iterator, Sequence
from datetime import datetime, timedelta

from django.conf import settings
from django.contrib.sessions.models import Session
from django.db import transaction
from django.db.models import Exists, OuterRef, Q, QuerySet
from django.utils import timezone

from routing.models import Assignment, Circuit, Event, QueuedRun, TicketRun
from routing.webhooks.progress import oldest_needed_sequence
from tickets.models import CLOSED, Ticket

BATCH = 2_000
# A retry comes within seconds, and a caller polls a queued run for no longer.
REQUESTS_KEPT = timedelta(days=1)


def prune(now: datetime) -> Iterator[tuple[str, int]]:
    """Yields what it removed, after each batch."""
    history = now - timedelta(days=settings.ROUTER_HISTORY_DAYS)
    audit = now - timedelta(days=settings.ROUTER_AUDIT_DAYS)
    # An open ticket keeps its whole history, however old.
    in_use = Exists(Ticket.objects.filter(pk=OuterRef("ticket")).exclude(closed_at__lt=history))
    routine = Q(ticket__isnull=False) | Q(type="agent.status_changed")
    numbered = Event.objects.filter(sequence__lt=oldest_needed_sequence() or 2**62)
    keyed = Assignment.objects.filter(idempotency_key__isnull=False, created_at__lt=now - REQUESTS_KEPT)

    yield from _batches("events", numbered.filter(routine, ~in_use, at__lt=history), _delete)
    yield from _batches("audit events", numbered.filter(~routine, at__lt=audit), _delete)
    yield from _batches("ticket runs", TicketRun.objects.filter(~in_use, wake_at=None, started_at__lt=history), _delete)
    yield from _batches("queued runs", QueuedRun.objects.filter(created_at__lt=now - REQUESTS_KEPT), _delete)
    yield from _batches("idempotency keys", keyed, lambda rows: rows.update(idempotency_key=None))
    yield from _batches("circuits", Circuit.objects.filter(retry_at__lt=now - REQUESTS_KEPT), _delete)
    yield from _batches("sessions", Session.objects.filter(expire_date__lt=now), _delete)
    if settings.ROUTER_TICKET_DAYS:
        expired = Ticket.objects.filter(status__in=CLOSED, closed_at__lt=now - timedelta(settings.ROUTER_TICKET_DAYS))
        yield from _batches("tickets", expired, _delete_tickets)


class Housekeeper:
    """Prunes a batch a turn, so that the scheduler can stop between two."""

    _work: Iterator[object] | None = None

    def turn(self) -> bool:
        self._work = self._work or prune(timezone.now())
        if next(self._work, None) is None:
            self._work = None
        return self._work is not None


def _batches(name: str, rows: QuerySet, remove: Callable[[QuerySet], int]) -> Iterator[tuple[str, int]]:
    """Walks the primary key once, so that rows which stay are not read again for each batch."""
    rest = rows
    while pks := list(rest.order_by("pk").values_list("pk", flat=True)[:BATCH]):
        yield name, remove(rows.filter(pk__in=pks))
        rest = rows.filter(pk__gt=pks[-1])


def _delete(rows: QuerySet) -> int:
    return rows.delete()[1].get(rows.model._meta.label, 0)


@transaction.atomic
def _delete_tickets(expired: QuerySet[Ticket]) -> int:
    # Locking tests the condition again, so a ticket that is being reopened stays.
    pks: Sequence[int] = list(expired.order_by("pk").select_for_update().values_list("pk", flat=True))
    Event.objects.filter(ticket__in=pks).delete()
    return _delete(Ticket.objects.filter(pk__in=pks))
