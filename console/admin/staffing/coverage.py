"""How well the active agents cover the waiting tickets, value by value."""

from collections import Counter, defaultdict
from collections.abc import Collection
from dataclasses import dataclass, field
from functools import lru_cache
from heapq import nlargest

from django.contrib.postgres.aggregates import ArrayAgg
from django.db.models import Count, Sum
from django.utils import timezone

from agents.models import Agent, Membership, SkillSet
from routing.insight.census import take_census
from routing.insight.skills import Skill, SkillIndex
from tickets.catalog import Catalog
from tickets.vocabulary import Vocabulary

# Each category visits every agent who is close to it, so only the largest few are weighed.
_CATEGORIES_WEIGHED = 50


@dataclass
class Demand:
    """The categories of the waiting tickets that have one value."""

    waiting: list[int] = field(default_factory=list)
    for_nobody: list[int] = field(default_factory=list)
    for_one: list[int] = field(default_factory=list)


def read_index(vocabulary: Vocabulary) -> SkillIndex:
    """From the rows, not from routing's profiles, which take ten times as long to build after an attribute changes."""
    members = Membership.objects.filter(agent__active=True).values_list("team").annotate(agents=ArrayAgg("agent"))
    teams = dict(members.order_by())
    rows = SkillSet.objects.exclude(agent__active=False).order_by().values_list("agent", "team", "skills")
    held = ((skills, [agent] if agent else teams[team]) for agent, team, skills in rows if agent or team in teams)
    return SkillIndex(held, vocabulary)


@lru_cache(maxsize=1)
def _index_at(vocabulary: Vocabulary, *floor: int) -> SkillIndex:
    return read_index(vocabulary)


class Coverage:
    def __init__(self, catalog: Catalog) -> None:
        self.catalog = catalog
        # Agents are never deleted and their revisions only rise, so any change of skills moves one of these.
        self.index = _index_at(catalog.vocabulary, *Agent.objects.aggregate(Count("pk"), Sum("revision")).values())
        self.census = take_census(catalog.everything, timezone.now())
        self.demand: defaultdict[str, defaultdict[str, Demand]] = defaultdict(lambda: defaultdict(Demand))
        """By matched attribute, then by value."""
        for category in self.census:
            self._add_demand(category)

    def _needs(self, category: int) -> list[Skill]:
        attributes, matched = self.catalog.attributes[category], self.catalog.vocabulary.matched
        return [(name, key) for name, keys in attributes.items() if name in matched for key in keys]

    def _add_demand(self, category: int) -> None:
        skills = self._needs(category)
        for name, key in skills:
            self.demand[name][key].waiting.append(category)
        if skills and (agents := self.index.covering(skills)) < 2:
            # A value that is this scarce by itself is the cause. Failing that, the combination is.
            for name, key in [skill for skill in skills if self.index.covering([skill]) == agents] or skills:
                demand = self.demand[name][key]
                (demand.for_one if agents else demand.for_nobody).append(category)

    def holders(self, skill: Skill) -> int:
        return len(self.index.agents(self.index.holding(skill)))

    def fit(self, skill: Skill) -> Counter[int]:
        """By agent: how many of the tickets stranded for want of this skill their other skills come closest to."""
        fit: Counter[int] = Counter()
        stranded = self.demand[skill[0]][skill[1]].for_nobody
        for category in nlargest(_CATEGORIES_WEIGHED, stranded, key=lambda category: self.census[category].waiting):
            closest = self.index.closest(other for other in self._needs(category) if other != skill)
            fit.update(dict.fromkeys(self.index.agents(closest), self.census[category].waiting))
        return fit


def tone_of(demands: Collection[Demand]) -> str:
    return "bad" if any(d.for_nobody for d in demands) else "warn" if any(d.for_one for d in demands) else ""
