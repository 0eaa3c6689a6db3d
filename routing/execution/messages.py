"""A run as JSON, on its way from one worker to the next."""

from dataclasses import dataclass
from datetime import datetime
from typing import Any
from uuid import UUID

from pydantic import TypeAdapter

from agents.state import AgentState, profiles_of
from routing.run import Effect, Group, Request, Run, Window
from routing.workflows.published import stored_version
from scoring.contract import Candidate
from tickets.catalog import Categories
from tickets.categories import current_catalog
from tickets.request_id import request_id


@dataclass
class _Message:
    queued_run: UUID
    request_id: str
    version: int
    paths: tuple[str, ...]
    state: AgentState
    now: datetime
    request: Request
    categories_revision: int
    groups: list[tuple[str, list[int], Window]]
    open_circuits: tuple[str, ...]
    group: int | None
    candidates: list[Candidate]
    effects: list[Effect]


_AS_THEY_ARE = ("state", "now", "request", "open_circuits", "group", "candidates", "effects")
_CODEC = TypeAdapter(_Message)


def encode(queued_run: UUID, run: Run) -> dict[str, Any]:
    message = _Message(
        queued_run=queued_run,
        request_id=request_id.get(),
        version=run.route.version.pk,
        paths=run.route.paths,
        categories_revision=run.catalog.revision,
        groups=[(name, list(categories), window) for name, categories, window in run.groups],
        **{name: getattr(run, name) for name in _AS_THEY_ARE},
    )
    encoded: dict[str, Any] = _CODEC.dump_python(message, mode="json")
    return encoded


def decode(encoded: dict[str, Any]) -> tuple[UUID, Run, bool]:
    """Also says whether categories have been added since the last step."""
    message = _CODEC.validate_python(encoded)
    request_id.set(message.request_id)
    catalog = current_catalog()
    # If the agent has been edited meanwhile, the claim will notice and the run will start again.
    (agent,) = profiles_of([message.state], catalog.vocabulary)
    run = Run(
        agent=agent,
        catalog=catalog,
        route=stored_version(message.version).route(message.paths),
        groups=tuple(Group(name, Categories(categories), window) for name, categories, window in message.groups),
        **{name: getattr(message, name) for name in _AS_THEY_ARE},
    )
    return message.queued_run, run, catalog.revision != message.categories_revision
