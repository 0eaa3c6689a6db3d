"""Which skills a ticket needs that the floor lacks."""

from collections import defaultdict
from collections.abc import Sequence
from functools import lru_cache

from pyroaring import BitMap

from agents.profile import ANY, Profile
from tickets.catalog import Catalog
from tickets.vocabulary import Vocabulary

Missing = dict[str, list[str]]
_NOBODY = BitMap()


class SkillIndex:
    """Every skill set of the floor, by the values that it holds, so that no question visits each agent."""

    def __init__(self, profiles: Sequence[Profile]) -> None:
        skill_sets = [skills for profile in profiles for skills in profile.skill_sets]
        self._all = BitMap(range(len(skill_sets)))
        self._holding: defaultdict[tuple[str, str], BitMap] = defaultdict(BitMap)
        for number, skills in enumerate(skill_sets):
            for name, levels in skills.items():
                for key in levels:
                    self._holding[name, key].add(number)
        self._missing: dict[int, Missing] = {}

    def missing(self, category: int, catalog: Catalog) -> Missing:
        """The values that nobody holds or, failing that, those that the closest skill set lacks."""
        if category not in self._missing:
            vocabulary, labels = catalog.vocabulary, catalog.labels[category]
            holders = {
                (name, vocabulary.label(name, value)): self.holders(name, vocabulary.key(name, value))
                for name in vocabulary.kinds
                if name in vocabulary.matched
                for value in labels.get(name, ())
            }
            lacking = [skill for skill, held in holders.items() if not held] or self._closest_lacks(holders)
            self._missing[category] = {name: [v for n, v in lacking if n == name] for name, _ in lacking}
        return self._missing[category]

    def holders(self, name: str, key: str) -> BitMap:
        return self._holding.get((name, key), _NOBODY) | self._holding.get((name, ANY), _NOBODY)

    def _closest_lacks(self, holders: dict[tuple[str, str], BitMap]) -> list[tuple[str, str]]:
        # `within[n]` is the skill sets that lack at most n of the values seen so far.
        within = [self._all]
        for held in holders.values():
            within = [(now & held) | fewer for now, fewer in zip([*within, self._all], [_NOBODY, *within], strict=True)]
        closest = next(filter(None, within), _NOBODY)[:1]
        return [skill for skill, held in holders.items() if not held & closest]


@lru_cache(maxsize=1)
def skill_index(profiles: tuple[Profile, ...], vocabulary: Vocabulary) -> SkillIndex:
    """The vocabulary is part of the key because answers depend on it even when there are no agents."""
    return SkillIndex(profiles)
