"""Applying the cells that someone changed in the skills matrix."""

from collections.abc import Sequence
from typing import Annotated

from django.db import transaction
from django.db.models import Q
from pydantic import Field, ValidationError

from agents.inputs import AgentInput, Skill, StoredSkills, written
from agents.models import SkillSet
from routing.staffing import locked_agent, save_agent
from tickets import limits
from tickets.errors import Conflict, Invalid, faults_in, parse
from tickets.inputs import Identifier, Input
from tickets.vocabulary import Vocabulary


class Cell(Skill):
    skill_set: int | None
    """None for an agent who has no skill set at all."""
    held: bool


class Edits(Input):
    agents: Annotated[dict[Identifier, list[Cell]], Field(max_length=limits.PAGE)]

    @classmethod
    def read(cls, text: str) -> "Edits":
        try:
            return cls.model_validate_json(text)
        except ValidationError as error:
            raise Invalid.of(faults_in(error)) from None


@transaction.atomic
def apply_cells(agent_id: str, attribute: str, cells: Sequence[Cell], vocabulary: Vocabulary, actor: str) -> bool:
    """Returns whether anything changed. Only the agent's own skills do: a team's row gives them a copy."""
    agent = locked_agent(agent_id)
    reachable = SkillSet.objects.filter(Q(agent=agent) | Q(team__in=agent.memberships.values("team"))).in_bulk()
    own: dict[int | None, StoredSkills] = {pk: row.skills for pk, row in reachable.items() if row.agent_id}
    for cell in cells:
        # Saving skills replaces their rows, so an id that is gone means that the page showed something else.
        if cell.skill_set not in (reachable or [None]):
            raise Conflict("Someone else changed their skills after you opened this page.")
        if cell.skill_set not in own:
            if not cell.held:
                continue
            own[cell.skill_set] = _start_from(reachable.get(cell.skill_set or 0), attribute, vocabulary)
        skills, key = own[cell.skill_set], vocabulary.key(attribute, cell.value)
        others = {v: level for v, level in skills.get(attribute, {}).items() if vocabulary.key(attribute, v) != key}
        skills[attribute] = others | ({cell.value: cell.level} if cell.held else {})
    sent = parse(AgentInput, {"skills": [written(skills) for skills in own.values() if any(skills.values())]})
    return bool(save_agent(agent_id, sent, actor, create=False)[1])


def _start_from(team_set: SkillSet | None, attribute: str, vocabulary: Vocabulary) -> StoredSkills:
    skills: StoredSkills = dict(team_set.skills) if team_set else {}
    # The team's values stay the team's, unless a ticket may need them together with the new one.
    if not vocabulary.kinds[attribute].multiple:
        skills.pop(attribute, None)
    return skills
