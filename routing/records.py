"""Tickets and assignments as callers see them."""

from collections.abc import Mapping
from datetime import datetime
from functools import cache
from typing import Any, Literal

from django.db.models import Model
from pydantic import BaseModel

from routing.models import Assignment
from routing.run import Run
from tickets.errors import NotFound
from tickets.models import Ticket
from tickets.sql import run_sql
from tickets.vocabulary import Shown, Vocabulary, current_vocabulary

TicketStatus = Literal["queued", "offered", "assigned", "paused", "completed", "cancelled"]


class TicketRecord(BaseModel):
    id: str
    subject: str
    status: TicketStatus
    agent: str | None
    attributes: Shown
    data: dict[str, Any]
    created_at: datetime
    waiting_since: datetime
    due_at: datetime | None
    paused_until: datetime | None = None
    held_until: datetime | None = None
    closed_at: datetime | None = None

    def seen_by(self, agent_id: str | None) -> "TicketRecord":
        """An agent no longer sees what a ticket says, or who has it, once it has left them."""
        return self if self.agent == agent_id else self.model_copy(update={"subject": "", "data": {}, "agent": None})


class AssignmentRecord(BaseModel):
    id: int
    agent: str
    ticket: TicketRecord
    status: str
    group: str | None
    score: float | None
    workflow: str | None
    workflow_version: int | None
    manual: bool = False
    created_at: datetime
    expires_at: datetime | None
    ended_at: datetime | None = None
    reason: str = ""

    def seen_by_its_agent(self) -> "AssignmentRecord":
        ticket = self.ticket.seen_by(self.agent)
        return self if ticket is self.ticket else self.model_copy(update={"ticket": ticket})


# Each record's fields, as lookups for `QuerySet.values()`.
_TICKET = {name: name for name in TicketRecord.model_fields} | {
    "id": "external_id",
    "agent": "agent__external_id",
    "attributes": "category__labels",
}
_ASSIGNMENT = {name: name for name in AssignmentRecord.model_fields if name != "ticket"} | {
    "agent": "agent__external_id"
}
TICKET_COLUMNS = ("id", *_TICKET.values())
ASSIGNMENT_COLUMNS = (*_ASSIGNMENT.values(), *(f"ticket__{lookup}" for lookup in _TICKET.values()))


def ticket_from_row(row: Mapping[str, Any], vocabulary: Vocabulary, prefix: str = "") -> TicketRecord:
    fields = {name: row[prefix + lookup] for name, lookup in _TICKET.items()}
    return TicketRecord(**fields | {"attributes": vocabulary.shown(fields["attributes"])})


def assignment_from_row(row: Mapping[str, Any], vocabulary: Vocabulary) -> AssignmentRecord:
    fields = {name: row[lookup] for name, lookup in _ASSIGNMENT.items()}
    blank_as_none = {name: fields[name] or None for name in ("group", "workflow")}
    return AssignmentRecord(**fields | blank_as_none, ticket=ticket_from_row(row, vocabulary, "ticket__"))


def unknown_ticket(ticket_id: str) -> NotFound:
    return NotFound(f"There is no ticket {ticket_id!r}.")


def unknown_assignment(pk: int) -> NotFound:
    return NotFound(f"There is no assignment {pk}.")


def ticket_record(ticket_id: str, vocabulary: Vocabulary | None = None) -> TicketRecord:
    for row in run_sql(_lookup(Ticket, "external_id", TICKET_COLUMNS), ticket_id):
        return ticket_from_row(dict(zip(TICKET_COLUMNS, row, strict=True)), vocabulary or current_vocabulary())
    raise unknown_ticket(ticket_id)


def assignment_record(pk: int, vocabulary: Vocabulary | None = None) -> AssignmentRecord:
    for row in run_sql(_lookup(Assignment, "id", ASSIGNMENT_COLUMNS), pk):
        columns = dict(zip(ASSIGNMENT_COLUMNS, row, strict=True))
        return assignment_from_row(columns, vocabulary or current_vocabulary())
    raise unknown_assignment(pk)


@cache
def _lookup(model: type[Model], key: str, columns: tuple[str, ...]) -> str:
    """The ORM takes longer to compile one of these statements than PostgreSQL to run it, so it does so once."""
    query = model._default_manager.filter(**{key: 1}).values_list(*columns).query
    return query.sql_with_params()[0].replace("%s", "$1")


def record_of_run(run: Run) -> AssignmentRecord | None:
    """What a run assigned, with no further query: a claim succeeds only if the ticket is as it was fetched."""
    if run.claim is None:
        return None
    winner, version = run.candidates[0], run.route.version
    status: TicketStatus = "offered" if run.request.offer else "assigned"
    ticket = TicketRecord(
        id=winner.id,
        subject=run.claim.subject,
        status=status,
        agent=run.agent.id,
        attributes=winner.shown,
        data=run.claim.data,
        created_at=winner.created_at,
        waiting_since=winner.waiting_since,
        due_at=winner.due_at,
    )
    return AssignmentRecord(
        id=run.claim.assignment,
        agent=run.agent.id,
        ticket=ticket,
        status=status,
        group=run.group_name,
        score=winner.score,
        workflow=version.name,
        workflow_version=version.number,
        created_at=run.now,
        expires_at=run.claim.expires_at,
    )
