"""Figures read from PostgreSQL and Redis at each scrape, and so the same whichever process is asked."""

from collections import Counter
from collections.abc import Iterator, Mapping

from django.conf import settings
from prometheus_client.core import GaugeMetricFamily
from prometheus_client.registry import Collector
from redis import RedisError

from agents.models import Presence
from routing.backlog.circuits import FAILURES_TO_OPEN
from routing.insight.survey import Survey
from routing.models import Circuit
from routing.pulse import scheduler_is_running
from routing.webhooks.progress import lag_seconds
from scoring.remote import impatient_redis


def _gauge(name: str, description: str, value: float) -> GaugeMetricFamily:
    return GaugeMetricFamily(f"router_{name}", description, value=value)


def _gauges(name: str, description: str, label: str, values: Mapping[str, float]) -> GaugeMetricFamily:
    family = GaugeMetricFamily(f"router_{name}", description, labels=[label])
    for key, value in values.items():
        family.add_metric([key], value)
    return family


def _queue_lengths() -> dict[str, int]:
    try:
        return {queue: impatient_redis().llen(queue) for queue in settings.ROUTER_QUEUES}
    except RedisError:
        return {}


class Gauges(Collector):
    def collect(self) -> Iterator[GaugeMetricFamily]:
        survey = Survey()
        now, backlog = survey.now, survey.backlog
        waited = (now - backlog.oldest).total_seconds() if backlog.oldest else 0
        unroutable = {str(reason): tally.waiting for reason, tally in survey.unroutable_totals().items()}
        present = Counter(seat.state.status for seat in survey.seats)
        open_circuits = Circuit.objects.filter(failures__gte=FAILURES_TO_OPEN, retry_at__gt=now).count()
        queues = _queue_lengths()

        yield _gauge("backlog_tickets", "Tickets waiting to be routed.", backlog.waiting)
        yield _gauge("oldest_wait_seconds", "The age of the oldest waiting ticket.", waited)
        yield _gauges("unroutable_tickets", "Waiting tickets that nobody can take now.", "reason", unroutable)
        yield _gauges("agents", "Active agents.", "status", {status: present[status] for status in Presence.values})
        yield _gauge("held_tickets", "Tickets offered or assigned.", sum(seat.state.load for seat in survey.seats))
        yield _gauge("open_circuits", "Remote tasks that are not being called.", open_circuits)
        yield _gauges("queue_length", "Messages waiting for a worker.", "queue", queues)
        yield _gauge("webhook_lag_seconds", "The age of the oldest undelivered webhook.", lag_seconds(now))
        yield _gauge("redis_up", "1 if Redis answers.", bool(queues))
        yield _gauge("scheduler_up", "1 if a scheduler is at work.", scheduler_is_running(now))
