"""Celery imports this in each worker: it registers a task for every routing step, plugins' included."""

from routing.execution.chain import task_for
from routing.steps.contract import RoutingStep, steps

for name, step in steps.classes.items():
    if issubclass(step, RoutingStep):
        task_for(name)
task_for(steps.missing.name)
