"""The three routes at the root, for load balancers and Prometheus."""

import os

from django.db import Error as DatabaseFailure
from django.http import HttpRequest, HttpResponse
from drf_spectacular.utils import extend_schema
from prometheus_client import CONTENT_TYPE_LATEST, REGISTRY, CollectorRegistry, generate_latest
from prometheus_client.multiprocess import MultiProcessCollector
from rest_framework.request import Request

from api.endpoint import SERVICES, Endpoint, operation
from api.errors import json_response
from tickets.revisions import current_revisions


def healthz(request: HttpRequest) -> HttpResponse:
    return json_response({"status": "ok"})


def readyz(request: HttpRequest) -> HttpResponse:
    try:
        current_revisions()
    except DatabaseFailure:
        return json_response({"status": "unavailable"}, 503)
    return json_response({"status": "ok"})


@extend_schema(exclude=True)
class Metrics(Endpoint):
    @operation(SERVICES, {})
    def get(self, request: Request) -> HttpResponse:
        registry = REGISTRY
        if "PROMETHEUS_MULTIPROC_DIR" in os.environ:
            MultiProcessCollector(registry := CollectorRegistry())
        return HttpResponse(generate_latest(registry), content_type=CONTENT_TYPE_LATEST)
