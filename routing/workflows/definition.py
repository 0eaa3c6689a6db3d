"""A workflow's JSON as objects, and the straight route that one agent takes through it."""

import logging
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Literal

from pydantic import Field

from agents.profile import Profile
from routing.run import Backlog, Effect, Run
from routing.steps.assign import Assign
from routing.steps.contract import If, RoutingStep, Step, Steps
from routing.steps.fetch import Fetch
from routing.steps.prioritize import Prioritize
from routing.steps.score import Score
from routing.workflows.settings import Settings
from scoring.contract import Scorer
from scoring.plugins import Node
from scoring.scorers.remote import Remote
from tickets.catalog import Catalog, per_catalog
from tickets.errors import path_of

logger = logging.getLogger(__name__)

DEFAULT_NAME = "default"
DEFAULT_WORKFLOW = {
    "trigger": "agent_requests_ticket",
    "steps": [
        {
            "step": "prioritize",
            "groups": [
                {"name": "urgent", "when": {"field": "ticket.priority", "op": "is", "value": "urgent"}},
                {"name": "chat", "when": {"field": "ticket.channel", "op": "is", "value": "chat"}},
                {"name": "specialist", "when": {"field": "ticket.segment", "op": "exists"}},
                {"name": "everything else"},
            ],
        },
        {"step": "fetch"},
        {"step": "score", "scorers": [{"scorer": "age"}]},
        {"step": "assign"},
    ],
}


class Definition(Node):
    """A routing workflow or a ticket workflow."""

    trigger: Literal["agent_requests_ticket", "ticket_created", "ticket_reopened"] = "agent_requests_ticket"
    settings: Settings = Field(default_factory=Settings)
    steps: Steps = Field(min_length=1)

    @property
    def routes_agents(self) -> bool:
        return self.trigger == "agent_requests_ticket"

    @cached_property
    def step_at(self) -> dict[str, Step]:
        """Every step by its path, such as `steps[0].then[1]`. Runs refer to steps in this way."""

        def walk(steps: Sequence[Step], prefix: str) -> Iterator[tuple[str, Step]]:
            for at, step in enumerate(steps):
                yield (path := path_of(prefix, at)), step
                if isinstance(step, If):
                    yield from walk(step.then, f"{path}.then")
                    yield from walk(step.otherwise, f"{path}.else")

        return dict(walk(self.steps, "steps"))

    def first_paths(self) -> list[str]:
        return [path_of("steps", at) for at in range(len(self.steps))]


def branch_paths(path: str, step: If, *, holds: bool) -> list[str]:
    branch, steps = ("then", step.then) if holds else ("else", step.otherwise)
    return [path_of(path, branch, at) for at in range(len(steps))]


@dataclass(frozen=True, eq=False)
class Version:
    """A parsed version of a workflow. A draft or a file has no `pk` and the number 0."""

    name: str
    definition: Definition
    number: int = 0
    pk: int = 0
    _routes: dict[tuple[str, ...], "Route"] = field(default_factory=dict)

    def route(self, paths: tuple[str, ...]) -> "Route":
        if paths not in self._routes:
            steps = [self.definition.step_at[path] for path in paths]
            self._routes[paths] = Route(self, paths, [s for s in steps if isinstance(s, RoutingStep)])
        return self._routes[paths]


@per_catalog
def route_for(catalog: Catalog, version: Version, agent: Profile) -> "Route":
    """A routing `if` reads only the agent, so every branch is settled before the first step runs."""
    taken: list[str] = []
    todo = version.definition.first_paths()
    while not taken or not isinstance(version.definition.step_at[taken[-1]], Assign):
        step = version.definition.step_at[path := todo.pop(0)]
        if isinstance(step, If):
            holds = step.when.evaluate(lambda leaf: leaf.holds_for_agent(agent, catalog.vocabulary), True)
            todo[:0] = branch_paths(path, step, holds=holds)
        else:
            taken.append(path)
    return version.route(tuple(taken))


@dataclass(frozen=True, eq=False)
class Route:
    """One path through a routing workflow, ending in `assign`."""

    version: Version
    paths: tuple[str, ...]
    steps: Sequence[RoutingStep]

    @cached_property
    def settings(self) -> Settings:
        return self.version.definition.settings

    @cached_property
    def prioritize(self) -> Prioritize:
        return next(step for step in self.steps if isinstance(step, Prioritize))

    @cached_property
    def relaxed(self) -> frozenset[str]:
        return frozenset(name for group in self.prioritize.groups if group.enabled for name in group.relax)

    @cached_property
    def scorers(self) -> list[Scorer]:
        return [s for step in self.steps if isinstance(step, Score) for s in step.scorers if s.enabled]

    @cached_property
    def remote_scorers(self) -> list[Remote]:
        return [scorer for scorer in self.scorers if isinstance(scorer, Remote)]

    @cached_property
    def has_plugin_after_fetch(self) -> bool:
        fetch = next(at for at, step in enumerate(self.steps) if isinstance(step, Fetch))
        return any(step.stage is None for step in self.steps[fetch:])

    def perform(self, position: int, run: Run, backlog: Backlog) -> None:
        step = self.steps[position]
        if step.stage is not None:
            step.run(run, backlog)
            return
        groups, candidates = run.groups, list(run.candidates)
        try:
            step.run(run, backlog)
        except Exception as error:
            logger.exception("The step %s failed", step.name)
            run.groups, run.candidates = groups, candidates
            run.effects.append(Effect(f"step:{step.name}", 0, "error", f"It raised {type(error).__name__}."))


ALL_STEPS = slice(None)
UP_TO_ASSIGN = slice(-1)
ONLY_ASSIGN = slice(-1, None)


def walk(run: Run, backlog: Backlog, part: slice = ALL_STEPS) -> None:
    """Runs steps as plain functions, leaving no trace in the metrics: for previews, tests and simulations."""
    for position in range(len(run.route.steps))[part]:
        run.route.perform(position, run, backlog)
