"""How far behind webhooks are. Paused endpoints do not count."""

from datetime import datetime
from typing import Any

from django.db.models import Min, OuterRef, QuerySet, Subquery
from django.utils import timezone

from routing.events.feed import events_after
from routing.webhooks.models import Delivery, Endpoint, Status


def oldest_needed_sequence() -> int | None:
    """Events from this number on must not be pruned. None if webhooks need none."""
    cursor: int | None = Endpoint.objects.filter(active=True).aggregate(least=Min("cursor"))["least"]
    return None if cursor is None else cursor + 1


def with_waiting_since(endpoints: QuerySet[Endpoint]) -> QuerySet[Any]:
    """Adds `waiting_since`: when the oldest pending delivery was made."""
    pending = Delivery.objects.filter(endpoint=OuterRef("pk"), status=Status.PENDING).order_by("created_at")
    return endpoints.annotate(waiting_since=Subquery(pending.values("created_at")[:1]))


def lag_seconds(now: datetime | None = None) -> float:
    """How long the oldest undelivered event has waited."""
    # Events first: one that becomes a delivery between the two reads is then seen twice, instead of never.
    needed = oldest_needed_sequence()
    times = list(events_after(needed - 1).values_list("at", flat=True)[:1]) if needed else []
    times += with_waiting_since(Endpoint.objects.filter(active=True)).values_list("waiting_since", flat=True)
    now = now or timezone.now()
    return max([0.0, *((now - time).total_seconds() for time in times if time)])
