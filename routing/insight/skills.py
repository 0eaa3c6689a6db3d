"""Who holds which skills: `Profile.covers`, turned round to ask of thousands of agents at once."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from functools import lru_cache, reduce
from operator import and_

from pyroaring import BitMap

from agents.profile import ANY, Profile
from tickets.catalog import Catalog
from tickets.vocabulary import Vocabulary

Skill = tuple[str, str]
"""An attribute and a folded value."""
Missing = dict[str, list[str]]
HeldBy = tuple[Mapping[str, Iterable[str]], Sequence[int]]
"""A skill set, and the agents who have it."""
_NONE = BitMap()


class SkillIndex:
    """Skill sets by the values that they hold. A bitmap here is a set of their positions."""

    def __init__(self, skill_sets: Iterable[HeldBy], vocabulary: Vocabulary) -> None:
        self._agents: list[Sequence[int]] = []
        as_written = defaultdict(list)
        for position, (skills, agents) in enumerate(skill_sets):
            self._agents.append(agents)
            for name, values in skills.items():
                for value in values:
                    as_written[name, value].append(position)
        self._all = BitMap(range(len(self._agents)))
        self._sets: defaultdict[Skill, BitMap] = defaultdict(BitMap)
        for (name, value), positions in as_written.items():
            self._sets[name, vocabulary.key(name, value)].update(positions, as_written.get((name, ANY), ()))
        self._missing: dict[int, Missing] = {}

    def holding(self, skill: Skill) -> BitMap:
        return self._sets.get(skill) or self._sets.get((skill[0], ANY), _NONE)

    def closest(self, skills: Iterable[Skill]) -> BitMap:
        """The skill sets that lack the fewest of these."""
        # `within[n]` is the skill sets that lack at most n of the values seen so far.
        within = [self._all]
        for held in map(self.holding, skills):
            within = [(now & held) | fewer for now, fewer in zip([*within, self._all], [_NONE, *within], strict=True)]
        return next(filter(None, within), _NONE)

    def agents(self, skill_sets: BitMap) -> set[int]:
        return {agent for position in skill_sets for agent in self._agents[position]}

    def covering(self, skills: Sequence[Skill]) -> int:
        """How many agents hold all of these in one skill set: 0, 1, or 2 for any more."""
        agents: set[int] = set()
        for position in reduce(and_, map(self.holding, skills)):
            agents.update(self._agents[position][:2])
            if len(agents) > 1:
                return 2
        return len(agents)

    def missing(self, category: int, catalog: Catalog) -> Missing:
        """The values that nobody holds or, failing that, those that the closest skill set lacks."""
        if category not in self._missing:
            vocabulary, values = catalog.vocabulary, catalog.labels[category]
            labels = {
                (name, vocabulary.key(name, value)): vocabulary.label(name, value)
                for name in vocabulary.kinds
                if name in vocabulary.matched
                for value in values.get(name, ())
            }
            if not (lacking := [skill for skill in labels if not self.holding(skill)]):
                closest = self.closest(labels)[:1]
                lacking = [skill for skill in labels if not self.holding(skill) & closest]
            self._missing[category] = {name: [labels[s] for s in lacking if s[0] == name] for name, _ in lacking}
        return self._missing[category]


@lru_cache(maxsize=1)
def skill_index(profiles: tuple[Profile, ...], vocabulary: Vocabulary) -> SkillIndex:
    return SkillIndex(((skills, [profile.pk]) for profile in profiles for skills in profile.skill_sets), vocabulary)
