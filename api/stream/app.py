"""The ASGI application. It bypasses Django's handler, which would keep a thread for every open request."""

import asyncio
import re
import signal
from collections.abc import Awaitable, Callable, Mapping
from contextlib import suppress
from types import FrameType
from typing import Any
from urllib.parse import parse_qsl

from django.http import HttpResponse
from rest_framework.exceptions import MethodNotAllowed

from api.errors import handle_exception
from api.stream.access import admit
from api.stream.hub import Hub, Listener
from api.stream.reader import Backlog
from tickets.errors import Invalid, NotFound

Scope = Mapping[str, Any]
Receive = Callable[[], Awaitable[Mapping[str, Any]]]
Send = Callable[[dict[str, Any]], Awaitable[None]]

# Well within the minute after which proxies commonly close a silent connection.
KEEP_ALIVE_SECONDS = 15
GOODBYE_SECONDS = 1

_PATH = re.compile(r"/api/v1/agents/([^/\x00]+)/stream")
_HEADERS = {"Content-Type": "text/event-stream", "Cache-Control": "no-store", "X-Accel-Buffering": "no"}


class StreamApp:
    def __init__(self) -> None:
        self.hub = Hub()

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "lifespan":
            await self._live(receive, send)
        elif scope["path"] == "/healthz":
            await _respond(send, HttpResponse("ok", content_type="text/plain"))
        else:
            try:
                await self._stream(scope, receive, send)
            except Exception as error:
                if (refusal := handle_exception(error)) is None:
                    raise
                await _respond(send, refusal)

    async def _live(self, receive: Receive, send: Send) -> None:
        await receive()
        poller = asyncio.create_task(self.hub.poll_for_ever())
        # The server stops only when every response has ended, and ASGI gives no word that it is waiting.
        for signum in (signal.SIGINT, signal.SIGTERM):
            _also_on(signum, self.hub.close)
        await send({"type": "lifespan.startup.complete"})
        await receive()
        poller.cancel()
        await send({"type": "lifespan.shutdown.complete"})

    async def _stream(self, scope: Scope, receive: Receive, send: Send) -> None:
        if not (match := _PATH.fullmatch(scope["path"])):
            raise NotFound("This process serves only /api/v1/agents/{id}/stream.")
        if scope["method"] != "GET":
            raise MethodNotAllowed(scope["method"])
        headers = {name.decode(): value.decode("latin-1") for name, value in scope["headers"]}
        query = dict(parse_qsl(scope["query_string"].decode("latin-1")))
        grant = await self.hub.query(admit, match[1], headers.get("authorization", ""), query.get("pass"))
        after = _cursor(headers.get("last-event-id") or query.get("after"))

        with self.hub.listen(grant) as listener:
            backlog = await self.hub.query(self.hub.reader.backlog, grant.agent, after)
            await _start(send, 200, _HEADERS | ({"Access-Control-Allow-Origin": grant.origin} if grant.origin else {}))
            tasks = [asyncio.create_task(self._write(listener, backlog, send)), asyncio.create_task(_hang_up(receive))]
            try:
                await asyncio.wait([*tasks, listener.ended], return_when=asyncio.FIRST_COMPLETED)
            finally:
                for task in tasks:
                    task.cancel()
        with suppress(TimeoutError):  # A reader that has stalled is not waited for.
            async with asyncio.timeout(GOODBYE_SECONDS):
                await send({"type": "http.response.body"})

    async def _write(self, listener: Listener, backlog: Backlog, send: Send) -> None:
        async def write(*parts: bytes) -> None:
            await send({"type": "http.response.body", "body": b"".join(parts), "more_body": True})

        await write(b"retry: 1000\n\n", *(frame.text for frame in backlog.frames))
        while backlog.more:
            backlog = await self.hub.query(self.hub.reader.backlog, listener.grant.agent, backlog.cursor)
            await write(*(frame.text for frame in backlog.frames))
        # An id with no data moves the client's place, so that even a stream that has had no event can resume.
        if not backlog.frames or backlog.frames[-1].number < backlog.cursor:
            await write(b"id: %d\n\n" % backlog.cursor)
        cursor = backlog.cursor
        backlog.frames.clear()
        while True:
            try:
                async with asyncio.timeout(KEEP_ALIVE_SECONDS):
                    frames = await listener.take()
            except TimeoutError:
                await write(b": keep-alive\n\n")
            else:
                await write(*(frame.text for frame in frames if frame.number > cursor))


def _cursor(sent: str | None) -> int | None:
    if sent is not None and not re.fullmatch("[0-9]{1,18}", sent):
        raise Invalid("Send the id of the last event that you received, which is a whole number.", "Last-Event-ID")
    return None if sent is None else int(sent)


async def _hang_up(receive: Receive) -> None:
    while (await receive())["type"] != "http.disconnect":
        pass


async def _start(send: Send, status: int, headers: Mapping[str, str]) -> None:
    encoded = [(name.encode(), value.encode()) for name, value in headers.items()]
    await send({"type": "http.response.start", "status": status, "headers": encoded})


async def _respond(send: Send, response: HttpResponse) -> None:
    await _start(send, response.status_code, response.headers)
    await send({"type": "http.response.body", "body": response.content})


def _also_on(signum: int, callback: Callable[[], None]) -> None:
    loop, servers_own = asyncio.get_running_loop(), signal.getsignal(signum)

    def handle(number: int, frame: FrameType | None) -> None:
        loop.call_soon_threadsafe(callback)
        if callable(servers_own):
            servers_own(number, frame)

    signal.signal(signum, handle)
