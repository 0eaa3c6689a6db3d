"""An agent as routing sees them, and the rule of eligibility."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from agents.inputs import StoredSkills
from tickets.catalog import Catalog, Categories, per_catalog, union
from tickets.vocabulary import Attributes, Vocabulary

ANY = "*"
# The middle of 1 to 5, so that an operator can mark a skill as weaker as well as stronger.
DEFAULT_LEVEL = 3

Levels = Mapping[str, int]
SkillSet = Mapping[str, Levels]
_NOTHING: Levels = {}


def _holds(levels: Levels, values: frozenset[str]) -> bool:
    return ANY in levels or levels.keys() >= values


@per_catalog
def _within(catalog: Catalog, name: str, held: frozenset[str]) -> Categories:
    """Many agents hold the same values, so they share this."""
    return catalog.where(name, held.issuperset)


def _lacking(skills: SkillSet, attributes: Attributes, demanded: frozenset[str]) -> list[str]:
    return [
        name
        for name, values in attributes.items()
        if name in demanded and not _holds(skills.get(name, _NOTHING), values)
    ]


@dataclass(frozen=True, eq=False)
class Profile:
    """What changes only when someone edits the agent. Values are folded, with aliases resolved."""

    pk: int
    id: str
    name: str = ""
    teams: Sequence[str] = ()
    workflows: Sequence[str] = ()
    skill_sets: Sequence[SkillSet] = ()
    limits: Mapping[str, Mapping[str, int]] = field(default_factory=dict)
    data: Mapping[str, Any] = field(default_factory=dict)
    matched: frozenset[str] = frozenset()

    @classmethod
    def build(
        cls,
        vocabulary: Vocabulary,
        *,
        skill_sets: Iterable[StoredSkills] = (),
        limits: Mapping[str, Mapping[str, int]] | None = None,
        **fields: Any,
    ) -> "Profile":
        def keyed(by_name: Mapping[str, Mapping[str, int | None]]) -> dict[str, dict[str, int]]:
            return {
                name: {vocabulary.key(name, v): DEFAULT_LEVEL if n is None else n for v, n in numbers.items()}
                for name, numbers in by_name.items()
            }

        return cls(
            skill_sets=[keyed(skills) for skills in skill_sets],
            limits=keyed(limits or {}),
            matched=vocabulary.matched,
            **fields,
        )

    def covers(self, attributes: Attributes, relax: Iterable[str] = ()) -> bool:
        """Whether one skill set holds every value that a ticket has on the matched attributes."""
        return not self.lacks(attributes, relax)

    def lacks(self, attributes: Attributes, relax: Iterable[str] = ()) -> list[str]:
        """The attributes on which their closest skill set falls short of a ticket."""
        demanded = self.matched.difference(relax)
        # With no skills at all, an agent is still eligible for a ticket that demands none.
        return min([_lacking(skills, attributes, demanded) for skills in self.skill_sets or [{}]], key=len)

    def eligible(self, catalog: Catalog, relax: Iterable[str] = ()) -> Categories:
        """Every category that they cover."""
        demanded = self.matched.difference(relax)

        def covered_by(skills: SkillSet) -> Categories:
            covered = catalog.everything
            for name in demanded:
                if ANY not in (levels := skills.get(name, _NOTHING)):
                    covered &= _within(catalog, name, frozenset(levels))
            return covered

        return union([covered_by(skills) for skills in self.skill_sets or [{}]])

    def level(self, attributes: Attributes) -> float:
        """Their mean level over the ticket's matched values, in their best skill set. A missing value is 0."""
        demands = [(name, v) for name, values in attributes.items() if name in self.matched for v in values]
        if not demands:
            return DEFAULT_LEVEL
        covering = [skills for skills in self.skill_sets if not _lacking(skills, attributes, self.matched)]

        def total(skills: SkillSet) -> int:
            held = [(skills.get(name, _NOTHING), value) for name, value in demands]
            return sum(levels.get(value) or levels.get(ANY, 0) for levels, value in held)

        return max(map(total, covering or self.skill_sets), default=0) / len(demands)

    @cached_property
    def skills(self) -> frozenset[tuple[str, str]]:
        """Every (attribute, value) that any of their skill sets holds."""
        return frozenset((name, value) for skills in self.skill_sets for name in skills for value in skills[name])

    def values(self, name: str) -> set[str]:
        return {value for attribute, value in self.skills if attribute == name}

    def at_limit(self, holding: Sequence[Attributes]) -> tuple[tuple[str, str], ...]:
        """The (attribute, value) pairs of which they may take no more, given the tickets that they hold."""
        return tuple(
            (name, value)
            for name, caps in self.limits.items()
            for value, cap in caps.items()
            if sum(value in ticket.get(name, ()) for ticket in holding) >= cap
        )
