from datetime import datetime
from typing import Any

from django.db.models import Prefetch, QuerySet
from django.http import HttpRequest, HttpResponse
from pydantic import BaseModel
from rest_framework.exceptions import PermissionDenied

from agents.inputs import AgentInput, Status, TeamInput, written
from agents.models import Agent, Membership, Team
from agents.state import unknown_agent
from api.endpoint import ADMIN, EVERYONE, SERVICES, Endpoint, PageQuery, operation, page_of
from api.errors import json_response
from routing import staffing
from routing.events.passes import stream_url
from tickets.errors import NotFound
from tickets.inputs import Value
from tickets.text import fold

WrittenSkills = list[dict[str, list[str | dict[str, str | int]]]]


class AgentRecord(BaseModel):
    id: str
    name: str
    status: Status
    active: bool
    capacity: int
    load: int
    push: bool
    teams: list[str]
    skills: WrittenSkills
    """Their own. Those of their teams apply as well."""
    limits: dict[str, dict[str, int]]
    data: dict[str, Any]
    stream_url: str


class TeamRecord(BaseModel):
    name: str
    workflow: str | None
    skills: WrittenSkills


class Heartbeat(BaseModel):
    next_due_at: datetime | None


class AgentQuery(PageQuery):
    status: Status | None = None
    team: Value | None = None
    active: bool | None = None


def _agents() -> QuerySet[Agent]:
    return Agent.objects.prefetch_related(
        "skill_sets", Prefetch("memberships", Membership.objects.select_related("team"))
    )


class AgentEndpoint(Endpoint):
    def present(self, agent: Agent) -> AgentRecord:
        return AgentRecord(
            id=agent.external_id,
            teams=[membership.team.name for membership in agent.memberships.all()],
            skills=[written(skill_set.skills) for skill_set in agent.skill_sets.all()],
            stream_url=self.request.build_absolute_uri(stream_url(agent.external_id)),
            **{
                f: getattr(agent, f) for f in ("name", "status", "active", "capacity", "load", "push", "limits", "data")
            },
        )


class AgentList(AgentEndpoint):
    @operation(SERVICES, {200: page_of(AgentRecord)}, query=AgentQuery)
    def get(self, request: HttpRequest) -> HttpResponse:
        query = self.query(AgentQuery)
        lookups = {
            "status": query.status,
            "active": query.active,
            "teams__key": query.team and fold(query.team),
        }
        rows = _agents().filter(**{lookup: value for lookup, value in lookups.items() if value is not None})
        return self.page_by_id(rows, query, self.present)


class AgentDetail(AgentEndpoint):
    def show(self, agent_id: str, status: int = 200) -> HttpResponse:
        if agent := _agents().filter(external_id=agent_id).first():
            return json_response(self.present(agent), status)
        raise unknown_agent(agent_id)

    @operation(EVERYONE, {200: AgentRecord})
    def get(self, request: HttpRequest, agent_id: str) -> HttpResponse:
        return self.show(agent_id)

    @operation(SERVICES, {200: AgentRecord, 201: AgentRecord}, body=AgentInput, refusals=[409])
    def put(self, request: HttpRequest, agent_id: str) -> HttpResponse:
        """Create or change an agent. Teams that do not exist are created."""
        created, _ = staffing.save_agent(agent_id, self.body(AgentInput), self.caller.actor)
        return self.show(agent_id, 201 if created else 200)

    @operation(EVERYONE, {200: AgentRecord}, body=AgentInput, refusals=[409])
    def patch(self, request: HttpRequest, agent_id: str) -> HttpResponse:
        """Change an agent. An agent's own token may change only `status`."""
        sent = self.body(AgentInput)
        if self.caller.own_agent and (others := sorted(sent.model_fields_set - {"status"})):
            raise PermissionDenied(f"An agent may change their status, but not: {', '.join(others)}.")
        staffing.save_agent(agent_id, sent, self.caller.actor, create=False)
        return self.show(agent_id)


class AgentHeartbeat(Endpoint):
    @operation(EVERYONE, {200: Heartbeat})
    def post(self, request: HttpRequest, agent_id: str) -> HttpResponse:
        """Say that the agent is still there. Needed only if their workflow sets `heartbeat_seconds`."""
        return json_response(Heartbeat(next_due_at=staffing.heartbeat(agent_id)))


def _team_record(team: Team) -> TeamRecord:
    skills = [written(skill_set.skills) for skill_set in team.skill_sets.all()]
    return TeamRecord(name=team.name, workflow=team.workflow or None, skills=skills)


def _team(name: str) -> Team:
    if team := Team.objects.filter(key=fold(name)).first():
        return team
    raise NotFound(f"There is no team {name!r}.")


class TeamList(Endpoint):
    @operation(SERVICES, {200: page_of(TeamRecord)}, query=PageQuery)
    def get(self, request: HttpRequest) -> HttpResponse:
        return self.page_by_id(Team.objects.prefetch_related("skill_sets"), self.query(PageQuery), _team_record)


class TeamDetail(Endpoint):
    @operation(SERVICES, {200: TeamRecord})
    def get(self, request: HttpRequest, name: str) -> HttpResponse:
        return json_response(_team_record(_team(name)))

    @operation(SERVICES, {200: TeamRecord, 201: TeamRecord}, body=TeamInput)
    def put(self, request: HttpRequest, name: str) -> HttpResponse:
        """Create or change a team. Only an admin token may choose its workflow."""
        sent = self.body(TeamInput)
        if "workflow" in sent.model_fields_set and self.caller.role not in ADMIN:
            raise PermissionDenied("Only the role 'admin' may choose a team's workflow.")
        team, created = staffing.save_team(name, sent, self.caller.actor)
        return json_response(_team_record(team), 201 if created else 200)

    @operation(ADMIN, {204: None})
    def delete(self, request: HttpRequest, name: str) -> HttpResponse:
        staffing.delete_team(_team(name), self.caller.actor)
        return HttpResponse(status=204)
