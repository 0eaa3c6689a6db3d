"""One running install, and the load that scenarios put on it."""

from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import ExitStack
from itertools import cycle, islice
from time import perf_counter
from typing import Any

import psycopg

from benchmarks import client, rows
from benchmarks.measure import Sample
from benchmarks.organisation import Shape
from config.stack import StackError
from config.stack.processes import Process, stop_all
from config.stack.system import free_port, wait_until

NEXT = "/api/v1/agents/{}/next"
FLOOR = "/api/v1/baselines/floor/{}"
ORM = "/api/v1/baselines/orm/{}"
SCORE_EVERYTHING = "/api/v1/baselines/score-everything/{}"


class Site:
    def __init__(self, shape: Shape, token: str, environment: dict[str, str], cleanup: ExitStack) -> None:
        self.shape, self.token, self.environment, self.port = shape, token, environment, free_port()
        self.database = cleanup.enter_context(psycopg.connect(environment["DATABASE_URL"], autocommit=True))
        self.database.execute("SELECT setseed(0.25)")
        self.processes: list[Process] = []
        cleanup.callback(stop_all, self.processes)
        self.agents: Iterator[str] = cycle(shape.agent_ids())
        self._all_categories = rows.category_ids(self.database, ordinary=False)
        self._ordinary_categories = rows.category_ids(self.database, ordinary=True)
        self.start("scheduler")
        web = self.start("web")
        if not (wait_until(lambda: web.is_healthy() or not web.is_running(), 120) and web.is_running()):
            raise StackError("The web server did not start.")

    def start(self, name: str) -> Process:
        self.processes.append(process := Process(name, self.port, self.environment))
        return process

    def request(self, method: str, path: str, body: object = None, headers: Mapping[str, str] | None = None) -> bytes:
        return client.encode(method, path, {"Authorization": f"Bearer {self.token}", **(headers or {})}, body)

    def time(self, requests: Iterable[bytes], clients: int = 1, expected: Collection[int] = (200,)) -> Sample:
        ready = list(requests)
        started = perf_counter()
        responses = client.send_all(self.port, ready, clients, expected)
        return Sample([response.seconds for response in responses], perf_counter() - started, responses)

    def call(self, method: str, path: str, body: object = None) -> Any:
        """One untimed API call."""
        (response,) = self.time([self.request(method, f"/api/v1{path}", body)], expected=range(200, 203)).responses
        return response.json()

    def publish(self, groups: Sequence[object] | None = None, scorers: Sequence[object] | None = None) -> None:
        """Replaces these parts of the default workflow."""
        from routing.workflows.definition import DEFAULT_WORKFLOW

        parts = {"prioritize": groups and {"groups": groups}, "score": scorers and {"scorers": scorers}}
        default: Any = DEFAULT_WORKFLOW
        steps = [step | (parts.get(step["step"]) or {}) for step in default["steps"]]
        self.call("PUT", "/workflows/default", {"steps": steps})

    def asks(self, count: int, path: str = NEXT, agents: Iterable[str] | None = None) -> list[bytes]:
        return [self.request("POST", path.format(agent)) for agent in islice(agents or self.agents, count)]

    def arrive(self, count: int, path: str = NEXT) -> None:
        # The baselines know no groups, and would leave the upper groups' tickets to pile up for the product.
        categories = self._all_categories if path == NEXT else self._ordinary_categories
        rows.add_tickets(self.database, self.shape, count, categories)

    def round(self, count: int, path: str = NEXT, clients: int = 1, agents: Iterable[str] | None = None) -> Sample:
        """Times `count` assignments. As many tickets arrive before and are completed after, so the backlog is level."""
        self.arrive(count, path)
        sample = self.time(self.asks(count, path, agents), clients)
        rows.complete_all(self.database)
        return sample

    def warm_up(self) -> None:
        """Each web process caches each agent's plan. Five visits leave about one request in eight to find none."""
        for _ in range(5):
            self.round(self.shape.agents, clients=8)
