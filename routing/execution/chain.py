"""Each step as a Celery task, and each route as a chain of them."""

from functools import cache, lru_cache
from time import perf_counter
from typing import Any

from celery import Task, chain, shared_task
from celery.canvas import Signature

from routing.metrics import OUTCOMES, SCORER_ERRORS, SCORER_SECONDS, STEP_ERRORS, STEP_SECONDS, series
from routing.run import Backlog, Run, Stale
from routing.workflows.definition import ALL_STEPS, Route


class StepTask(Task):
    """A worker calls the task with a message. The eager path calls its `run` with the run itself."""

    def __call__(self, message: dict[str, Any] | None, position: int) -> dict[str, Any] | None:
        from routing.execution.queued import continue_run

        return continue_run(message, position)


@cache
def task_for(step_name: str) -> Any:
    @shared_task(name=f"routing.{step_name}", base=StepTask, ignore_result=True, typing=False)
    def task(run: Run, position: int, backlog: Backlog) -> None:
        started, seen = perf_counter(), len(run.effects)
        try:
            run.route.perform(position, run, backlog)
        except Stale:
            raise
        except Exception:
            series(STEP_ERRORS, step_name).inc()
            raise
        finally:
            series(STEP_SECONDS, step_name).observe(perf_counter() - started)
            for label, seconds, failure, _ in run.effects[seen:]:
                if step_name != "score":
                    series(STEP_ERRORS, step_name).inc()
                elif failure:
                    series(SCORER_ERRORS, label, failure).inc()
                if seconds:
                    series(SCORER_SECONDS, label).observe(seconds)

    return task


@lru_cache(maxsize=1_000)
def chain_for(route: Route) -> Signature:
    return chain(*(task_for(step.name).s(at).set(queue=step.queue) for at, step in enumerate(route.steps)))


@lru_cache(maxsize=1_000)
def _links(route: Route) -> list[tuple[Any, int]]:
    return [(link.type.run, *link.args) for link in chain_for(route).tasks]  # type: ignore[attr-defined]


def run_eagerly(run: Run, backlog: Backlog, part: slice = ALL_STEPS) -> None:
    """Walks the chain in this process. `chain.apply()` would cost more than the steps do, and hide failures."""
    for task, position in _links(run.route)[part]:
        task(run, position, backlog)
    if part.stop is None:
        outcome = "empty" if run.claim is None else "offered" if run.request.offer else "assigned"
        series(OUTCOMES, run.route.version.name, run.group_name, outcome).inc()
