from collections.abc import Sequence
from datetime import datetime

from agents.profile import Profile
from scoring.contract import Candidate, Milliseconds, Scorer, register


@register
class Add(Scorer):
    """Gives tickets a head start, as if they had waited longer."""

    name = "add"
    oldest_first = True
    reads_attributes = False

    ms: Milliseconds
    """As if the ticket had waited this much longer. A negative time holds tickets back."""

    def score(self, agent: Profile, candidates: Sequence[Candidate], now: datetime) -> list[float]:
        return [candidate.score + self.ms for candidate in candidates]
