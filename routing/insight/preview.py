"""The tickets that an agent would get, in order, under any version or draft. Changes nothing."""

from dataclasses import replace
from datetime import datetime
from typing import Any

from django.utils import timezone
from pydantic import BaseModel

from agents.state import read_state
from routing.backlog.postgres import PostgresBacklog
from routing.execution.pull import begin
from routing.explanation import scorer_effects
from routing.run import Backlog, Request, Run, Stale
from routing.steps.fetch import ATTEMPTS_FOR_NEW_CATEGORIES, Fetch
from routing.workflows.definition import Version, walk
from scoring.contract import Candidate
from tickets.errors import Invalid
from tickets.vocabulary import Shown


class RankedTicket(BaseModel):
    id: str
    group: str
    score: float
    attributes: Shown
    waiting_since: datetime
    due_at: datetime | None
    scorers: list[dict[str, Any]]


class Preview(BaseModel):
    agent: str
    workflow: str
    workflow_version: int | None
    tickets: list[RankedTicket]


class _Onlooker(PostgresBacklog):
    """Calls remote scorers, but lets no failure of a draft's open the circuit for live routing."""

    def circuit_allows(self, name: str, now: datetime) -> bool:
        return True

    def circuit_report(self, name: str, now: datetime, *, succeeded: bool) -> None:
        pass


def preview(agent_id: str, version: Version | None = None, limit: int = 10, now: datetime | None = None) -> Preview:
    """As if they were available with room. Without a version, under the workflow that governs them now."""
    if version and not version.definition.routes_agents:
        raise Invalid("Only a routing workflow can be previewed for an agent.", "trigger")
    request = Request(attempt=ATTEMPTS_FOR_NEW_CATEGORIES, depth=limit)
    while True:
        run = begin(*read_state(agent_id), request, now or timezone.now(), version)
        try:
            tickets = ranked(run, _Onlooker(), limit)
        except Stale:
            continue
        used = run.route.version
        return Preview(agent=agent_id, workflow=used.name, workflow_version=used.number or None, tickets=tickets)


def ranked(start: Run, backlog: Backlog, limit: int) -> list[RankedTicket]:
    fetch = next(at for at, step in enumerate(start.route.steps) if isinstance(step, Fetch))
    walk(start, backlog, slice(fetch))
    found: dict[int, RankedTicket] = {}
    for group in start.groups:
        if len(found) >= limit:
            break
        # A ticket can be in several groups, so look as much deeper as there are tickets listed already.
        request = start.request._replace(depth=limit + len(found))
        run = replace(start, groups=(group,), effects=list(start.effects), request=request)
        walk(run, backlog, slice(fetch, -1))
        for candidate in sorted(run.candidates, key=Candidate.rank)[: request.depth]:
            found.setdefault(candidate.pk, _describe(run, candidate))
    return list(found.values())[:limit]


def _describe(run: Run, candidate: Candidate) -> RankedTicket:
    return RankedTicket(
        id=candidate.id,
        group=run.group_name,
        score=candidate.score,
        attributes=candidate.shown,
        waiting_since=candidate.waiting_since,
        due_at=candidate.due_at,
        scorers=scorer_effects(run, candidate),
    )
