"""One poller for the whole process, which hands each event to its agent's streams in memory."""

import asyncio
import logging
from collections import deque
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from time import monotonic
from typing import TypeVar

from django.db import Error, connection
from django.utils import timezone
from rest_framework.exceptions import Throttled

from api.stream.access import Grant, lapsed
from api.stream.reader import Frame, News, Reader
from tickets.sql import drop_closed_connection

logger = logging.getLogger(__name__)
Result = TypeVar("Result")

POLL_SECONDS = 0.01
PAUSE_AFTER_FAILURE_SECONDS = 0.5
# Revoking and deactivating are noticed at once, by their events. This catches the rest, such as a deleted token.
RECHECK_SECONDS = 2
STREAMS_PER_AGENT = 32
# A reader this far behind is dropped. It loses nothing: it resumes from PostgreSQL, at its own pace.
MOST_UNSENT_BYTES = 2**20


class Listener:
    """One open stream."""

    def __init__(self, grant: Grant) -> None:
        self.grant = grant
        self.ended: asyncio.Future[None] = asyncio.get_running_loop().create_future()
        self._unsent: deque[Frame] = deque()
        self._unsent_bytes = 0
        self._arrived = asyncio.Event()

    def put(self, frame: Frame) -> None:
        if self._unsent_bytes > MOST_UNSENT_BYTES:
            self.end()
        if not self.ended.done():
            self._unsent.append(frame)
            self._unsent_bytes += len(frame.text)
            self._arrived.set()

    async def take(self) -> list[Frame]:
        await self._arrived.wait()
        frames = list(self._unsent)
        self._unsent.clear()
        self._unsent_bytes = 0
        self._arrived.clear()
        return frames

    def end(self) -> None:
        if not self.ended.done():
            self.ended.set_result(None)


class Hub:
    def __init__(self) -> None:
        self._listeners: dict[int, set[Listener]] = {}
        self._joined = asyncio.Event()
        self._database = ThreadPoolExecutor(1, "database")
        self._turn = asyncio.Lock()
        self._recheck_at = 0.0
        self._closed = False
        self._news: News | None = None
        self.reader = Reader(self._listeners)

    async def query(self, function: Callable[..., Result], *arguments: object) -> Result:
        """Streams take turns, so that thousands connecting at once keep the poller waiting for only one of them."""
        async with self._turn:
            if not self._listeners:  # Then nothing polls, so nothing has noticed if PostgreSQL has restarted.
                await self._run(drop_closed_connection)
            return await self._run(function, *arguments)

    async def _run(self, function: Callable[..., Result], *arguments: object) -> Result:
        def call() -> Result:
            try:
                return function(*arguments)
            except Error:
                connection.close()  # The next call connects anew.
                raise

        return await asyncio.get_running_loop().run_in_executor(self._database, call)

    @contextmanager
    def listen(self, grant: Grant) -> Iterator[Listener]:
        others = self._listeners.setdefault(grant.agent, set())
        if len(others) >= STREAMS_PER_AGENT:
            raise Throttled(detail=f"An agent can have at most {STREAMS_PER_AGENT} streams open.")
        others.add(listener := Listener(grant))
        self._joined.set()
        if self._closed:
            listener.end()
        try:
            yield listener
        finally:
            others.remove(listener)
            if not others:
                del self._listeners[grant.agent]

    def close(self) -> None:
        self._closed = True
        for listener in self._everyone():
            listener.end()

    async def poll_for_ever(self) -> None:
        while True:
            self._joined.clear()
            idle = not self._listeners
            try:
                more = await self._poll()
            except Exception:
                logger.exception("Reading events failed, and starts again")
                await asyncio.sleep(PAUSE_AFTER_FAILURE_SECONDS)
            else:
                await (self._joined.wait() if idle else asyncio.sleep(0 if more else POLL_SECONDS))

    async def _poll(self) -> bool:
        # Kept until it is handed on, since the check before that can fail.
        news = self._news = self._news or await self._run(self.reader.news)
        if news.ends_access:
            await self._end_lapsed()
        self._news = None
        for agent, frame in news.frames:
            for listener in self._listeners.get(agent, ()):
                listener.put(frame)
        if self._listeners and monotonic() > self._recheck_at:
            await self._end_lapsed()
        return news.more

    async def _end_lapsed(self) -> None:
        self._recheck_at = monotonic() + RECHECK_SECONDS
        listeners = self._everyone()
        if gone := await self._run(lapsed, [listener.grant for listener in listeners], timezone.now()):
            for listener in listeners:
                if listener.grant in gone:
                    listener.end()

    def _everyone(self) -> list[Listener]:
        return [listener for listeners in self._listeners.values() for listener in listeners]
