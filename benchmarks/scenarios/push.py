"""From posting a ticket to its offer arriving on an agent's stream"""

import resource
import selectors
import socket
from collections.abc import Iterator
from functools import partial
from itertools import count
from pathlib import Path
from random import Random
from time import perf_counter, sleep
from typing import Any
from urllib.parse import urlsplit

from redis import Redis

from benchmarks.client import TIMEOUT_SECONDS
from benchmarks.harness import Bench
from benchmarks.measure import Sample, interleave, timed
from benchmarks.programs import family_megabytes
from benchmarks.report import Row, Target
from config.stack import StackError
from config.stack.processes import PROCESSES
from config.stack.system import HOST

# A random pause, so that arrivals do not fall into step with the stack's polling.
LONGEST_PAUSE_SECONDS = 0.03


class Floor:
    """A whole stack on which every agent is idle, has push on, and holds a stream open."""

    def __init__(self, bench: Bench, agents: int) -> None:
        self.site = site = bench.site(bench.shape(0, agents=agents, push=True))
        for name in PROCESSES.keys() - {process.name for process in site.processes}:
            site.start(name)
        self._random, self._numbers, self._skill_sets = Random(1), count(), list(site.shape.skill_sets())
        self._streams = bench.cleanup.enter_context(selectors.DefaultSelector())
        for agent in site.agents():
            url = urlsplit(agent["stream_url"])
            stream = bench.cleanup.enter_context(socket.create_connection((HOST, url.port), TIMEOUT_SECONDS))
            stream.sendall(site.request("GET", url.path))
            if not (answer := stream.recv(2**16)).startswith(b"HTTP/1.1 200"):
                raise StackError(f"A stream was refused: {answer!r}")
            self._streams.register(stream, selectors.EVENT_READ, stream)

    def round(self) -> Sample:
        return sum((self._one_ticket() for _ in range(20)), Sample())

    def _one_ticket(self) -> Sample:
        ticket, skills = f"new-{next(self._numbers)}", self._random.choice(self._skill_sets)
        attributes = {name: self._random.choice(values) for name, values in skills.items()}
        sleep(self._random.random() * LONGEST_PAUSE_SECONDS)
        sample = timed(partial(self._post_and_await_offer, ticket, attributes))
        self.site.call("POST", f"/tickets/{ticket}/cancel")
        return sample

    def _post_and_await_offer(self, ticket: str, attributes: dict[str, str]) -> None:
        self.site.call("POST", "/tickets", {"id": ticket, "attributes": attributes})
        give_up = perf_counter() + TIMEOUT_SECONDS
        while perf_counter() < give_up:
            for key, _ in self._streams.select(1):
                if not (heard := key.data.recv(2**16)):
                    raise StackError("The server closed a stream.")
                if b"event: assignment.offered" in heard and f'"{ticket}"'.encode() in heard:
                    return
        raise StackError(f"No offer came for {ticket}.")

    def megabytes(self) -> float:
        with Redis.from_url(self.site.environment["REDIS_URL"]) as redis:
            broker: Any = redis.info()
        return sum(map(family_megabytes, [broker["process_id"], *(process.pid for process in self.site.processes)]))

    def connections(self) -> int:
        return self.site.count("pg_stat_activity WHERE datname = current_database() AND pid <> pg_backend_pid()")

    def threads(self) -> int:
        (stream,) = (process for process in self.site.processes if process.name == "stream")
        return len(list(Path(f"/proc/{stream.pid}/task").iterdir()))


def run(bench: Bench) -> Iterator[Row]:
    _, most_files = resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(resource.RLIMIT_NOFILE, (most_files, most_files))
    large, small = Floor(bench, 5_000), Floor(bench, 50)
    many, few = interleave(bench.size(20), large.round, small.round)
    agents, baseline = (f"{floor.site.shape.agents:,} agents" for floor in (large, small))
    yield Row(f"p50, {agents}", many.p50, "ms", (baseline, few.p50), Target("≤", 50, "figure"))
    yield Row(f"p99, {agents}", many.p99, "ms", (baseline, few.p99), Target("≤", 250, "figure"))
    yield Row(
        "Memory, without PostgreSQL",
        large.megabytes(),
        "MB",
        (baseline, small.megabytes()),
        Target("≤", 1_000, "figure"),
    )
    yield Row("Database connections", large.connections(), "", (baseline, small.connections()))
    yield Row("Threads of the stream process", large.threads(), "", (baseline, small.threads()))
