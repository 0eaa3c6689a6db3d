"""How well the active agents cover the waiting tickets, value by value."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from functools import lru_cache, reduce
from operator import and_

from django.contrib.postgres.aggregates import ArrayAgg
from django.db.models import Count, Sum
from django.utils import timezone
from pyroaring import BitMap

from agents.models import Agent, Membership, SkillSet
from agents.profile import ANY
from routing.insight.census import take_census
from tickets.catalog import Catalog
from tickets.vocabulary import Vocabulary

Skill = tuple[str, str]
"""An attribute and a folded value."""


@dataclass
class Demand:
    """Waiting tickets that have one value."""

    waiting: int = 0
    for_nobody: int = 0
    for_one: int = 0
    estimated: bool = False


class Holders:
    """Skill sets by the values that they hold: `Profile.covers`, turned round to ask of thousands at once.

    It reads the rows, not routing's profiles, which take ten times as long to build after an attribute changes.
    """

    def __init__(self, vocabulary: Vocabulary) -> None:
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
        self._sets: defaultdict[Skill, BitMap] = defaultdict(BitMap)
        for name, positions in by_label.items():
            for label in positions:
                self._sets[name, vocabulary.key(name, label)].update(positions[label])
        for (name, _), held in self._sets.items():
            held.update(by_label[name][ANY])

    def _holding(self, skill: Skill) -> BitMap:
        return self._sets.get(skill) or self._sets[skill[0], ANY]

    def of_value(self, skill: Skill) -> int:
        return len({agent for position in self._holding(skill) for agent in self._agents[position]})

    def covering(self, skills: Sequence[Skill]) -> int:
        """How many agents hold all of these in one skill set: 0, 1, or 2 for any more."""
        agents: set[int] = set()
        for position in reduce(and_, map(self._holding, skills)):
            agents.update(self._agents[position][:2])
            if len(agents) > 1:
                return 2
        return len(agents)


@lru_cache(maxsize=1)
def _holders_at(vocabulary: Vocabulary, *floor: int) -> Holders:
    return Holders(vocabulary)


def current_holders(vocabulary: Vocabulary) -> Holders:
    # Agents are never deleted and their revisions only rise, so any change of skills moves one of these.
    return _holders_at(vocabulary, *Agent.objects.aggregate(Count("pk"), Sum("revision")).values())


def demand_by_value(catalog: Catalog, holders: Holders) -> dict[str, dict[str, Demand]]:
    """By matched attribute, then by value."""
    demand: dict[str, dict[str, Demand]] = {name: defaultdict(Demand) for name in catalog.vocabulary.matched}
    for category, tally in take_census(catalog.everything, timezone.now()).items():
        skills = [(name, key) for name, keys in catalog.attributes[category].items() if name in demand for key in keys]
        for name, key in skills:
            demand[name][key].waiting += tally.waiting
            demand[name][key].estimated |= tally.estimated
        if skills and (agents := holders.covering(skills)) < 2:
            # A value that is this scarce by itself is the cause. Failing that, the combination is.
            for name, key in [skill for skill in skills if holders.covering([skill]) == agents] or skills:
                demand[name][key].for_nobody += tally.waiting * (agents == 0)
                demand[name][key].for_one += tally.waiting * (agents == 1)
    return demand


def tone_of(demands: Collection[Demand]) -> str:
    return "bad" if any(d.for_nobody for d in demands) else "warn" if any(d.for_one for d in demands) else ""
