"""What a scorer is. Plugins import from here."""

from abc import abstractmethod
from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from typing import Annotated, Any, ClassVar

from pydantic import Field

from agents.profile import Profile
from scoring.conditions import Condition
from scoring.plugins import Missing, Plugin, Registry
from tickets import limits
from tickets.vocabulary import Attributes, Shown

Milliseconds = Annotated[float, Field(ge=-limits.SECONDS * 1000, le=limits.SECONDS * 1000)]


@dataclass(slots=True, eq=False)
class Candidate:
    """A waiting ticket. Scorers read it and never change it."""

    pk: int
    id: str
    revision: int
    category: int
    created_at: datetime
    waiting_since: datetime
    due_at: datetime | None
    data: Mapping[str, Any] | None
    """Fetched only for scorers that are not oldest-first."""
    attributes: Attributes
    """Sets of folded values, for comparing."""
    shown: Shown
    """The same values as the API shows them."""
    score: float = 0.0
    trail: dict[int, float] = field(default_factory=dict)
    """Its score after each scorer that touched it, by the scorer's place in the chain."""

    def rank(self) -> tuple[float, datetime, int]:
        """Sorts the best first: the highest score, then the older, then the one received first."""
        return -self.score, self.waiting_since, self.pk


class Scorer(Plugin):
    """Orders the tickets of one priority group. Scores are milliseconds of waiting."""

    oldest_first: ClassVar[bool] = False
    """A promise that of two tickets with the same attributes, and deadlines on the same side of each of
    `deadline_cuts`, the newer never overtakes the older. Only the oldest few then need fetching."""
    reads_attributes: ClassVar[bool] = True
    """False if an oldest-first scorer treats all categories alike, so that fewer need fetching still."""

    when: Condition | None = None
    """Apply it only to tickets that meet this condition."""
    enabled: bool = True
    required: bool = False
    """If it fails, assign nothing, instead of going on without it."""
    shortlist: Annotated[int, Field(ge=1, le=limits.SHORTLIST)] | None = None
    """Show it only this many of the best tickets so far. The others then cannot win."""

    @abstractmethod
    def score(self, agent: Profile, candidates: Sequence[Candidate], now: datetime) -> Sequence[float]:
        """The new score of each candidate, in the same order."""

    def distinguishes(self, agent: Profile, attributes: Attributes) -> Hashable:
        """Equal for two categories that this scorer cannot tell apart."""
        return frozenset(attributes.items())

    def deadline_cuts(self) -> Sequence[float]:
        """The times to a deadline, in seconds, at which its treatment of a ticket changes."""
        return ()

    @property
    def label(self) -> str:
        """Its name in explanations and metrics."""
        return self.name


class _MissingScorer(Missing, Scorer):
    oldest_first = True
    reads_attributes = False

    def score(self, agent: Profile, candidates: Sequence[Candidate], now: datetime) -> Sequence[float]:
        self.fail()

    @property
    def label(self) -> str:
        return self.plugin


scorers: Registry[Scorer] = Registry("scorer", Scorer, _MissingScorer)
register = scorers.register
