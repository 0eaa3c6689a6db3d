"""What the editing pages ask of the server, as JSON."""

from abc import abstractmethod
from contextlib import suppress
from typing import Any

from django.db import transaction
from django.db.models import Q
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.template.loader import render_to_string
from django.utils import timezone
from pydantic import Field

from agents.models import Agent
from console.actors import actor_of
from console.admin.workflows.base import EDIT, READ, WorkflowView
from console.admin.workflows.history import shown
from routing.insight.preview import preview
from routing.models import WorkflowVersion
from routing.workflows import versions
from routing.workflows.definition import Version
from routing.workflows.diff import diff, only_changes
from routing.workflows.published import stored_version
from routing.workflows.validation import check_size, read_json, validate
from tickets import limits
from tickets.errors import Conflict, Fault, Invalid, NotFound, RouterError, parse
from tickets.inputs import Identifier, Input, Note
from tickets.models import Ticket
from tickets.vocabulary import current_vocabulary

AGENTS_FOUND = 8
TICKETS_PREVIEWED = 5


class Work(Input):
    """What someone has on their screen, and what it started from."""

    definition: dict[str, Any]
    based_on: int = Field(0, ge=0, lt=2**31)
    revision: int = Field(0, ge=0, lt=2**31)
    note: Note = ""
    agent: Identifier | None = None


def _listed(faults: list[Fault]) -> list[dict[str, str]]:
    return [fault._asdict() for fault in faults]


class Call(WorkflowView):
    @abstractmethod
    def answer(self, work: Work) -> dict[str, Any]: ...

    def post(self, request: HttpRequest, pk: int) -> HttpResponse:
        try:
            return JsonResponse(self.answer(self._read(request)))
        except RouterError as error:
            return JsonResponse({"faults": _listed(error.faults)}, status=409 if isinstance(error, Conflict) else 400)

    @staticmethod
    def _read(request: HttpRequest) -> Work:
        if len(request.body) > limits.BODY_BYTES:
            raise Invalid(f"Too large: the limit is {limits.WORKFLOW_BYTES // 1024} KB.")
        work = parse(Work, read_json(request.body))
        check_size(work.definition)
        return work


class Review(Call):
    def answer(self, work: Work) -> dict[str, Any]:
        faults, warnings = versions.review(work.definition)
        return {"faults": _listed(faults), "warnings": _listed(warnings)}


class Changes(Call):
    """What publishing would change, and what others have published since the work began."""

    def answer(self, work: Work) -> dict[str, Any]:
        newest = self.workflow.versions.first()
        context = {"mine": self.since(newest, work.definition), "newest": newest}
        if newest and newest.number != work.based_on:
            base = self.workflow.versions.filter(number=work.based_on).first()
            context["theirs"] = self.since(base, newest.definition)
        html = render_to_string("console/workflows/changes.html", context)
        return {"html": html, "newest": newest.number if newest else 0}

    @staticmethod
    def since(version: WorkflowVersion | None, definition: Any) -> dict[str, Any]:
        return shown(only_changes(diff(version.definition if version else {}, definition)))


class Publish(Call):
    permission_required = EDIT

    @transaction.atomic
    def answer(self, work: Work) -> dict[str, Any]:
        name, actor = self.workflow.name, actor_of(self.request)
        published = versions.publish(name, work.definition, actor=actor, note=work.note, based_on=work.based_on)
        if work.revision:
            with suppress(Conflict, NotFound):  # A draft that someone has saved since is theirs, and stays.
                versions.discard_draft(name, revision=work.revision)
        return {"version": published.version.number}


class SaveDraft(Call):
    permission_required = EDIT

    def answer(self, work: Work) -> dict[str, Any]:
        if (theirs := self.draft) and theirs.revision != work.revision:
            return {"taken": {"author": theirs.author.removeprefix("user:"), "revision": theirs.revision}}
        draft = versions.save_draft(
            self.workflow.name,
            work.definition,
            actor=actor_of(self.request),
            note=work.note,
            revision=work.revision if theirs else 0,
            based_on=work.based_on,
        )
        return {"revision": draft.revision}


class Preview(Call):
    also_needs = ("agents.view_agent", "tickets.view_ticket")
    permission_required = (READ, *also_needs)

    def answer(self, work: Work) -> dict[str, Any]:
        if work.agent is None:
            raise Invalid("Choose an agent.", "agent")
        workflow, now = self.workflow, timezone.now()
        # A workflow can call remote tasks, so whoever may not edit one may run only what an editor has saved.
        saved = (self.draft, workflow.versions.first())
        if not self.may_edit and work.definition not in [each.definition for each in saved if each]:
            raise Invalid("This workflow has changed since you opened it. Reload the page.")

        def under(version: Version | None) -> dict[str, Any]:
            try:
                found = preview(work.agent or "", version, TICKETS_PREVIEWED, now).model_dump(mode="json")
            except RouterError as error:
                return {"refusal": error.faults[0].message}
            ids = [ticket["id"] for ticket in found["tickets"]]
            subjects = dict(Ticket.objects.filter(external_id__in=ids).values_list("external_id", "subject"))
            return found | {
                "tickets": [ticket | {"subject": subjects.get(ticket["id"])} for ticket in found["tickets"]]
            }

        try:
            draft = under(Version(workflow.name, validate(work.definition, current_vocabulary())))
        except Invalid:
            draft = {"refusal": "Fix the faults to see what this would do."}
        live = under(None)
        follows = live.get("workflow")
        if workflow.published and follows != workflow.name:
            live = under(stored_version(workflow.published.pk))
        return {"draft": draft, "live": live, "follows": follows}


class FindAgents(WorkflowView):
    permission_required = Preview.permission_required

    def get(self, request: HttpRequest) -> HttpResponse:
        text = request.GET.get("q", "").replace("\x00", "").strip()[: limits.NAME_LENGTH]
        found = Agent.objects.filter(Q(name__icontains=text) | Q(external_id__icontains=text), active=True)
        # An exact id comes first, since it may be part of a hundred longer ones.
        rows = found.alias(other=~Q(external_id=text)).order_by("other", "name", "external_id")[:AGENTS_FOUND]
        return JsonResponse({"agents": [{"id": agent.external_id, "name": agent.name} for agent in rows]})
