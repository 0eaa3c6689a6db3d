"""Storing skill sets and memberships. The caller holds the agent's lock and raises their revision."""

from collections.abc import Sequence

from agents.inputs import SkillSets, stored
from agents.models import Agent, Membership, SkillSet, Team
from agents.profile import ANY
from tickets.text import fold
from tickets.vocabulary import record_values


def replace_skills(owner: Agent | Team, skill_sets: SkillSets) -> bool:
    """Returns whether anything changed."""
    wanted = [stored(skills) for skills in skill_sets]
    known = record_values(
        (name, value) for skills in wanted for name in skills for value in skills[name] if value != ANY
    )
    wanted = [
        {
            name: {ANY if v == ANY else known[name, fold(v)].label: level for v, level in levels.items()}
            for name, levels in skills.items()
        }
        for skills in wanted
    ]
    if wanted == list(owner.skill_sets.values_list("skills", flat=True)):
        return False
    owner.skill_sets.all().delete()
    link = "agent" if isinstance(owner, Agent) else "team"
    SkillSet.objects.bulk_create(SkillSet(skills=skills, **{link: owner}) for skills in wanted)
    return True


def team_named(name: str) -> tuple[Team, bool]:
    return Team.objects.get_or_create(key=fold(name), defaults={"name": name})


def replace_teams(agent: Agent, names: Sequence[str]) -> bool:
    """Teams that do not exist yet are created. Returns whether anything changed."""
    wanted = list(dict.fromkeys(team_named(name)[0].pk for name in names))
    if wanted == list(agent.memberships.values_list("team_id", flat=True)):
        return False
    agent.memberships.all().delete()
    Membership.objects.bulk_create(Membership(agent=agent, team_id=team) for team in wanted)
    return True
