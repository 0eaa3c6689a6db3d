from collections.abc import Sequence
from datetime import datetime

from agents.profile import Profile
from scoring.contract import Candidate, Scorer, register


@register
class Age(Scorer):
    """Adds the time that a ticket has waited."""

    name = "age"
    oldest_first = True
    reads_attributes = False

    def score(self, agent: Profile, candidates: Sequence[Candidate], now: datetime) -> list[float]:
        return [c.score + (now - c.waiting_since).total_seconds() * 1000 for c in candidates]
