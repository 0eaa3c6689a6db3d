"""None of these authenticates, explains or writes an event, and each is told the agent's categories for free."""

from datetime import datetime
from functools import cache
from typing import NamedTuple

from django.db import transaction
from django.db.models import F, QuerySet
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.utils import timezone

from agents.models import Agent
from routing.models import Assignment
from tickets.models import ROUTABLE_BY_AGE, Ticket
from tickets.sql import run_sql

# The array is hidden in a subquery so that PostgreSQL keeps one generic plan, and does not plan each call anew.
FETCH = """
    SELECT head.id FROM unnest((SELECT $1::bigint[])) category, LATERAL (
        SELECT id, waiting_since FROM tickets_ticket
        WHERE status = 'queued' AND ready AND category_id = category ORDER BY waiting_since, id LIMIT 1
    ) head
    ORDER BY head.waiting_since, head.id LIMIT 1
"""
CLAIM = """
    WITH taker AS (
        SELECT id FROM agents_agent WHERE id = $1::bigint AND load < capacity FOR NO KEY UPDATE
    ), ticket AS (
        UPDATE tickets_ticket SET status = 'assigned', agent_id = $1
        WHERE id = $2::bigint AND status = 'queued' AND EXISTS (SELECT FROM taker)
        RETURNING id, external_id
    ), loaded AS (
        UPDATE agents_agent SET load = load + 1 WHERE id = $1 AND EXISTS (SELECT FROM ticket)
    ), assignment AS (
        INSERT INTO routing_assignment (
            ticket_id, agent_id, status, manual, workflow, "group", explanation, created_at, waited_seconds, reason
        ) SELECT id, $1, 'assigned', false, '', '', '{}', now(), 0, '' FROM ticket RETURNING id
    )
    SELECT (SELECT id FROM assignment), (SELECT external_id FROM ticket) FROM taker
"""


class Coverage(NamedTuple):
    agent: int
    categories: list[int]
    as_array: str


@cache
def coverage() -> dict[str, Coverage]:
    rows = run_sql("SELECT external_id, agent_id, categories, categories::text FROM benchmark_coverage")
    return {row[0]: Coverage(*row[1:]) for row in rows}


def floor(request: HttpRequest, agent_id: str) -> HttpResponse:
    """The least that a durable, exclusive assignment can cost: one fetch and one claim."""
    agent, _, categories = coverage()[agent_id]
    while heads := run_sql(FETCH, categories):
        if not (claimed := run_sql(CLAIM, agent, heads[0][0])):
            return HttpResponse(status=409)
        if claimed[0][0]:
            return _answer(*claimed[0])
    return HttpResponse(status=204)


@transaction.atomic
def oldest_eligible(request: HttpRequest, agent_id: str) -> HttpResponse:
    """The usual Django queue. It has no groups and no scores."""
    oldest = _eligible(agent_id).order_by("waiting_since", "id").select_for_update(skip_locked=True)
    return _assign(agent_id, oldest.first())


@transaction.atomic
def score_everything(request: HttpRequest, agent_id: str) -> HttpResponse:
    """The usual way to have scores: load every eligible ticket and rank them in Python."""
    now = timezone.now()
    for ticket in sorted(_eligible(agent_id), key=lambda ticket: _score(ticket, now), reverse=True):
        if Ticket.objects.select_for_update(skip_locked=True).filter(pk=ticket.pk, status="queued").values("pk"):
            return _assign(agent_id, ticket)
    return HttpResponse(status=204)


def _score(ticket: Ticket, now: datetime) -> float:
    return (now - ticket.waiting_since).total_seconds()


def _eligible(agent_id: str) -> QuerySet[Ticket]:
    return Ticket.objects.filter(ROUTABLE_BY_AGE, category__in=coverage()[agent_id].categories)


def _assign(agent_id: str, ticket: Ticket | None) -> HttpResponse:
    if ticket is None:
        return HttpResponse(status=204)
    agent = coverage()[agent_id].agent
    if not Agent.objects.filter(pk=agent, load__lt=F("capacity")).update(load=F("load") + 1):
        return HttpResponse(status=409)
    Ticket.objects.filter(pk=ticket.pk).update(status="assigned", agent=agent)
    assignment = Assignment.objects.create(
        ticket=ticket, agent_id=agent, status="assigned", explanation={}, created_at=timezone.now(), waited_seconds=0
    )
    return _answer(assignment.pk, ticket.external_id)


def _answer(assignment: int, ticket: str) -> HttpResponse:
    return JsonResponse({"id": assignment, "ticket": {"id": ticket}})
