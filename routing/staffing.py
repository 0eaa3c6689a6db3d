"""Changing agents and teams, with all that follows for the work they hold."""

from collections.abc import Mapping
from datetime import datetime, timedelta
from typing import Any

from django.db import IntegrityError, transaction
from django.db.models import QuerySet
from django.utils import timezone

from agents.inputs import AgentInput, TeamInput, skill_faults
from agents.models import Agent, Presence, Team
from agents.skills import equip, replace_skills, replace_teams, team_named, teams_named
from agents.state import unknown_agent
from routing import assignments
from routing.events.log import record, record_all
from routing.holds import review_holds
from routing.models import Assignment, Outcome
from routing.seats import read_seat
from routing.tickets.change import lock_agents
from routing.workflows.published import current_workflows
from tickets.errors import Conflict, Invalid, parse
from tickets.inputs import Identifier, Input, Value
from tickets.models import LIVE
from tickets.revisions import fresh_number
from tickets.text import fold
from tickets.vocabulary import current_vocabulary

_PLAIN_FIELDS = ("name", "capacity", "push", "limits", "data")


class _AgentId(Input):
    id: Identifier


class _TeamName(Input):
    name: Value


def locked_agent(agent_id: str) -> Agent:
    if agent := Agent.objects.select_for_update(no_key=True).filter(external_id=agent_id).first():
        return agent
    raise unknown_agent(agent_id)


@transaction.atomic
def save_agent(
    agent_id: str, sent: AgentInput, actor: str, now: datetime | None = None, *, create: bool = True
) -> tuple[bool, list[str]]:
    """Returns whether the agent is new, and which of the given fields changed."""
    now = now or timezone.now()
    if faults := sent.faults(current_vocabulary()):
        raise Invalid.of(faults)
    given, teams = sent.given(), teams_named(sent.teams)
    if create:
        parse(_AgentId, {"id": agent_id})
        agent, created = Agent.objects.select_for_update(no_key=True).get_or_create(
            external_id=agent_id, defaults={"idle_since": now}
        )
    else:
        agent, created = locked_agent(agent_id), False

    changed = [name for name in (*_PLAIN_FIELDS, "active") if given.get(name, old := getattr(agent, name)) != old]
    for name in changed:
        setattr(agent, name, given[name])
    if "skills" in given and replace_skills(agent, sent.skills):
        changed.append("skills")
    if "teams" in given and replace_teams(agent, (teams[name] for name in sent.teams)):
        changed.append("teams")
    status = given.get("status", agent.status) if agent.active else Presence.OFFLINE
    if not agent.active and "active" not in given and given.get("status", status) != status:
        raise Conflict("The agent is deactivated. Set 'active' to true first.", "status")
    if changed or created:
        agent.revision = fresh_number()
        record("agent.created" if created else "agent.updated", actor, now, agent_id=agent.pk, **_news(sent, changed))
    if "active" in changed and not agent.active:
        agent.deactivated_at = now
    previous, agent.status = agent.status, status
    agent.save()

    if status != previous:
        changed.append("status")
        _follow_status(agent, previous, actor, now, "")
    elif created:
        _expect_heartbeat(agent, now)
    _follow_edits(agent, changed, actor, now)
    return created, changed


def _news(sent: AgentInput, changed: list[str]) -> dict[str, Any]:
    """What an event says of the changed fields. Names and data stay out of it."""
    return {"changed": changed, **sent.model_dump(mode="json", include=set(changed) - {"name", "data"})}


def _follow_edits(agent: Agent, changed: list[str], actor: str, now: datetime) -> None:
    if "skills" in changed or "teams" in changed:
        review_holds([agent.pk], now)
    if "active" in changed and not agent.active:
        _deactivate(agent, actor, now)


@transaction.atomic
def create_agents(sent: Mapping[str, AgentInput], actor: str, now: datetime | None = None) -> None:
    """Many new agents, by id, in a few statements. They hold no work yet, so nothing follows from their status."""
    now, vocabulary = now or timezone.now(), current_vocabulary()
    agents = {}
    for agent_id, each in sent.items():
        if faults := each.faults(vocabulary):
            raise Invalid.of(faults)
        agents[agent_id] = Agent(
            external_id=parse(_AgentId, {"id": agent_id}).id,
            status=each.status if each.active else Presence.OFFLINE,
            deactivated_at=None if each.active else now,
            revision=1,
            idle_since=now,
            **{name: getattr(each, name) for name in (*_PLAIN_FIELDS, "active")},
        )
    try:
        Agent.objects.bulk_create(agents.values())
    except IntegrityError:
        raise Conflict("One of these agents exists already.", "id") from None
    equip({agents[i]: sent[i].skills for i in sent}, {agents[i]: sent[i].teams for i in sent})
    news = {agents[i].pk: _news(each, list(each.model_dump(exclude_defaults=True))) for i, each in sent.items()}
    events = [{"type": "agent.created", "agent_id": pk, "data": data} for pk, data in news.items()]
    record_all(events, actor, now)
    if current_workflows().any_heartbeats:
        for agent in agents.values():
            _expect_heartbeat(agent, now)


