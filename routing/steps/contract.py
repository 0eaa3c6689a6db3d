"""What a step is. Plugins import from here."""

from abc import abstractmethod
from datetime import datetime
from typing import ClassVar

from pydantic import Field

from routing.run import Backlog, Run
from routing.tickets.state import TicketState
from scoring.conditions import Condition
from scoring.plugins import Missing, Plugin, Registry
from tickets.vocabulary import Vocabulary


class Step(Plugin):
    """Plugins subclass RoutingStep or TicketStep."""


class RoutingStep(Step):
    """A step of a routing workflow. It changes the run and nothing else, because a run may be repeated."""

    stage: ClassVar[int | None] = None
    """The place of the four core steps. Any other may stand anywhere before `assign`, and is skipped if it fails."""
    queue: ClassVar[str] = "score"
    """Where it runs in a queued run."""

    @abstractmethod
    def run(self, run: Run, backlog: Backlog) -> None: ...


class TicketStep(Step):
    """A step of a ticket workflow. It changes the ticket and nothing else, and is skipped if it fails."""

    @abstractmethod
    def run(self, ticket: TicketState, vocabulary: Vocabulary, now: datetime) -> str | None:
        """May return a line for the run's history."""


class _MissingStep(Missing, RoutingStep, TicketStep):
    def run(self, *arguments: object) -> None:
        self.fail()


steps: Registry[Step] = Registry("step", Step, _MissingStep)
register = steps.register
Steps = list[steps.field]  # type: ignore[name-defined]


@register
class If(Step):
    """Takes one of two branches."""

    name = "if"

    when: Condition
    then: Steps = []
    otherwise: Steps = Field([], alias="else")
