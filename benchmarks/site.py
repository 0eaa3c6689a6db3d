"""One running install, and the load that scenarios put on it."""

from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager
from itertools import cycle, islice
from time import perf_counter
from typing import Any, Self
from urllib.parse import urlsplit

import psycopg

from benchmarks import client, rows
from benchmarks.measure import Sample
from benchmarks.organisation import Shape
from config.stack.processes import Process, stop_all
from config.stack.supervisor import wait_for_server
from config.stack.system import HOST, free_port

NEXT = "/api/v1/agents/{}/next"
FLOOR = "/api/v1/baselines/floor/{}"
ORM = "/api/v1/baselines/orm/{}"
SCORE_EVERYTHING = "/api/v1/baselines/score-everything/{}"

# With three web processes, this leaves one request in twenty-five to find no cached plan.
VISITS_TO_WARM_UP = 8


class Site:
    def __init__(self, shape: Shape, token: str, environment: dict[str, str], cleanup: ExitStack) -> None:
        self.shape, self.token, self.port, self._stream_port = shape, token, free_port(), free_port()
        self.environment = environment | {"ROUTER_STREAM_URL": f"http://{HOST}:{self._stream_port}"}
        self.database = cleanup.enter_context(psycopg.connect(environment["DATABASE_URL"], autocommit=True))
        self.database.execute("SELECT setseed(0.25)")
        self.processes: list[Process] = []
        cleanup.callback(stop_all, self.processes)
        self.on_shift: Iterator[str] = cycle(shape.agent_ids())
        self._all_categories = rows.category_ids(self.database, ordinary=False)
        self._ordinary_categories = rows.category_ids(self.database, ordinary=True)
        self.start("scheduler")
        self.start("web")

    def start(self, name: str) -> None:
        """One of the stack's processes. A server is waited for."""
        process = Process(name, self._stream_port if name == "stream" else self.port, self.environment)
        self.processes.append(process)
        if name in ("web", "stream"):
            wait_for_server(process)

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

    def agents(self) -> Iterator[dict[str, Any]]:
        query = "limit=1000"
        while query:
            page = self.call("GET", f"/agents?{query}")
            yield from page["results"]
            query = urlsplit(page["next"] or "").query

    def count(self, source: str) -> int:
        return int(self.database.execute(f"SELECT count(*) FROM {source}").fetchall()[0][0])

    def publish(self, groups: Sequence[object] | None = None, scorers: Sequence[object] | None = None) -> None:
        """Replaces these parts of the default workflow."""
        from routing.workflows.definition import DEFAULT_WORKFLOW

        parts = {"prioritize": groups and {"groups": groups}, "score": scorers and {"scorers": scorers}}
        default: Any = DEFAULT_WORKFLOW
        steps = [step | (parts.get(step["step"]) or {}) for step in default["steps"]]
        self.call("PUT", "/workflows/default", {"steps": steps})

    def asks(self, count: int, path: str = NEXT, headers: Mapping[str, str] | None = None) -> list[bytes]:
        """Requests from the agents on shift, in turn."""
        return [self.request("POST", path.format(agent), None, headers) for agent in islice(self.on_shift, count)]

    @contextmanager
    def level_backlog(self, count: int, path: str = NEXT) -> Iterator[None]:
        """For a block that assigns `count` tickets: as many arrive before it, and its own are completed after."""
        # The baselines know no groups, and would leave the upper groups' tickets to pile up for the product.
        categories = self._all_categories if path == NEXT else self._ordinary_categories
        rows.add_tickets(self.database, self.shape, count, categories)
        yield
        rows.complete_all(self.database)

    def round(self, count: int, path: str = NEXT, clients: int = 1, expected: Collection[int] = (200,)) -> Sample:
        with self.level_backlog(count, path):
            return self.time(self.asks(count, path), clients, expected)

    def warm_up(self, agents: int | None = None) -> Self:
        """Puts this many agents on shift (default: all), and lets nearly every web process meet each of them."""
        on_shift = self.shape.agent_ids()[:agents]
        self.on_shift = cycle(on_shift)
        for _ in range(VISITS_TO_WARM_UP):
            self.round(len(on_shift), clients=8)
        return self
