"""A local scorer. The router finds this module because its app is named in ROUTER_PLUGINS."""

from collections.abc import Sequence
from datetime import datetime

from pydantic import Field

from agents.profile import Profile
from scoring.contract import Candidate, Scorer, register


@register
class HomeCountry(Scorer):
    """Gives a head start to tickets from the country where the agent lives."""

    name = "home_country"
    oldest_first = True  # It reads only the agent and the ticket's attributes.

    minutes: float = Field(10, ge=0, le=1440)
    """The head start."""

    def score(self, agent: Profile, candidates: Sequence[Candidate], now: datetime) -> list[float]:
        home = str(agent.data.get("home", "")).casefold()
        return [
            c.score + self.minutes * 60_000 if home in c.attributes.get("country", ()) else c.score for c in candidates
        ]
