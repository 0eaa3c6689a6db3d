"""Calling a Celery task in someone else's codebase, under a deadline that holds."""

import os
import time
from collections.abc import Callable, Mapping
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from contextvars import ContextVar
from functools import cache
from threading import local
from typing import Any
from uuid import uuid4

from celery import Celery
from django.conf import settings
from kombu.exceptions import OperationalError
from pydantic import Field, field_validator
from pydantic_core import from_json, to_jsonable_python
from redis import Redis, RedisError
from redis.backoff import NoBackoff
from redis.retry import Retry

from scoring.plugins import Node
from tickets import limits
from tickets.inputs import Data, Slug
from tickets.request_id import request_id

SOCKET_TIMEOUT_SECONDS = 1.0
# Messages to a queue that nobody reads stay in Redis for ever, so sending stops at this depth.
DEEPEST_QUEUE = 100

stand_ins: ContextVar[Mapping[str, Callable[..., Any]] | None] = ContextVar("stand_ins", default=None)
"""Functions by task name that the test kit calls in place of the broker."""


class RemoteFailure(Exception):
    """`kind` is `timeout`, `unreachable`, `error`, `invalid` or `circuit_open`."""

    def __init__(self, kind: str, message: str) -> None:
        super().__init__(message)
        self.kind = kind


class RemoteTask(Node):
    """The parameters that a remote scorer and a remote step share."""

    task: Slug
    """The name of the Celery task."""
    queue: Slug
    """The queue that its worker reads."""
    timeout_ms: int = Field(50, ge=1, le=limits.REMOTE_TIMEOUT_MS)
    """How long to wait for the answer."""
    params: Data = {}
    """Passed to the task as they are."""

    @field_validator("task")
    @classmethod
    def is_not_our_own(cls, task: str) -> str:
        if task.startswith(("routing.", "celery.")):
            raise ValueError("The router's and Celery's own tasks cannot be called from a workflow")
        return task

    @property
    def circuit(self) -> str:
        return f"{self.task}@{self.queue}"

    def call(self, *arguments: object) -> Any:
        deadline = time.monotonic() + self.timeout_ms / 1000
        message = to_jsonable_python([*arguments, self.params])
        if (functions := stand_ins.get()) is not None:
            try:
                return functions[self.task](*message)
            except Exception as error:
                raise RemoteFailure("error", f"The task failed with {type(error).__name__}.") from error
        # The exchange runs in another thread, so that the deadline holds even if Redis freezes mid-call.
        exchange = _threads(os.getpid()).submit(_exchange, self.task, self.queue, message, deadline, request_id.get())
        try:
            return exchange.result(deadline - time.monotonic())
        except TimeoutError:
            exchange.cancel()
            raise RemoteFailure("timeout", f"No answer within {self.timeout_ms} ms.") from None
        except (RedisError, OperationalError, OSError) as error:
            raise RemoteFailure("unreachable", f"Redis cannot be reached ({type(error).__name__}).") from None


@cache
def impatient_sender() -> Celery:
    """A Celery app that only sends, and gives up at once. Workers need the patient defaults, so it is apart."""
    app = Celery(broker=settings.REDIS_URL, set_as_current=False, fixups=[])
    app.conf.update(
        task_publish_retry=False,
        broker_pool_acquire_timeout=SOCKET_TIMEOUT_SECONDS,
        broker_transport_options={
            "max_retries": 0,
            "socket_timeout": SOCKET_TIMEOUT_SECONDS,
            "socket_connect_timeout": SOCKET_TIMEOUT_SECONDS,
        },
    )
    return app


@cache
def impatient_redis() -> Redis:
    return Redis.from_url(
        settings.REDIS_URL,
        socket_timeout=SOCKET_TIMEOUT_SECONDS,
        socket_connect_timeout=SOCKET_TIMEOUT_SECONDS,
        retry=Retry(NoBackoff(), 0),
    )


@cache
def _threads(process: int) -> ThreadPoolExecutor:
    """One pool for each process id, because threads do not survive a fork."""
    return ThreadPoolExecutor(max_workers=16, thread_name_prefix="remote")


_thread = local()


def _exchange(task: str, queue: str, arguments: list[Any], deadline: float, request: str) -> Any:
    """Celery's own `AsyncResult.get` overruns its timeout, so this listens for the result itself."""
    redis = impatient_redis()
    if redis.llen(queue) >= DEEPEST_QUEUE:
        raise RemoteFailure("unreachable", f"Nobody is keeping up with the queue {queue!r}.")
    if not hasattr(_thread, "subscription"):
        _thread.subscription = redis.pubsub()
    subscription = _thread.subscription
    task_id = str(uuid4())
    result_key = f"celery-task-meta-{task_id}".encode()
    try:
        subscription.subscribe(result_key)
        while (left := deadline - time.monotonic()) > 0:
            heard = subscription.get_message(timeout=left)
            if heard is None or heard["channel"] != result_key:
                continue
            if heard["type"] == "subscribe":
                # `expires` is judged by the worker's clock, hence the margin. No repr keeps ticket text out of logs.
                impatient_sender().send_task(
                    task,
                    arguments,
                    task_id=task_id,
                    queue=queue,
                    expires=left + 2,
                    argsrepr="(...)",
                    headers={"request_id": request},
                )
            elif (outcome := _outcome(heard["data"])) is not None:
                redis.delete(result_key)
                return outcome["result"]
        raise TimeoutError
    finally:
        with suppress(RedisError):
            subscription.unsubscribe(result_key)


def _outcome(stored: bytes) -> dict[str, Any] | None:
    """Celery's record of a task that succeeded, or None while it is still running."""
    try:
        record: dict[str, Any] = from_json(stored)
    except ValueError:
        raise RemoteFailure("invalid", "The answer is not JSON.") from None
    if record["status"] in ("FAILURE", "REVOKED"):
        raise RemoteFailure("error", f"The task failed with {record['result']['exc_type']}.")
    return record if record["status"] == "SUCCESS" else None
