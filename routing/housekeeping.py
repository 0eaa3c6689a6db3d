"""Deleting what is no longer needed, in batches that each commit alone."""

import json
from collections.abc import Callable, Iterator, Sequence
from datetime import datetime, timedelta
from typing import Any

from django.conf import settings
from django.contrib.sessions.models import Session
from django.db import transaction
from django.db.models import Exists, OuterRef, Q, QuerySet
from django.utils import timezone

from routing.models import Assignment, Circuit, Event, QueuedRun, TicketRun
from routing.tickets.change import changing
from routing.webhooks.models import Delivery, Endpoint
from routing.webhooks.outbox import lane_of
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


def erase(pk: int, actor: str) -> None:
    """Removes all free text about a ticket. Its id, attributes, times and assignments stay."""
    with changing([pk], actor) as change:
        for ticket in change.tickets:
            ticket.subject, ticket.data = "", {}
            ticket.events.append(("ticket.erased", {}))
            # Deliveries are made under their endpoint's lock, so none can appear with the old text after this.
            list(Endpoint.objects.order_by("pk").select_for_update(no_key=True))
            for delivery in Delivery.objects.filter(lane=lane_of(ticket.external_id)):
                delivery.body = json.dumps(json.loads(delivery.body, object_hook=_without_text))
                delivery.log = [attempt | {"response": ""} for attempt in delivery.log]
                delivery.save(update_fields=["body", "log"])
        Assignment.objects.filter(ticket=pk).update(reason="")
        for event in Event.objects.filter(ticket=pk, data__has_key="reason"):
            Event.objects.filter(pk=event.pk).update(data=_without_text(event.data))
        # A plugin's or a classifier's words may quote the ticket.
        for run in TicketRun.objects.filter(ticket=pk):
            run.history = [{key: entry[key] for key in ("at", "path", "step")} for entry in run.history]
            run.save(update_fields=["history"])


def _without_text(part: dict[str, Any]) -> dict[str, Any]:
    """For any object inside an event or a webhook's body. The one with a subject is the ticket."""
    return (
        part | ({"subject": "", "data": {}} if "subject" in part else {}) | ({"reason": ""} if "reason" in part else {})
    )
