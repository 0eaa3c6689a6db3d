"""Deliveries in PostgreSQL. Only the first pending one of each lane is ever due, which keeps a ticket's in order."""

import random
from collections.abc import Sequence
from datetime import datetime, timedelta

from django.db import transaction
from django.db.models import Exists, F, OuterRef, Q, QuerySet

from routing.events.feed import events_after
from routing.events.messages import Message, as_messages
from routing.events.types import matches
from routing.webhooks.models import Delivery, Endpoint, Status
from routing.webhooks.transport import DEADLINE_SECONDS, Attempt

EVENTS_AT_ONCE = 200
LEASE = timedelta(seconds=3 * DEADLINE_SECONDS)
LONGEST_WAIT_SECONDS = 600
GIVE_UP_AFTER = timedelta(days=3)
LOGGED_ATTEMPTS = 20
KEPT_FOR = {Status.DELIVERED: timedelta(days=7), Status.FAILED: timedelta(days=30)}
PRUNED_AT_ONCE = 2_000


def lane_of(ticket: str | None = None, agent: str | None = None) -> str:
    return f"ticket {ticket}" if ticket else f"agent {agent}" if agent else "settings"


def _locked(endpoint: int) -> Endpoint | None:
    return Endpoint.objects.select_for_update(no_key=True).filter(pk=endpoint).first()


def _ready(now: datetime) -> QuerySet[Delivery]:
    return Delivery.objects.filter(Q(leased_until=None) | Q(leased_until__lte=now), due_at__lte=now)


def active_endpoints(now: datetime) -> list[tuple[Endpoint, bool]]:
    """Each with whether it has a delivery to attempt."""
    endpoints = Endpoint.objects.filter(active=True).annotate(ready=Exists(_ready(now).filter(endpoint=OuterRef("pk"))))
    return [(endpoint, endpoint.ready) for endpoint in endpoints]


@transaction.atomic
def enqueue(endpoint_pk: int, now: datetime) -> None:
    """Turns the endpoint's next events into deliveries."""
    if not (endpoint := _locked(endpoint_pk)):
        return
    events = events_after(endpoint.cursor)
    if not (types := dict(events.values_list(F("sequence"), "type")[:EVENTS_AT_ONCE])):
        return
    wanted = [number for number, type_ in types.items() if matches(type_, endpoint.event_types)]
    _append(endpoint, [_delivery(message) for message in as_messages(events.filter(sequence__in=wanted))], now)
    Endpoint.objects.filter(pk=endpoint.pk).update(cursor=max(types))


def _delivery(message: Message) -> Delivery:
    lane = lane_of(message.ticket.id if message.ticket else None, message.agent)
    return Delivery(event=message.id, event_type=message.type, lane=lane, body=message.model_dump_json())


def _append(endpoint: Endpoint, deliveries: Sequence[Delivery], now: datetime) -> None:
    heads = endpoint.deliveries.filter(due_at__isnull=False, lane__in={delivery.lane for delivery in deliveries})
    busy = set(heads.values_list("lane", flat=True))
    for delivery in deliveries:
        delivery.endpoint, delivery.created_at = endpoint, now
        delivery.due_at = None if delivery.lane in busy else now
        busy.add(delivery.lane)
    Delivery.objects.bulk_create(deliveries)


@transaction.atomic
def claim(endpoint: Endpoint, most: int, now: datetime) -> list[Delivery]:
    """Leases deliveries to the caller. If it dies, they fall due again when the lease ends."""
    ready = _ready(now).filter(endpoint=endpoint).order_by("due_at", "pk")
    claimed = list(ready.select_for_update(no_key=True, skip_locked=True)[:most])
    for delivery in claimed:
        delivery.attempts += 1
    rows = Delivery.objects.filter(pk__in=[delivery.pk for delivery in claimed])
    rows.update(attempts=F("attempts") + 1, leased_until=now + LEASE)
    return claimed


@transaction.atomic
def settle(endpoint_pk: int, results: Sequence[tuple[Delivery, Attempt]], now: datetime) -> None:
    _locked(endpoint_pk)
    for delivery, attempt in results:
        if attempt.succeeded or now - delivery.created_at >= GIVE_UP_AFTER:
            status = Status.DELIVERED if attempt.succeeded else Status.FAILED
            outcome: dict[str, object] = {"status": status, "due_at": None, "finished_at": now}
        else:
            outcome = {"due_at": now + back_off(delivery.attempts, attempt.retry_after)}
        log = [*delivery.log, attempt.model_dump(mode="json")][-LOGGED_ATTEMPTS:]
        # If the count has moved on, our lease ran out and the delivery is another sender's.
        ours = Delivery.objects.filter(pk=delivery.pk, attempts=delivery.attempts)
        if ours.update(**outcome, log=log, leased_until=None) and "status" in outcome:
            lane = Delivery.objects.filter(lane=delivery.lane, endpoint=endpoint_pk, status=Status.PENDING)
            Delivery.objects.filter(pk=lane.order_by("pk").values("pk")[:1]).update(due_at=now)


def back_off(attempts: int, asked_seconds: int | None = None) -> timedelta:
    """Doubles from a second. The jitter keeps deliveries that failed together from coming back together."""
    doubled = min(2 ** min(attempts - 1, 20), LONGEST_WAIT_SECONDS) * random.uniform(0.8, 1)
    return timedelta(seconds=max(doubled, min(asked_seconds or 0, LONGEST_WAIT_SECONDS)))


def redeliver(deliveries: QuerySet[Delivery], now: datetime) -> int:
    """Sends finished ones again, as new deliveries, and cuts short the wait of pending ones. Returns how many."""
    count = 0
    for pk in list(deliveries.order_by().values_list("endpoint", flat=True).distinct()):
        with transaction.atomic():
            if not (endpoint := _locked(pk)):
                continue
            chosen = deliveries.filter(endpoint=endpoint)
            pks = list(chosen.order_by("event", "pk").values_list("pk", flat=True))
            chosen.filter(due_at__gt=now).update(due_at=now)
            for start in range(0, len(pks), EVENTS_AT_ONCE):
                batch = Delivery.objects.filter(pk__in=pks[start : start + EVENTS_AT_ONCE]).order_by("event", "pk")
                copies = batch.exclude(status=Status.PENDING).values("event", "event_type", "lane", "body")
                _append(endpoint, [Delivery(**fields) for fields in copies], now)
            count += len(pks)
    return count


def prune(now: datetime) -> int:
    """Deletes one batch of old finished deliveries."""
    old = Q()
    for status, kept_for in KEPT_FOR.items():
        old |= Q(status=status, finished_at__lt=now - kept_for)
    batch = Delivery.objects.filter(old).values("pk")[:PRUNED_AT_ONCE]
    return Delivery.objects.filter(pk__in=batch).delete()[0]
