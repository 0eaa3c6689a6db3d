"""Reading Server-Sent Events over HTTP."""

import json
from contextlib import contextmanager

import httpx


class Stream:
    def __init__(self, response):
        self.response = response
        self.last_id = None
        self._lines = response.iter_lines()

    def frame(self):
        """The fields of the next frame, or None once the server has ended the stream."""
        fields = {}
        for line in self._lines:
            if not line:
                self.last_id = fields.get("id", self.last_id)
                return fields
            name, _, value = line.partition(": ")
            fields[name] = value
        return None

    def __iter__(self):
        while (fields := self.frame()) is not None:
            assert "" not in fields, "A keep-alive came before what was awaited."
            if "data" in fields:
                event = json.loads(fields["data"])
                assert (fields["id"], fields["event"]) == (str(event["id"]), event["type"])
                yield event

    def take(self, count=1):
        return [event for _, event in zip(range(count), self, strict=False)]


@contextmanager
def open_stream(server, agent, token=None, after=None, **params):
    headers = {"Authorization": f"Bearer {token}"} if token else {}
    if after is not None:
        headers["Last-Event-ID"] = str(after)
    url = f"{server.url}/api/v1/agents/{agent}/stream"
    with httpx.stream("GET", url, headers=headers, params=params, timeout=30, trust_env=False) as response:
        yield Stream(response)
