from collections.abc import Sequence
from datetime import datetime

from agents.profile import Profile
from scoring.contract import Candidate, Milliseconds, Scorer, register
from tickets.vocabulary import Attributes


@register
class Proficiency(Scorer):
    """Favours the tickets that the agent is best at, by their mean level in the ticket's skills."""

    name = "proficiency"
    oldest_first = True

    ms_per_level: Milliseconds = 60_000
    """The head start for each level, from 1 to 5."""

    def score(self, agent: Profile, candidates: Sequence[Candidate], now: datetime) -> list[float]:
        return [c.score + self.ms_per_level * agent.level(c.attributes) for c in candidates]

    def distinguishes(self, agent: Profile, attributes: Attributes) -> float:
        return agent.level(attributes)
