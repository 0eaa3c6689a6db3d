"""Sends what is due. Several may run at once: a delivery is leased to one of them at a time."""

import asyncio
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from datetime import datetime, timedelta

from django.utils import timezone

from routing.events.feed import last_number
from routing.webhooks import outbox
from routing.webhooks.models import Delivery, Endpoint
from routing.webhooks.transport import Attempt, Connection

ATTEMPTS_AT_ONCE = 8
"""To one endpoint."""
# An endpoint that is down gets one attempt a second, or its growing backlog would take all of the sender's time.
DOWN_AFTER_FAILURES = 8
PROBE_EVERY = timedelta(seconds=1)
WAIT_SECONDS = 0.05


class _Line:
    """What this sender has under way to one endpoint."""

    def __init__(self, endpoint: Endpoint) -> None:
        self.endpoint_pk = endpoint.pk
        self.connection = Connection(endpoint.url)
        self.flying: dict[asyncio.Task[Attempt], Delivery] = {}
        self._failures = 0
        self._probe_at: datetime | None = None

    def room(self, now: datetime) -> int:
        free = ATTEMPTS_AT_ONCE - len(self.flying)
        if self._failures < DOWN_AFTER_FAILURES:
            return free
        if self._probe_at and now < self._probe_at:
            return 0
        self._probe_at = now + PROBE_EVERY
        return min(free, 1)

    def settle(self, now: datetime) -> None:
        results = [(self.flying.pop(task), task.result()) for task in list(self.flying) if task.done()]
        for _, attempt in results:
            self._failures = self._failures + 1 if attempt.found_it_down else 0
        if results:
            outbox.settle(self.endpoint_pk, results, now)


class Sender:
    """One thread, which alternates between the database and an event loop that carries all the requests."""

    def __init__(self, loop: asyncio.AbstractEventLoop, clock: Callable[[], datetime]) -> None:
        self._loop, self._clock = loop, clock
        self._lines: dict[tuple[int, str], _Line] = {}

    def tick(self) -> bool:
        """Returns whether there is more to do at once."""
        endpoints = outbox.active_endpoints(self._clock())
        head = last_number() if endpoints else 0
        for endpoint, ready in endpoints:
            if endpoint.cursor < head:
                outbox.enqueue(endpoint.pk, self._clock())
            if ready or endpoint.cursor < head:
                self._launch(endpoint)
        if flying := self._flying():
            self._loop.run_until_complete(asyncio.wait(flying, timeout=WAIT_SECONDS, return_when="FIRST_COMPLETED"))
        current = {(endpoint.pk, endpoint.url) for endpoint, _ in endpoints}
        for key, line in list(self._lines.items()):
            line.settle(self._clock())
            if key not in current and not line.flying:
                self._loop.run_until_complete(self._lines.pop(key).connection.close())
        return bool(flying) or any(endpoint.cursor + outbox.EVENTS_AT_ONCE < head for endpoint, _ in endpoints)

    def _launch(self, endpoint: Endpoint) -> None:
        if (key := (endpoint.pk, endpoint.url)) not in self._lines:
            self._lines[key] = _Line(endpoint)
        line, now = self._lines[key], self._clock()
        if room := line.room(now):
            for delivery in outbox.claim(endpoint, room, now):
                line.flying[self._loop.create_task(line.connection.post(endpoint, delivery, now))] = delivery

    def _flying(self) -> list[asyncio.Task[Attempt]]:
        return [task for line in self._lines.values() for task in line.flying]

    def close(self) -> None:
        """Attempts under way are abandoned, and made again when their leases end."""
        for task in self._flying():
            task.cancel()
        for line in self._lines.values():
            self._loop.run_until_complete(line.connection.close())


@contextmanager
def sending(clock: Callable[[], datetime] = timezone.now) -> Iterator[Callable[[], bool]]:
    """Gives the `tick` of a new sender."""
    with asyncio.Runner() as runner, closing(Sender(runner.get_loop(), clock)) as sender:
        yield sender.tick
