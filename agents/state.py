"""Reading agents for routing: a small state on every request, and a profile only when it has changed."""

from collections.abc import Sequence
from datetime import datetime
from typing import NamedTuple

from agents.models import from_pairs
from agents.profile import Profile
from tickets.errors import NotFound
from tickets.revisions import Revisions
from tickets.sql import run_sql
from tickets.vocabulary import Vocabulary


class AgentState(NamedTuple):
    pk: int
    revision: int
    status: str
    capacity: int
    load: int
    claims: int
    idle_since: datetime
    holding: Sequence[int] | None = None
    """The categories of their live tickets. Read only for an agent with limits."""

    @property
    def has_room(self) -> bool:
        return self.status == "available" and self.load < self.capacity


# The columns of AgentState, for any statement that calls the agents table `agent`.
STATE_COLUMNS = """
    agent.id, agent.revision, agent.status, agent.capacity, agent.load, agent.claims, agent.idle_since,
    CASE WHEN agent.limits <> '{}' THEN ARRAY(
        SELECT category_id FROM tickets_ticket WHERE agent_id = agent.id AND status IN ('offered', 'assigned')
    ) END
"""

_STATE = f"""
    SELECT r.attributes, r.categories, r.workflows, {STATE_COLUMNS}
    FROM agents_agent agent, tickets_revision r WHERE agent.external_id = $1
"""  # noqa: S608
_STATES = f"SELECT {STATE_COLUMNS} FROM agents_agent agent WHERE agent.active"  # noqa: S608
_PUSH_STATES = f"{_STATES} AND agent.push AND agent.status = 'available'"
_SOME_PUSH_STATES = f"{_PUSH_STATES} AND agent.id = ANY($1::bigint[])"

_PROFILES = """
    SELECT agent.revision, agent.id, agent.external_id, agent.name, agent.limits, agent.data,
        coalesce(teams.names, '{}'), coalesce(teams.workflows, '{}'),
        ARRAY(SELECT skills FROM agents_skillset WHERE agent_id = agent.id OR team_id = ANY(teams.ids) ORDER BY id)
    FROM agents_agent agent, LATERAL (
        SELECT array_agg(team.id) AS ids, array_agg(team.name ORDER BY member.id) AS names,
            array_agg(team.workflow ORDER BY member.id) FILTER (WHERE team.workflow <> '') AS workflows
        FROM agents_membership member JOIN agents_team team ON team.id = member.team_id
        WHERE member.agent_id = agent.id
    ) teams
    WHERE agent.id = ANY($1::bigint[])
"""

_profiles: dict[int, tuple[int, Vocabulary, Profile]] = {}


def unknown_agent(agent_id: str) -> NotFound:
    return NotFound(f"There is no agent {agent_id!r}.")


def read_state(agent_id: str) -> tuple[Revisions, AgentState]:
    for row in run_sql(_STATE, agent_id):
        return Revisions(*row[:3]), AgentState(*row[3:])
    raise unknown_agent(agent_id)


def active_states() -> list[AgentState]:
    return [AgentState(*row) for row in run_sql(_STATES)]


def push_states(among: Sequence[int] | None = None) -> list[AgentState]:
    """The available agents who have push on."""
    rows = run_sql(_PUSH_STATES) if among is None else run_sql(_SOME_PUSH_STATES, list(among))
    return [AgentState(*row) for row in rows]


def profiles_of(states: Sequence[AgentState], vocabulary: Vocabulary) -> list[Profile]:
    stale = [state.pk for state in states if _profiles.get(state.pk, ())[:2] != (state.revision, vocabulary)]
    rows = run_sql(_PROFILES, stale, batch=len(stale)) if stale else ()
    for revision, pk, id_, name, limits, data, teams, workflows, skill_sets in rows:
        profile = Profile.build(
            vocabulary,
            pk=pk,
            id=id_,
            name=name,
            teams=teams,
            workflows=workflows,
            skill_sets=map(from_pairs, skill_sets),
            limits=limits,
            data=data,
        )
        _profiles[pk] = (revision, vocabulary, profile)
    return [_profiles[state.pk][2] for state in states]
