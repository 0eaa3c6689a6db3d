from collections.abc import Sequence
from datetime import datetime

from pydantic import Field

from agents.profile import Profile
from scoring.contract import Candidate, Scorer, register


@register
class Multiply(Scorer):
    """Multiplies the score so far, so that tickets gain priority faster or slower as they wait."""

    name = "multiply"
    oldest_first = True
    reads_attributes = False

    factor: float = Field(gt=0, le=1_000_000)
    """With 2, a minute of waiting counts as two."""

    def score(self, agent: Profile, candidates: Sequence[Candidate], now: datetime) -> list[float]:
        return [candidate.score * self.factor for candidate in candidates]
