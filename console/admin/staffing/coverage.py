"""How well the active agents cover the waiting tickets, value by value."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass

from django.contrib.postgres.aggregates import ArrayAgg
from django.utils import timezone
from pyroaring import BitMap

from agents.models import Membership, SkillSet
from agents.profile import ANY
from routing.insight.census import take_census
from tickets.catalog import Catalog
from tickets.vocabulary import Attributes, Vocabulary


@dataclass
class Demand:
    """Waiting tickets that have one value."""

    waiting: int = 0
    for_nobody: int = 0
    for_one: int = 0
    estimated: bool = False


class Holders:
    """Skill sets by the values that they hold: `Profile.covers`, turned round to ask of thousands at once."""

    def __init__(self, vocabulary: Vocabulary) -> None:
        self._matched = vocabulary.matched
        members = Membership.objects.filter(agent__active=True).values_list("team").annotate(agents=ArrayAgg("agent"))
        teams = dict(members.order_by())
        self._agents: list[list[int]] = []
        by_label: defaultdict[str, defaultdict[str, list[int]]] = defaultdict(lambda: defaultdict(list))
        skill_sets = SkillSet.objects.exclude(agent__active=False).order_by().values_list("agent", "team", "skills")
        for position, (agent, team, skills) in enumerate(skill_sets):
            self._agents.append([agent] if agent else teams.get(team, []))
            for name, held in skills.items():
                positions = by_label[name]
                for label in held:
                    positions[label].append(position)
        self._sets: defaultdict[tuple[str, str], BitMap] = defaultdict(BitMap)
        for name, positions in by_label.items():
            for label in positions:
                self._sets[name, vocabulary.key(name, label)].update(positions[label])

    def _holding(self, name: str, key: str) -> BitMap:
        return self._sets[name, key] | self._sets[name, ANY]

    def _count(self, positions: Iterable[int], enough: float) -> int:
        agents: set[int] = set()
        for position in positions:
            agents.update(self._agents[position])
            if len(agents) >= enough:
                break
        return len(agents)

    def of_value(self, name: str, key: str) -> int:
        return self._count(self._holding(name, key), float("inf"))

    def of_ticket(self, attributes: Attributes) -> int:
        """How many agents cover a ticket that demands some skill: 0, 1, or else 2 or more."""
        demanded = [self._holding(name, key) for name in self._matched for key in attributes.get(name, ())]
        return self._count(demanded[0].intersection(*demanded), 2)


def demand_by_value(attribute: str, catalog: Catalog, holders: Holders) -> dict[str, Demand]:
    demand: defaultdict[str, Demand] = defaultdict(Demand)
    for category, tally in take_census(catalog.where(attribute, bool), timezone.now()).items():
        agents = holders.of_ticket(catalog.attributes[category])
        for key in catalog.attributes[category][attribute]:
            demand[key].waiting += tally.waiting
            demand[key].for_nobody += tally.waiting * (agents == 0)
            demand[key].for_one += tally.waiting * (agents == 1)
            demand[key].estimated |= tally.estimated
    return demand
