"""What a ranker is. Plugins import from here."""

from abc import abstractmethod
from collections.abc import Collection, Sequence
from typing import TYPE_CHECKING

from scoring.plugins import Missing, Plugin, Registry
from tickets.vocabulary import Attributes

if TYPE_CHECKING:
    from routing.seats import Seat


class Ranker(Plugin):
    """Chooses among agents who could all take a ticket. Each ranker only breaks the ties of those before it."""

    enabled: bool = True

    @abstractmethod
    def rank(self, agents: Sequence["Seat"], ticket: Attributes, floor: Collection["Seat"]) -> Sequence[float]:
        """A number for each agent, in the same order; the highest wins. `floor` is every available push agent."""


class _MissingRanker(Missing, Ranker):
    def rank(self, agents: Sequence["Seat"], ticket: Attributes, floor: Collection["Seat"]) -> Sequence[float]:
        self.fail()


rankers: Registry[Ranker] = Registry("ranker", Ranker, _MissingRanker)
register = rankers.register
