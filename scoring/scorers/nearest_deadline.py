from bisect import bisect_left
from collections.abc import Sequence
from datetime import datetime
from functools import cached_property

from pydantic import Field

from agents.profile import Profile
from scoring.contract import Candidate, Milliseconds, Scorer, register
from tickets import limits
from tickets.inputs import Seconds

# A ticket taken at the very moment of its deadline still meets it.
JUST_PASSED = -0.000_001


@register
class NearestDeadline(Scorer):
    """Favours tickets that can still meet their deadline, and the more so the nearer it is."""

    name = "nearest_deadline"
    oldest_first = True
    reads_attributes = False

    within_seconds: Seconds = 86_400
    """The boost starts this long before the deadline. Your longest response target is a good value."""
    finest_seconds: float = Field(5, ge=1, le=limits.SECONDS)
    """The boost rises each time that the time left halves, down to this much."""
    ms: Milliseconds = 86_400_000
    """Each rise, in milliseconds. Keep it above your longest usual wait, or age will outweigh deadlines."""

    @cached_property
    def _bands(self) -> list[float]:
        """Bands, and not the exact time left, so that only the oldest ticket of each need be fetched."""
        bands = []
        edge = self.finest_seconds
        while edge < self.within_seconds:
            bands.append(edge)
            edge *= 2
        return [*bands, self.within_seconds]

    def score(self, agent: Profile, candidates: Sequence[Candidate], now: datetime) -> list[float]:
        bands = self._bands

        def rises(due_at: datetime | None) -> int:
            if due_at is None or due_at < now:
                return 0
            return len(bands) - bisect_left(bands, (due_at - now).total_seconds())

        return [c.score + self.ms * rises(c.due_at) for c in candidates]

    def deadline_cuts(self) -> Sequence[float]:
        return (JUST_PASSED, *self._bands)
