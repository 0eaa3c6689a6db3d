from collections.abc import Sequence
from datetime import datetime, timedelta

from agents.profile import Profile
from scoring.contract import Candidate, Milliseconds, Scorer, register
from tickets.inputs import Seconds


@register
class Deadline(Scorer):
    """Boosts tickets that are close to their deadline."""

    name = "deadline"
    oldest_first = True
    reads_attributes = False

    within_seconds: Seconds
    """How close the deadline must be."""
    ms: Milliseconds
    """As if the ticket had waited this much longer."""
    only_if_meetable: bool = False
    """Stop boosting a ticket once its deadline has passed."""

    def score(self, agent: Profile, candidates: Sequence[Candidate], now: datetime) -> list[float]:
        horizon = now + timedelta(seconds=self.within_seconds)

        def is_close(due_at: datetime | None) -> bool:
            return due_at is not None and due_at <= horizon and (due_at > now or not self.only_if_meetable)

        return [c.score + self.ms if is_close(c.due_at) else c.score for c in candidates]

    def deadline_cuts(self) -> Sequence[float]:
        return (0, self.within_seconds) if self.only_if_meetable else (self.within_seconds,)
