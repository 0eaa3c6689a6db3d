from datetime import datetime, timedelta
from typing import Annotated, Literal

from pydantic import Field, field_validator

from agents.profile import Profile
from routing.dispatch.contract import Ranker, rankers
from scoring.conditions import Condition, select
from scoring.plugins import Node
from tickets.catalog import Catalog
from tickets.inputs import Seconds

Timing = Literal["offer_seconds", "offline_grace_seconds", "previous_agent_seconds", "hold_seconds"]
Span = Annotated[Seconds, Field(gt=0)]
Rankers = list[rankers.field]  # type: ignore[name-defined]


class Timings(Node):
    offer_seconds: Span = 30
    """How long an agent has to accept an offer."""
    offline_grace_seconds: Seconds | None = 900
    """How long an offline agent keeps their tickets. Empty means for ever."""
    previous_agent_seconds: Seconds = 300
    """How long a reopened or resumed ticket is held for its previous agent."""
    hold_seconds: Span | None = None
    """How long an agent may keep a routed ticket. Empty means no limit."""


class Override(Timings):
    """Other times for some tickets. Only the times that it names are overridden."""

    when: Condition
    enabled: bool = True


class Settings(Timings):
    overrides: list[Override] = Field([], max_length=100)
    """The first that matches, and names a time, decides that time."""
    heartbeat_seconds: Span | None = None
    """An agent who sends no heartbeat for this long is set to offline. Empty means that none is needed."""
    missed_offers: Annotated[int, Field(ge=1, le=1000)] | None = 3
    """An agent who lets this many offers expire in a row is set to away."""
    execution: Literal["eager", "queued"] = "eager"
    """Whether `next` answers at once, or through the broker with a URL to poll."""
    rankers: Rankers = Field([{"ranker": "least_loaded"}, {"ranker": "longest_idle"}], validate_default=True)
    """Who is offered a ticket that several agents could take. Read from the default workflow only."""

    @field_validator("rankers")
    @classmethod
    def only_enabled(cls, rankers: list[Ranker]) -> list[Ranker]:
        return [ranker for ranker in rankers if ranker.enabled]

    def ends(self, timing: Timing, start: datetime, catalog: Catalog, agent: Profile, category: int) -> datetime | None:
        """When a span of time ends, for one agent and one ticket's category."""
        source: Timings = self
        for override in self.overrides:
            if (
                override.enabled
                and timing in override.model_fields_set
                and category in select(override.when, catalog, agent)
            ):
                source = override
                break
        seconds = getattr(source, timing)
        return None if seconds is None else start + timedelta(seconds=seconds)