def set_status(agent: Agent, status: str, actor: str, now: datetime, reason: str = "") -> None:
    """The caller holds the agent's lock."""
    if (previous := agent.status) != status:
        agent.status = status
        Agent.objects.filter(pk=agent.pk).update(status=status)
        _follow_status(agent, previous, actor, now, reason)


def _follow_status(agent: Agent, previous: str, actor: str, now: datetime, reason: str) -> None:
    record(
        "agent.status_changed",
        actor,
        now,
        agent_id=agent.pk,
        status=agent.status,
        previous=previous,
        reason=reason,
    )
    if agent.status == Presence.AVAILABLE:
        Agent.objects.filter(pk=agent.pk).update(idle_since=now, missed_offers=0)
    else:
        assignments.end_all(
            _live(agent).filter(status=Outcome.OFFERED), Outcome.REQUEUED, "agent_unavailable", actor, now
        )
        review_holds([agent.pk], now)
    if agent.status == Presence.OFFLINE:
        Agent.objects.filter(pk=agent.pk).update(heartbeat_due_at=None)
        assignments.start_offline_grace(agent.pk, now)
    elif previous == Presence.OFFLINE:
        _live(agent).update(requeue_at=None)
        _expect_heartbeat(agent, now)


def _live(agent: Agent) -> QuerySet[Assignment]:
    return Assignment.objects.filter(ticket__agent=agent, ticket__status__in=LIVE, ended_at=None)


def _deactivate(agent: Agent, actor: str, now: datetime) -> None:
    assignments.end_all(_live(agent), Outcome.REQUEUED, "agent_deactivated", actor, now)
    if user := agent.user:
        # A new password hash ends their sessions, and any invitation link.
        user.set_unusable_password()
        user.is_active = False
        user.save()


def _expect_heartbeat(agent: Agent, now: datetime, fallback_seconds: float | None = None) -> datetime | None:
    seconds = read_seat(agent.pk)[0].route.settings.heartbeat_seconds or fallback_seconds
    due_at = now + timedelta(seconds=seconds) if seconds and agent.status != Presence.OFFLINE else None
    if due_at or agent.heartbeat_due_at:
        Agent.objects.filter(pk=agent.pk).update(heartbeat_due_at=due_at)
    return due_at


@transaction.atomic
def heartbeat(agent_id: str, now: datetime | None = None, *, fallback_seconds: float | None = None) -> datetime | None:
    """Returns when the next one is due. `fallback_seconds` applies if their workflow asks for no heartbeats."""
    return _expect_heartbeat(locked_agent(agent_id), now or timezone.now(), fallback_seconds)


@transaction.atomic
def save_team(name: str, sent: TeamInput, actor: str, *, rename_to: str | None = None) -> tuple[Team, bool]:
    if faults := skill_faults(sent.skills, current_vocabulary()):
        raise Invalid.of(faults)
    if sent.workflow and sent.workflow not in current_workflows().routing:
        raise Invalid(f"There is no published routing workflow {sent.workflow!r}.", "workflow")
    team, created = team_named(parse(_TeamName, {"name": name}).name)
    # A full lock keeps new members out until this commits, so that none misses the new revision.
    team = Team.objects.select_for_update().get(pk=team.pk)
    if rename_to:
        team.name = parse(_TeamName, {"name": rename_to}).name
        team.key = fold(team.name)
        if Team.objects.filter(key=team.key).exclude(pk=team.pk).exists():
            raise Conflict("Another team has this name.", "name")
    if "workflow" in sent.model_fields_set:
        team.workflow = sent.workflow or ""
    team.save()
    if "skills" in sent.model_fields_set:
        replace_skills(team, sent.skills)
    _revise_members(team, actor)
    record(
        "team.saved",
        actor,
        timezone.now(),
        team=team.name,
        **sent.model_dump(mode="json", exclude_unset=True),
    )
    return team, created


@transaction.atomic
def delete_team(team: Team, actor: str) -> None:
    _revise_members(Team.objects.select_for_update().get(pk=team.pk), actor)
    record("team.deleted", actor, timezone.now(), team=team.name)
    team.delete()


def _revise_members(team: Team, actor: str) -> None:
    members = list(team.memberships.values_list("agent_id", flat=True))
    lock_agents(members)
    Agent.objects.filter(pk__in=members).update(revision=fresh_number())
    review_holds(members, timezone.now())
    events = [{"type": "agent.updated", "agent_id": pk, "data": {"changed": ["teams"]}} for pk in members]
    record_all(events, actor, timezone.now())
