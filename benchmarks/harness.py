"""Throw-away servers, and a fresh install on them for whichever scenario asks."""

import os
from collections.abc import Callable, Iterator
from concurrent.futures import ProcessPoolExecutor
from contextlib import ExitStack, contextmanager
from dataclasses import replace
from itertools import count
from multiprocessing import get_context
from pathlib import Path
from typing import Any, TypeVar
from urllib.parse import urlsplit

import django
import psycopg
import redis

from benchmarks.organisation import Shape
from benchmarks.site import Site
from config.stack.private import PrivateServers, throwaway_environment, throwaway_servers

Result = TypeVar("Result")


class Skipped(Exception):
    """A scenario lacks something optional. The message says how to get it."""


class Bench:
    def __init__(self, servers: PrivateServers, control: psycopg.Connection[Any], quick: bool, data: Path | None):
        from benchmarks import seed

        self.quick, self.data, self.control = quick, data, control
        self.cleanup = ExitStack()
        """Unwound after each scenario."""
        self._servers, self._seed, self._numbers = servers, seed, count(1)
        self._templates: dict[Shape | None, str] = {None: self._copy("template1")}
        self._token = self._inside(self._templates[None], seed.install)

    def size(self, full: int, quick: int | None = None) -> int:
        """A count, which `--quick` cuts to a tenth unless it is given."""
        return (quick or max(full // 10, 2)) if self.quick else full

    def shape(self, waiting: int = 1_000_000, **others: Any) -> Shape:
        """The ordinary organisation, but for these differences."""
        shape = Shape(waiting, **others)
        if self.quick:
            return replace(
                shape,
                waiting=max(waiting // 50, min(waiting, 5_000)),
                finished=shape.finished // 100,
                agents=shape.agents // 5,
            )
        return shape

    def site(self, shape: Shape | None) -> Site:
        """A running install, empty for None, that lasts until the scenario ends. Each shape is generated only once."""
        if shape not in self._templates:
            self._templates[shape] = self._copy(self._templates[None])
            self._inside(self._templates[shape], self._seed.populate, shape)
        name = self._copy(self._templates[shape])
        self.cleanup.callback(self.control.execute, f"DROP DATABASE {name} WITH (FORCE)")
        # Installs that run together must not share queues. Redis has sixteen databases.
        broker = urlsplit(self._servers.redis.url)._replace(path=f"/{next(self._numbers) % 16}").geturl()
        with redis.Redis.from_url(broker) as connection:
            connection.flushdb()
        environment = {
            "DATABASE_URL": urlsplit(self._servers.postgres.url)._replace(path=f"/{name}").geturl(),
            "REDIS_URL": broker,
            "PROMETHEUS_MULTIPROC_DIR": str(self.folder(name)),
        }
        return Site(shape or Shape(0, agents=0), self._token, environment, self.cleanup)

    def data_file(self, name: str) -> Path:
        if not (self.data and (self.data / name).is_file()):
            raise Skipped(f"The rest needs --data DIR, a folder with {name}.")
        return self.data / name

    def folder(self, name: str) -> Path:
        return self._servers.data_dir.folder(name)

    def inside(self, site: Site, function: Callable[..., Result], *arguments: object) -> Result:
        """Calls a function in a new process, with Django connected to the site's database."""
        return self._inside(site.database.info.dbname, function, *arguments)

    def _inside(self, database: str, function: Callable[..., Result], *arguments: object) -> Result:
        with ProcessPoolExecutor(1, get_context("fork"), _connect, (database,)) as child:
            return child.submit(function, *arguments).result()

    def _copy(self, template: str) -> str:
        name = f"bench_{next(self._numbers)}"
        self.control.execute(f"CREATE DATABASE {name} TEMPLATE {template} STRATEGY FILE_COPY")
        return name


def _connect(database: str) -> None:
    django.db.connection.settings_dict["NAME"] = database


@contextmanager
def open_bench(*, quick: bool, data: Path | None) -> Iterator[Bench]:
    with throwaway_servers(durable=True) as servers:
        os.environ.update(throwaway_environment(servers), DJANGO_SETTINGS_MODULE="benchmarks.baselines.settings")
        django.setup()
        with psycopg.connect(servers.postgres.url, autocommit=True) as control:
            yield Bench(servers, control, quick, data)
