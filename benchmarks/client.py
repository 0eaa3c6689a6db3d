"""An HTTP client for the loopback address, light enough to share two cores with the server that it times."""

import json
import re
import selectors
import socket
from collections.abc import Collection, Iterable, Mapping
from contextlib import closing
from time import perf_counter
from typing import Any, NamedTuple

from config.stack import StackError
from config.stack.system import HOST

TIMEOUT_SECONDS = 120
CONTENT_LENGTH = re.compile(rb"\r\ncontent-length: *(\d+)")


class Response(NamedTuple):
    status: int
    body: bytes
    seconds: float

    def json(self) -> Any:
        return json.loads(self.body)


def encode(method: str, path: str, headers: Mapping[str, str], body: object = None) -> bytes:
    content = b"" if body is None else json.dumps(body).encode()
    fields = {"Host": HOST, "Content-Type": "application/json", "Content-Length": len(content), **headers}
    lines = "".join(f"{name}: {value}\r\n" for name, value in fields.items())
    return f"{method} {path} HTTP/1.1\r\n{lines}\r\n".encode() + content


class Connection:
    """One client. It keeps its socket if the server allows; otherwise connecting is part of each request's time."""

    def __init__(self, port: int) -> None:
        self.port = port
        self.socket: socket.socket | None = None

    def send(self, request: bytes) -> socket.socket:
        self._received, self._started = b"", perf_counter()
        if self.socket is None:
            self.socket = socket.socket()
            self.socket.settimeout(TIMEOUT_SECONDS)
            self.socket.connect((HOST, self.port))
        self.socket.sendall(request)
        return self.socket

    def receive(self) -> Response | None:
        """Reads once, and returns the response if that completes it."""
        assert self.socket
        self._received += (more := self.socket.recv(2**18))
        head, blank_line, body = self._received.partition(b"\r\n\r\n")
        head = head.lower()
        length = CONTENT_LENGTH.search(head)
        if not (blank_line and len(body) >= (int(length[1]) if length else 0)):
            if not more:
                raise StackError("The server closed the connection before it had answered.")
            return None
        if b"transfer-encoding: chunked" in head and not body.endswith(b"0\r\n\r\n"):
            return None
        response = Response(int(head[9:12]), body, perf_counter() - self._started)
        if b"connection: close" in head:
            self.close()
        return response

    def exchange(self, request: bytes) -> Response:
        self.send(request)
        while (response := self.receive()) is None:
            pass
        return response

    def close(self) -> None:
        if self.socket:
            self.socket.close()
            self.socket = None


def send_all(port: int, requests: Iterable[bytes], clients: int, expected: Collection[int]) -> list[Response]:
    """Each client sends its next request when its last is answered. An unexpected status stops the benchmark."""
    if clients == 1:
        with closing(Connection(port)) as connection:
            responses = [connection.exchange(request) for request in requests]
    else:
        responses = _send_concurrently(port, requests, clients)
    for response in responses:
        if response.status not in expected:
            raise StackError(f"Expected the status {expected}, not {response.status}: {response.body[:500]!r}")
    return responses


def _send_concurrently(port: int, requests: Iterable[bytes], clients: int) -> list[Response]:
    responses, unsent = [], iter(requests)
    with selectors.DefaultSelector() as waiting:

        def send_next(connection: Connection) -> None:
            if request := next(unsent, None):
                waiting.register(connection.send(request).fileno(), selectors.EVENT_READ, connection)
            else:
                connection.close()

        for _ in range(clients):
            send_next(Connection(port))
        while waiting.get_map():
            if not (ready := waiting.select(TIMEOUT_SECONDS)):
                raise StackError(f"The server did not answer within {TIMEOUT_SECONDS} seconds.")
            for key, _ in ready:
                if response := key.data.receive():
                    responses.append(response)
                    waiting.unregister(key.fd)
                    send_next(key.data)
    return responses
