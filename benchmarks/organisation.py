"""Generated support organisations. The same shape always gives the same one."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import product
from random import Random

# Every language, country and type comes in each of these. The last three are the default workflow's upper groups.
KINDS = [
    *({"priority": p, "channel": c} for p in ("low", "normal", "high") for c in ("email", "web")),
    {"priority": "normal", "channel": "phone"},
    {"priority": "urgent", "channel": "email"},
    {"priority": "normal", "channel": "chat"},
    {"priority": "normal", "channel": "email", "segment": "new_driver"},
]


@dataclass(frozen=True)
class Shape:
    """By default there are 2,000 categories, of which each agent covers 36 or 40."""

    waiting: int = 1_000_000
    finished: int = 0
    agents: int = 1_000
    languages: int = 10
    countries: int = 4
    types: int = 5
    kinds: int = len(KINDS)
    deadlines: bool = False
    push: bool = False

    def values(self) -> dict[str, list[str]]:
        sizes = {"language": self.languages, "country": self.countries, "type": self.types}
        return {name: [f"{name}-{n}" for n in range(size)] for name, size in sizes.items()}

    def categories(self) -> list[dict[str, str]]:
        values, kinds = self.values(), KINDS[: self.kinds]
        return [dict(zip(values, cell, strict=True)) | kind for kind in kinds for cell in product(*values.values())]

    def agent_ids(self) -> list[str]:
        return [f"agent-{n}" for n in range(self.agents)]

    def skill_sets(self) -> Iterator[dict[str, list[str]]]:
        """One for each agent: two languages, a country and two types. Every other agent has the segment too."""
        random, values = Random(1), self.values()
        most = {"language": 2, "country": 1, "type": 2}
        for n in range(self.agents):
            skills = {name: random.sample(held, min(most[name], len(held))) for name, held in values.items()}
            yield skills | ({"segment": ["new_driver"]} if n % 2 else {})
