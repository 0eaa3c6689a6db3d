"""The three routes at the root, for load balancers and Prometheus."""

import os
from threading import Event

from django.db import Error as DatabaseFailure
from django.db import connection
from django.db.migrations.executor import MigrationExecutor
from django.http import HttpRequest, HttpResponse
from django.utils import timezone
from drf_spectacular.utils import extend_schema
from prometheus_client import CONTENT_TYPE_LATEST, REGISTRY, CollectorRegistry, generate_latest
from prometheus_client.multiprocess import MultiProcessCollector
from redis import RedisError

from api.endpoint import SERVICES, Endpoint, operation
from api.errors import json_response
from api.gauges import Gauges
from routing.pulse import scheduler_is_running
from scoring.remote import impatient_redis


def healthz(request: HttpRequest) -> HttpResponse:
    return json_response({"status": "ok"})


def readyz(request: HttpRequest) -> HttpResponse:
    """503 if this process cannot route. Without Redis or a scheduler it still can, so that is only `degraded`."""
    try:
        if not _is_migrated():
            return _unavailable("not migrated")
        scheduler = scheduler_is_running(timezone.now())
    except DatabaseFailure:
        return _unavailable("down")
    working = {"database": True, "redis": _redis_answers(), "scheduler": scheduler}
    parts = {name: "ok" if works else "down" for name, works in working.items()}
    return json_response({"status": "ok" if all(working.values()) else "degraded", **parts})


def _unavailable(database: str) -> HttpResponse:
    return json_response({"status": "unavailable", "database": database}, 503, {"Retry-After": "1"})


_migrated = Event()


def _is_migrated() -> bool:
    """Loading the migrations is slow, and the answer never turns back to no."""
    if not _migrated.is_set():
        executor = MigrationExecutor(connection)
        if not executor.migration_plan(executor.loader.graph.leaf_nodes()):
            _migrated.set()
    return _migrated.is_set()


def _redis_answers() -> bool:
    try:
        return bool(impatient_redis().ping())
    except RedisError:
        return False


@extend_schema(exclude=True)
class Metrics(Endpoint):
    @operation(SERVICES, {})
    def get(self, request: HttpRequest) -> HttpResponse:
        registry = REGISTRY
        if "PROMETHEUS_MULTIPROC_DIR" in os.environ:
            MultiProcessCollector(registry := CollectorRegistry())
        return HttpResponse(generate_latest(registry) + generate_latest(Gauges()), content_type=CONTENT_TYPE_LATEST)
