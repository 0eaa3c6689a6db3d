"""Asking for a ticket."""

from typing import Literal
from uuid import UUID

from django.http import HttpRequest, HttpResponse
from django.urls import reverse
from pydantic import BaseModel

from api.auth import Caller, identify
from api.endpoint import EVERYONE, Endpoint, operation
from api.errors import json_response
from api.returning import CheckingBacklog, recall, remember
from routing import run
from routing.backlog.postgres import POSTGRES
from routing.execution import queued
from routing.execution.pull import ignores_load, is_queued, next_ticket
from routing.models import QueuedRun
from routing.records import AssignmentRecord, assignment_record
from tickets.errors import Invalid, NotFound

KEY_LENGTH = 255


class RunRecord(BaseModel):
    id: UUID
    url: str
    status: Literal["pending", "assigned", "empty", "failed"]
    assignment: AssignmentRecord | None
    error: str | None


def run_record(row: QueuedRun, view: Endpoint) -> RunRecord:
    return RunRecord(
        id=row.pk,
        url=view.request.build_absolute_uri(reverse("api:run", args=[row.pk])),
        status=row.status,
        assignment=view.shown(assignment_record(row.assignment_id)) if row.assignment_id else None,
        error=row.error or None,
    )


class Next(Endpoint):
    backlog = POSTGRES

    def identify(self, digest: str) -> Caller:
        self.asker = (digest, self.kwargs["agent_id"])
        if self.request.method == "POST" and not self.prefers_async() and (caller := recall(self.asker)):
            self.backlog = CheckingBacklog(self.asker, caller)
            return caller
        return identify(*self.asker)

    def prefers_async(self) -> bool:
        return "respond-async" in self.request.META.get("HTTP_PREFER", "").lower()

    @operation(
        EVERYONE,
        {200: AssignmentRecord, 202: RunRecord, 204: None},
        refusals=[409],
        headers={
            "Idempotency-Key": "Send the same key again to get the same assignment, not a second one.",
            "Prefer": "`respond-async` runs the workflow through the broker, and answers 202.",
        },
    )
    def post(self, request: HttpRequest, agent_id: str) -> HttpResponse:
        """Assign the best ticket that is open to the agent. 204 if there is none; 409 if they are full or away."""
        caller, key = self.caller, request.META.get("HTTP_IDEMPOTENCY_KEY") or None
        if key and (len(key) > KEY_LENGTH or not key.isprintable()):
            raise Invalid(f"A key is at most {KEY_LENGTH} printable characters.", "Idempotency-Key")
        known, asking = (caller.revisions, caller.state_of(agent_id)), run.Request(caller.actor, key)
        if self.prefers_async() or is_queued(*known):
            record = run_record(queued.start(*known, asking), self)
            return json_response(record, 202, {"Location": record.url})
        try:
            assignment = next_ticket(agent_id, asking, known=known, backlog=self.backlog)
        except run.Outdated:
            self.caller, self.backlog = identify(*self.asker), POSTGRES
            return self.permitted_handler()(request, agent_id)
        if self.backlog is not POSTGRES or ignores_load(*known):
            remember(self.asker, caller)
        return json_response(self.shown(assignment)) if assignment else HttpResponse(status=204)


class RunDetail(Endpoint):
    @operation(EVERYONE, {200: RunRecord})
    def get(self, request: HttpRequest, run_id: UUID) -> HttpResponse:
        """Poll a queued `next` until its status is no longer `pending`."""
        row = QueuedRun.objects.filter(pk=run_id).first()
        if row is None or self.caller.own_agent not in (None, row.agent_id):
            raise NotFound(f"There is no run {run_id}.")
        return json_response(run_record(row, self))
