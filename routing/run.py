"""One request for a ticket: the state that passes from step to step, and the backlog that the steps read."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from typing import TYPE_CHECKING, Any, NamedTuple, Protocol

from agents.profile import Profile
from agents.state import AgentState
from scoring.contract import Candidate
from tickets.catalog import Catalog, Categories

if TYPE_CHECKING:
    from routing.workflows.definition import Route

ROUTER = "router"
"""The actor of whatever nobody asked for."""
RUNNERS_UP = 2
PASSED_FOR = timedelta(minutes=5)
"""How long a ticket stays closed to an agent who declined it, released it or let it expire."""


class Stale(Exception):
    """What the run read has changed under it. Nothing was written, so it can start again."""


class Taken(Stale):
    """Only the chosen ticket has changed. The agent is still as they were read."""


class Outdated(Stale):
    """The run began from what was remembered of an earlier request. Whoever remembered it must read it anew."""


class Window(NamedTuple):
    """Bounds on a ticket's age and on the time to its deadline, in seconds."""

    min_wait: float | None = None
    due_within: float | None = None
    due_after: float | None = None

    def admits(self, waiting_since: datetime, due_at: datetime | None, now: datetime) -> bool:
        if self.min_wait is not None and waiting_since > now - timedelta(seconds=self.min_wait):
            return False
        if self.due_within is not None and (due_at is None or due_at > now + timedelta(seconds=self.due_within)):
            return False
        return self.due_after is None or due_at is None or due_at > now + timedelta(seconds=self.due_after)


class Group(NamedTuple):
    """A priority group, worked out for one agent."""

    name: str
    categories: Categories
    window: Window


class Probe(NamedTuple):
    """A class of tickets that the scorers cannot tell apart, so that only its oldest can win."""

    categories: Categories
    window: Window


@dataclass(frozen=True, eq=False)
class Plan:
    """What to fetch: the oldest `depth` tickets (None: all) of each probe, for the first group that has any."""

    groups: Sequence[Sequence[Probe]]
    depth: int | None
    with_data: bool


class Fetched(NamedTuple):
    group: int | None
    candidates: list[Candidate]
    missed_new_categories: bool = False


class Claim(NamedTuple):
    assignment: int
    expires_at: datetime | None
    subject: str
    data: dict[str, Any]


class Effect(NamedTuple):
    """What became of one scorer, or of a plugin's step that failed."""

    label: str
    seconds: float
    failure: str | None = None
    message: str | None = None


class Request(NamedTuple):
    actor: str = ROUTER
    idempotency_key: str | None = None
    offer: bool = False
    attempt: int = 0
    depth: int = 1 + RUNNERS_UP
    """How many of the best tickets must be ranked exactly."""


@dataclass(slots=True)
class Run:
    agent: Profile
    state: AgentState
    catalog: Catalog
    route: "Route"
    now: datetime
    request: Request = Request()  # noqa: RUF009 (a named tuple is immutable)

    # Filled in by prioritize, fetch, score and assign, in that order.
    groups: tuple[Group, ...] = ()
    open_circuits: tuple[str, ...] = ()
    group: int | None = None
    candidates: list[Candidate] = field(default_factory=list)
    effects: list[Effect] = field(default_factory=list)
    claim: Claim | None = None

    @property
    def group_name(self) -> str:
        return "" if self.group is None else self.groups[self.group].name


class WaitingTicket(NamedTuple):
    pk: int
    category: int
    waiting_since: datetime
    due_at: datetime | None
    held_for: int | None = None
    passed_by: Collection[int] = ()

    def is_kept_from(self, agent: int) -> bool:
        return self.held_for not in (None, agent) or agent in self.passed_by


class Backlog(Protocol):
    """All that routing needs from the world."""

    def oldest(self, run: Run, plan: Plan) -> Fetched: ...

    def claim(self, run: Run, expires_at: datetime | None) -> Claim | None:
        """Give the run's first candidate to its agent, or return None if either has changed. May raise Taken."""

    def circuit_allows(self, name: str, now: datetime) -> bool: ...

    def circuit_report(self, name: str, now: datetime, *, succeeded: bool) -> None: ...

    def agent_state(self, agent: int) -> AgentState: ...

    def waiting(self, tickets: Sequence[int], now: datetime) -> list[WaitingTicket]:
        """Those of the tickets that can be routed."""

    def waiting_categories(self, window: Window, now: datetime, among: Categories | None = None) -> Categories:
        """The categories with a ticket in the window that is not held for anyone."""

    def holders(self, now: datetime) -> set[int]:
        """The agents for whom a ticket is held."""
