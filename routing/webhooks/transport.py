"""One attempt at a delivery: signed, sent to an address that was checked, and bounded in time and size."""

import asyncio
import re
import socket
from concurrent.futures import ThreadPoolExecutor
from contextlib import aclosing, suppress
from datetime import datetime
from functools import cache, partial
from time import monotonic

import httpx
from pydantic import BaseModel, Field
from standardwebhooks import Webhook

from routing.webhooks import addresses
from routing.webhooks.models import Delivery, Endpoint

DEADLINE_SECONDS = 10
# Short enough that a host's second address gets its turn when the first is silent.
CONNECT_SECONDS = 4
RESPONSE_BYTES = 16 * 1024
LOGGED_BYTES = 500

_tls_context = cache(httpx.create_ssl_context)


class Attempt(BaseModel):
    at: datetime
    ms: int = 0
    status_code: int | None = None
    response: str = ""
    """The start of the answer's body."""
    error: str = ""
    """Why there was no answer."""
    retry_after: int | None = Field(None, exclude=True)

    @property
    def succeeded(self) -> bool:
        return self.status_code is not None and 200 <= self.status_code < 300

    @property
    def found_it_down(self) -> bool:
        """As opposed to an endpoint that works, and objects to this one event."""
        return self.status_code is None or self.status_code == 429 or self.status_code >= 500


class PrivateAddress(Exception):
    pass


def signed_headers(endpoint: Endpoint, delivery: Delivery, now: datetime) -> dict[str, str]:
    message_id, secrets = f"evt_{delivery.event}", [endpoint.secret]
    if endpoint.previous_secret_until and now < endpoint.previous_secret_until:
        secrets.append(endpoint.previous_secret)
    return {
        "Content-Type": "application/json",
        "User-Agent": "ticket-router",
        "webhook-id": message_id,
        "webhook-timestamp": str(int(now.timestamp())),
        "webhook-signature": " ".join(Webhook(secret).sign(message_id, now, delivery.body) for secret in secrets),
    }


class Connection:
    """To one URL. It shares no socket or thread with another, so a slow server or name lookup holds up only itself."""

    def __init__(self, url: str) -> None:
        self._url = httpx.URL(url)
        self._resolver = ThreadPoolExecutor(2, "resolver")
        # Unlike a client, a transport follows no redirect, keeps no cookie and takes no proxy from the environment.
        self._transport = httpx.AsyncHTTPTransport(verify=_tls_context())

    async def post(self, endpoint: Endpoint, delivery: Delivery, now: datetime) -> Attempt:
        attempt, started = Attempt(at=now), monotonic()
        try:
            async with asyncio.timeout(DEADLINE_SECONDS):
                response = await self._send(signed_headers(endpoint, delivery, now), delivery.body)
                await _read(response, attempt)
        except TimeoutError:
            attempt.error = f"No complete answer within {DEADLINE_SECONDS} seconds."
        except PrivateAddress as error:
            attempt.error = addresses.refusal(str(error))
        except Exception as error:  # Whatever the other side does, it is this attempt that fails, and no other.
            attempt.error = f"{type(error).__name__}: {error}".removesuffix(": ")[:LOGGED_BYTES]
        attempt.ms = round((monotonic() - started) * 1000)
        return attempt

    async def _send(self, headers: dict[str, str], body: str) -> httpx.Response:
        host = self._url.raw_host.decode()
        headers = {**headers, "Host": self._url.netloc.decode()}
        extensions = {"sni_hostname": host, "timeout": {"connect": CONNECT_SECONDS}}
        # Connecting by name would resolve it again, and that answer could be a private address.
        *others, last = [
            httpx.Request("POST", self._url.copy_with(host=ip), headers=headers, content=body, extensions=extensions)
            for ip in await self._resolve(host)
        ]
        for request in others:
            with suppress(httpx.ConnectError, httpx.ConnectTimeout):
                return await self._transport.handle_async_request(request)
        return await self._transport.handle_async_request(last)

    async def _resolve(self, host: str) -> list[str]:
        look_up = partial(socket.getaddrinfo, host, None, type=socket.SOCK_STREAM)
        answers = await asyncio.get_running_loop().run_in_executor(self._resolver, look_up)
        found = list(dict.fromkeys(str(address[0]) for *_, address in answers))
        if allowed := list(filter(addresses.is_allowed, found)):
            return allowed
        raise PrivateAddress(found[0])

    async def close(self) -> None:
        self._resolver.shutdown(wait=False, cancel_futures=True)
        await self._transport.aclose()


async def _read(response: httpx.Response, attempt: Attempt) -> None:
    attempt.status_code = response.status_code
    if re.fullmatch("[0-9]{1,9}", wait := response.headers.get("Retry-After", "")):
        attempt.retry_after = int(wait)
    body = b""
    async with aclosing(response):
        async for chunk in response.aiter_raw():  # Raw, since a small compressed body can unpack to any size.
            if len(body := body + chunk) > RESPONSE_BYTES:
                break
    attempt.response = body[:LOGGED_BYTES].decode(errors="replace").replace("\x00", "\ufffd")
