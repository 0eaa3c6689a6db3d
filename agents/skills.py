"""Storing skill sets and memberships. The caller holds the agent's lock and raises their revision."""

from collections.abc import Iterable, Mapping, Sequence

from agents.inputs import SkillSets, StoredSkills, stored
from agents.models import Agent, Membership, SkillSet, Team
from agents.profile import ANY
from tickets.sql import jsonb, run_sql
from tickets.text import fold
from tickets.vocabulary import record_values

_LABELS = """
    SELECT attribute.name, value.key, value.label
    FROM jsonb_array_elements($1) pair
    JOIN tickets_attribute attribute ON attribute.name = pair ->> 0, LATERAL (
        SELECT key, label FROM tickets_attributevalue WHERE attribute_id = attribute.id AND key = pair ->> 1 LIMIT 1
    ) value
"""


def _as_first_written(skill_sets: SkillSets) -> list[StoredSkills]:
    """Records the values that are new."""
    wanted = [stored(skills) for skills in skill_sets]
    pairs = dict.fromkeys((name, v) for skills in wanted for name in skills for v in skills[name] if v != ANY)
    known = run_sql(_LABELS, jsonb([(name, fold(value)) for name, value in pairs]), batch=len(pairs))
    labels = {(name, key): label for name, key, label in known}
    new = record_values((name, value) for name, value in pairs if (name, fold(value)) not in labels)
    labels |= {key: row.label for key, row in new.items()}
    return [
        {
            name: {ANY if v == ANY else labels[name, fold(v)]: level for v, level in levels.items()}
            for name, levels in skills.items()
        }
        for skills in wanted
    ]


def replace_skills(owner: Agent | Team, skill_sets: SkillSets) -> bool:
    """Returns whether anything changed."""
    wanted = _as_first_written(skill_sets)
    if wanted == list(owner.skill_sets.values_list("skills", flat=True)):
        return False
    owner.skill_sets.all().delete()
    link = "agent" if isinstance(owner, Agent) else "team"
    SkillSet.objects.bulk_create(SkillSet(skills=skills, **{link: owner}) for skills in wanted)
    return True


def team_named(name: str) -> tuple[Team, bool]:
    return Team.objects.get_or_create(key=fold(name), defaults={"name": name})


def teams_named(names: Iterable[str]) -> dict[str, int]:
    """Their ids by name. Creates those that do not exist, and locks all: teams come before agents, each in order."""
    pks = {name: team_named(name)[0].pk for name in sorted(dict.fromkeys(names), key=fold)}
    if pks:
        run_sql("SELECT FROM agents_team WHERE id = ANY($1::bigint[]) ORDER BY id FOR KEY SHARE", list(pks.values()))
    return pks


def replace_teams(agent: Agent, teams: Iterable[int]) -> bool:
    """Returns whether anything changed."""
    wanted = list(dict.fromkeys(teams))
    if wanted == list(agent.memberships.values_list("team_id", flat=True)):
        return False
    agent.memberships.all().delete()
    Membership.objects.bulk_create(Membership(agent=agent, team_id=team) for team in wanted)
    return True


def equip(skills: Mapping[Agent, SkillSets], teams: Mapping[Agent, Sequence[str]]) -> None:
    """Gives many new agents their first skill sets and teams, in a few statements."""
    owners = [agent for agent, skill_sets in skills.items() for _ in skill_sets]
    wanted = _as_first_written([each for skill_sets in skills.values() for each in skill_sets])
    SkillSet.objects.bulk_create(SkillSet(agent=agent, skills=each) for agent, each in zip(owners, wanted, strict=True))
    pks = teams_named(name for names in teams.values() for name in names)
    Membership.objects.bulk_create(
        Membership(agent=agent, team_id=team)
        for agent, names in teams.items()
        for team in dict.fromkeys(pks[name] for name in names)
    )
