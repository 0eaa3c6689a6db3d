# mypy: ignore-errors
"""A Temporal workflow of four empty local activities, started eagerly. It does no routing work."""

from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager
from datetime import timedelta
from uuid import uuid4

from temporalio import activity, workflow
from temporalio.client import Client
from temporalio.worker import UnsandboxedWorkflowRunner, Worker

QUEUE = "benchmark"


@activity.defn
async def step() -> None:
    pass


@workflow.defn
class FourSteps:
    @workflow.run
    async def run(self) -> None:
        for _ in range(4):
            await workflow.execute_local_activity(step, start_to_close_timeout=timedelta(seconds=5))


@asynccontextmanager
async def starter(address: str) -> AsyncIterator[Callable[[], Awaitable[None]]]:
    """Yields a function that runs the workflow once. The worker shares its client, as an eager start needs."""
    client = await Client.connect(address)
    runner = UnsandboxedWorkflowRunner()  # The sandbox would import this module again for every run.
    async with Worker(client, task_queue=QUEUE, workflows=[FourSteps], activities=[step], workflow_runner=runner):
        yield lambda: client.execute_workflow(
            FourSteps.run, id=str(uuid4()), task_queue=QUEUE, request_eager_start=True
        )
