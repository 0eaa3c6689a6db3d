"""Prometheus metrics of routing. Labels come from workflows and plugins, never from tickets."""

from functools import cache
from typing import Any

from prometheus_client import Counter, Histogram
from prometheus_client.metrics import MetricWrapperBase

_BUCKETS = (0.0001, 0.00025, 0.0005, 0.001, 0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 1, 5)

API_SECONDS = Histogram("router_api_seconds", "Time to answer an API call.", ["route", "status"], buckets=_BUCKETS)
STEP_SECONDS = Histogram("router_step_seconds", "Time spent in a workflow step.", ["step"], buckets=_BUCKETS)
STEP_ERRORS = Counter("router_step_errors", "Workflow steps that failed.", ["step"])
SCORER_SECONDS = Histogram("router_scorer_seconds", "Time spent in a scorer.", ["scorer"], buckets=_BUCKETS)
SCORER_ERRORS = Counter("router_scorer_errors", "Scorers that failed or were skipped.", ["scorer", "kind"])
OUTCOMES = Counter("router_outcomes", "How runs of routing workflows ended.", ["workflow", "group", "outcome"])


@cache
def series(metric: MetricWrapperBase, *labels: str) -> Any:
    """`labels()` takes a lock and validates on every call, which costs more than the measurement."""
    return metric.labels(*labels)
