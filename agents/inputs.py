from typing import Annotated, Literal

from pydantic import BeforeValidator, Field, model_validator

from tickets import limits
from tickets.errors import Fault
from tickets.inputs import Data, Input, Name, Slug, Value
from tickets.vocabulary import Vocabulary

StoredSkills = dict[str, dict[str, int | None]]
Count = Annotated[int, Field(ge=0, le=limits.CAPACITY)]
Status = Literal["available", "away", "offline"]


class Skill(Input):
    """A value that an agent handles, or `*` for any. A bare string is a skill with no level."""

    value: Value
    level: Annotated[int, Field(ge=1, le=5)] | None = None

    @model_validator(mode="before")
    @classmethod
    def from_text(cls, raw: object) -> object:
        return {"value": raw} if isinstance(raw, str) else raw


Skills = Annotated[
    list[Skill],
    Field(max_length=limits.VALUES_PER_SKILL),
    BeforeValidator(lambda raw: [raw] if isinstance(raw, str) else raw, json_schema_input_type=list[Skill | str]),
]
SkillSets = Annotated[list[dict[Name, Skills]], Field(max_length=limits.SKILL_SETS)]
Limits = dict[Name, Annotated[dict[Value, Count], Field(max_length=limits.VALUES_PER_SKILL)]]


def skill_faults(skill_sets: SkillSets, vocabulary: Vocabulary) -> list[Fault]:
    return [fault for at, skills in enumerate(skill_sets) for fault in vocabulary.unknown(skills, "skills", at)]


def stored(skills: dict[str, list[Skill]]) -> StoredSkills:
    return {name: {skill.value: skill.level for skill in held} for name, held in skills.items() if held}


def written(skills: StoredSkills) -> dict[str, list[str | dict[str, str | int]]]:
    """A stored skill set in the form in which it is sent."""
    return {
        name: [value if level is None else {"value": value, "level": level} for value, level in held.items()]
        for name, held in skills.items()
    }


class AgentInput(Input):
    """A new agent gets these defaults. An existing one keeps what is left out."""

    name: Name = ""
    capacity: Count = 1
    status: Status = "available"
    push: bool = False
    active: bool = True
    teams: Annotated[list[Value], Field(max_length=limits.TEAMS_PER_AGENT)] = []
    skills: SkillSets = []
    limits: Limits = Field({}, examples=[{"channel": {"chat": 2, "email": 5}}])
    data: Data = {}

    def faults(self, vocabulary: Vocabulary) -> list[Fault]:
        return skill_faults(self.skills, vocabulary) + vocabulary.unknown(self.limits, "limits")


class TeamInput(Input):
    """What is left out stays as it is."""

    workflow: Slug | None = None
    skills: SkillSets = []
