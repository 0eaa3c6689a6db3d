from typing import Literal

from pydantic import Field

from scoring.contract import Scorer, register
from scoring.plugins import Node


class Hours(Node):
    opens: int = 9
    closes: int = 17


class Tier(Node):
    name: str
    weight: float = 1


@register
class Loyalty(Scorer):
    """Favours <b>loyal</b> customers."""

    name = "loyalty"

    weight: float
    """How much loyalty counts."""
    strict: bool = False
    mode: Literal["gentle", "firm"] = "gentle"
    remark: str = ""
    cap: int | None = 10
    grace_seconds: float = 60
    read_from: str | None = Field(None, json_schema_extra={"format": "attribute"})
    codes: list[int] = []
    hours: Hours | None = None
    tiers: list[Tier] = []
    extras: dict[str, object] = {}

    def score(self, agent, candidates, now):
        return [candidate.score + self.weight for candidate in candidates]
