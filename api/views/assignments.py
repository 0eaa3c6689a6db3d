"""Assignments, and what an agent does with them."""

from typing import Annotated, Any, Literal

from django.http import HttpRequest, HttpResponse
from pydantic import BaseModel, Field

from api.endpoint import EVERYONE, Endpoint, PageQuery, operation, page_of
from api.errors import json_response
from routing import assignments
from routing.models import Assignment, Outcome
from routing.records import (
    ASSIGNMENT_COLUMNS,
    AssignmentRecord,
    assignment_from_row,
    assignment_record,
    unknown_assignment,
)
from tickets.inputs import Identifier, Input, Note
from tickets.models import LIVE


class AssignmentQuery(PageQuery):
    agent: Identifier | None = None
    ticket: Identifier | None = None
    status: Annotated[
        Literal[("live", *Outcome.values)] | None,  # type: ignore[valid-type]
        Field(description="`live` means offered or assigned."),
    ] = None


class Explanation(BaseModel):
    assignment: int
    ticket: str
    agent: str
    manual: bool
    workflow: str | None
    workflow_version: int | None
    group: str | None
    score: float | None
    groups_passed: list[str] = []
    """The higher groups, in which nothing was open to the agent."""
    scorers: list[dict[str, Any]] = []
    runners_up: list[dict[str, Any]] = []
    assigned_by: str | None = None
    eligible: bool = True
    over_capacity: bool = False


class AssignmentEndpoint(Endpoint):
    def visible(self) -> Any:
        own = self.caller.own_agent
        return Assignment.objects.filter(agent=own) if own else Assignment.objects.all()

    def stored_explanation(self, pk: int) -> dict[str, Any]:
        for explanation in self.visible().filter(pk=pk).values_list("explanation", flat=True):
            return dict(explanation)
        raise unknown_assignment(pk)


class AssignmentList(AssignmentEndpoint):
    @operation(EVERYONE, {200: page_of(AssignmentRecord)}, query=AssignmentQuery)
    def get(self, request: HttpRequest) -> HttpResponse:
        """Assignments, oldest first. An agent's token sees only its own."""
        query, vocabulary = self.query(AssignmentQuery), self.caller.vocabulary
        lookups = {"agent__external_id": query.agent, "ticket__external_id": query.ticket}
        rows = self.visible().filter(**{lookup: value for lookup, value in lookups.items() if value})
        if query.status:
            rows = rows.filter(status__in=LIVE if query.status == "live" else [query.status])
        if query.status in ("live", *LIVE):
            rows = rows.filter(ended_at=None)  # Says the same, in the words of the small index.
        return self.page_by_id(
            rows.values(*ASSIGNMENT_COLUMNS), query, lambda r: self.shown(assignment_from_row(r, vocabulary))
        )


class AssignmentDetail(AssignmentEndpoint):
    @operation(EVERYONE, {200: AssignmentRecord})
    def get(self, request: HttpRequest, assignment_id: int) -> HttpResponse:
        self.stored_explanation(assignment_id)
        return json_response(self.shown(assignment_record(assignment_id, self.caller.vocabulary)))


class AssignmentExplanation(AssignmentEndpoint):
    @operation(EVERYONE, {200: Explanation})
    def get(self, request: HttpRequest, assignment_id: int) -> HttpResponse:
        """Why this ticket won."""
        stored = self.stored_explanation(assignment_id)
        record = assignment_record(assignment_id, self.caller.vocabulary)
        shared = record.model_dump(include={"agent", "manual", "workflow", "workflow_version", "group", "score"})
        return json_response(Explanation(assignment=record.id, ticket=record.ticket.id, **shared, **stored))


class Reason(Input):
    reason: Note = ""


class AssignmentAction(Endpoint):
    outcome = Outcome.ASSIGNED

    @operation(EVERYONE, {200: AssignmentRecord}, body=Reason, refusals=[409])
    def post(self, request: HttpRequest, assignment_id: int) -> HttpResponse:
        """A repeat changes nothing and answers 200. 409 if the assignment has ended in some other way."""
        caller, reason = self.caller, self.body(Reason).reason
        if self.outcome == Outcome.ASSIGNED:
            assignments.accept(assignment_id, caller.actor, owner=caller.own_agent)
        else:
            assignments.conclude(assignment_id, self.outcome, caller.actor, reason=reason, owner=caller.own_agent)
        return json_response(self.shown(assignment_record(assignment_id, caller.vocabulary)))
