"""The background process: a few loops, each in its own thread so that a slow one delays no other."""

import logging
from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager, nullcontext
from threading import Event, Thread
from typing import NamedTuple

from django.db import connection
from django.utils import timezone

from routing import timers
from routing.dispatch.dispatcher import Dispatcher
from routing.housekeeping import Housekeeper
from routing.simulation import jobs as simulations
from routing.webhooks import outbox
from routing.webhooks.sender import sending

logger = logging.getLogger(__name__)
PAUSE_AFTER_FAILURE_SECONDS = 0.5

Body = Callable[[], bool]
"""One turn of a loop. Returns whether it has more to do at once."""


class Loop(NamedTuple):
    name: str
    start: Callable[[], AbstractContextManager[Body]]
    """Called anew after a failure."""
    pause_seconds: float


def _firing(some: Sequence[timers.Timer]) -> Callable[[], AbstractContextManager[Body]]:
    return lambda: nullcontext(lambda: timers.fire(some, timezone.now()))


# Polling costs a fraction of a millisecond a turn. NOTIFY would make every commit queue on one lock.
LOOPS = [
    Loop("dispatch", lambda: nullcontext(Dispatcher().tick), 0.015),
    Loop("agent-timers", _firing(timers.AGENT_TIMERS), 0.5),
    Loop("ticket-timers", _firing(timers.TICKET_TIMERS), 0.5),
    Loop("remote-steps", _firing([timers.call_remote_steps]), 0.25),
    Loop("webhooks", sending, 0.1),
    Loop("webhook-log", _firing([outbox.prune]), 60),
    Loop("simulations", _firing([simulations.watch]), 5),
    Loop("housekeeping", lambda: nullcontext(Housekeeper().turn), 3600),
]


def run_until_interrupted() -> None:
    """Each loop finishes its turn before the KeyboardInterrupt goes on."""
    stop = Event()
    threads = [Thread(target=_repeat, args=(loop, stop), name=loop.name) for loop in LOOPS]
    try:
        for thread in threads:
            thread.start()
        stop.wait()
    finally:
        stop.set()
        for thread in filter(Thread.is_alive, threads):
            thread.join()


def _repeat(loop: Loop, stop: Event) -> None:
    while not stop.is_set():
        try:
            with loop.start() as body:
                while not stop.wait(0 if body() else loop.pause_seconds):
                    pass
        except Exception:
            logger.exception("The %s loop failed, and starts again", loop.name)
            stop.wait(PAUSE_AFTER_FAILURE_SECONDS)
        finally:
            connection.close()
