"""A real HTTP server on the loopback interface, for webhooks to be sent to."""

import json
from contextlib import contextmanager, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from threading import Event, Thread
from typing import NamedTuple

LOOPBACK = "127.0.0.1/32"


class Received(NamedTuple):
    path: str
    headers: dict
    body: bytes

    @property
    def event(self):
        return json.loads(self.body)


class Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"

    def do_POST(self):
        received = Received(self.path, dict(self.headers), self.rfile.read(int(self.headers["Content-Length"])))
        self.server.received.append(received)
        with suppress(ConnectionError):
            self.server.answer(self, received)

    def reply(self, status=200, body=b"", **headers):
        self.send_response(status)
        for name, value in {"Content-Length": len(body), **headers}.items():
            self.send_header(name.replace("_", "-"), str(value))
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *arguments):
        pass


class Receiver(ThreadingHTTPServer):
    request_queue_size = 128

    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self.server_port}/hook"
        self.received = []
        self.closing = Event()
        self.answer = lambda handler, received: handler.reply()

    def hang(self, handler, received):
        self.closing.wait(120)

    def seen(self):
        return [(request.event["ticket"]["id"], request.event["type"]) for request in self.received]


@contextmanager
def receiving():
    with Receiver() as receiver:
        Thread(target=receiver.serve_forever, args=[0.02], daemon=True).start()
        yield receiver
        receiver.closing.set()
        receiver.shutdown()
