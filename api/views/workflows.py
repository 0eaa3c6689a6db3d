from datetime import datetime
from typing import Annotated, Any

from django.http import HttpRequest, HttpResponse
from pydantic import BaseModel, ConfigDict, Field, RootModel

from api.endpoint import ADMIN, Endpoint, PageQuery, Query, operation, page_of
from api.errors import FieldError, field_errors, json_response
from routing.insight.preview import Preview, preview
from routing.models import Draft, Workflow, WorkflowVersion
from routing.workflows import versions
from routing.workflows.diff import as_text, diff
from routing.workflows.schema import workflow_schema
from tickets.errors import NotFound
from tickets.inputs import Identifier, Input, Note

Number = Annotated[int, Field(ge=0, lt=2**31)]
Reference = Annotated[str, Field(pattern=r"^(draft|[0-9]{1,9})$", description="A version's number, or `draft`.")]
_READ_ONLY = ("name", "author", "saved_at", "warnings", "faults")


class Document(BaseModel):
    """The keys of the workflow itself. `GET /workflow-schema` describes them in full."""

    trigger: str = "agent_requests_ticket"
    settings: dict[str, Any] = {}
    steps: list[dict[str, Any]]


class Envelope(Input):
    """What may be sent beside a workflow's own keys."""

    model_config = ConfigDict(extra="allow")
    note: Note = ""
    version: Number | None = Field(None, description="The version that you edited. 409 if there is a newer one.")
    revision: Number = Field(0, description="For a draft: the revision that you edited. 409 if there is a newer one.")

    @property
    def document(self) -> dict[str, Any]:
        """Without the keys that a `GET` adds, so that its answer can be edited and sent back."""
        return {key: value for key, value in (self.model_extra or {}).items() if key not in _READ_ONLY}


class WorkflowBody(Envelope, Document):
    pass


class VersionSummary(BaseModel):
    name: str
    version: int
    author: str
    saved_at: datetime
    note: str


class WorkflowRecord(Document, VersionSummary):
    warnings: list[FieldError] = []


class DraftRecord(VersionSummary):
    model_config = ConfigDict(extra="allow")
    revision: int
    faults: list[FieldError]
    warnings: list[FieldError]


class WorkflowSummary(BaseModel):
    name: str
    trigger: str
    version: int | None
    has_draft: bool


def _about(name: str, row: WorkflowVersion | Draft) -> dict[str, Any]:
    number = row.number if isinstance(row, WorkflowVersion) else row.based_on
    return {"name": name, "version": number, "author": row.author, "saved_at": row.saved_at, "note": row.note}


def _published(name: str, published: versions.Published) -> HttpResponse:
    row, warnings = published
    body = {**_about(name, row), **row.definition, "warnings": field_errors(warnings)}
    return json_response(body, 201 if row.number == 1 else 200)


class WorkflowList(Endpoint):
    @operation(ADMIN, {200: page_of(WorkflowSummary)}, query=PageQuery)
    def get(self, request: HttpRequest) -> HttpResponse:
        rows = Workflow.objects.values("id", "name", "trigger", "published__number", "draft")
        return self.page_by_id(
            rows,
            self.query(PageQuery),
            lambda row: WorkflowSummary(**row, version=row["published__number"], has_draft=bool(row["draft"])),
        )


class WorkflowDetail(Endpoint):
    @operation(ADMIN, {200: WorkflowRecord})
    def get(self, request: HttpRequest, name: str) -> HttpResponse:
        """The published version."""
        if (row := versions.find_workflow(name).published) is None:
            raise NotFound(f"The workflow {name!r} is not published.")
        return json_response({**_about(name, row), **row.definition})

    @operation(ADMIN, {200: WorkflowRecord, 201: WorkflowRecord}, body=WorkflowBody, refusals=[409])
    def put(self, request: HttpRequest, name: str) -> HttpResponse:
        """Validate and publish a new version, which governs the very next request."""
        sent = self.body(Envelope)
        actor = self.caller.actor
        return _published(
            name, versions.publish(name, sent.document, actor=actor, note=sent.note, based_on=sent.version)
        )

    @operation(ADMIN, {204: None}, refusals=[409])
    def delete(self, request: HttpRequest, name: str) -> HttpResponse:
        """Switch a workflow off. Its versions stay, and a rollback switches it on again."""
        versions.unpublish(name, actor=self.caller.actor)
        return HttpResponse(status=204)


class Rollback(Input):
    version: Number
    note: Note = ""


class WorkflowRollback(Endpoint):
    @operation(ADMIN, {200: WorkflowRecord}, body=Rollback)
    def post(self, request: HttpRequest, name: str) -> HttpResponse:
        """Publish an earlier version again, under a new number."""
        sent = self.body(Rollback)
        return _published(name, versions.rollback(name, sent.version, actor=self.caller.actor, note=sent.note))


class VersionList(Endpoint):
    @operation(ADMIN, {200: page_of(VersionSummary)}, query=PageQuery)
    def get(self, request: HttpRequest, name: str) -> HttpResponse:
        rows = versions.find_workflow(name).versions.defer("source")
        return self.page_by_id(rows, self.query(PageQuery), lambda row: _about(name, row))


class VersionDetail(Endpoint):
    @operation(ADMIN, {200: WorkflowRecord})
    def get(self, request: HttpRequest, name: str, number: int) -> HttpResponse:
        row = versions.find_version(name, number)
        return json_response({**_about(name, row), **row.definition})


class DraftDetail(Endpoint):
    @operation(ADMIN, {200: DraftRecord})
    def get(self, request: HttpRequest, name: str) -> HttpResponse:
        draft = versions.find_draft(name)
        faults, warnings = versions.review(draft.definition)
        found = {"revision": draft.revision, "faults": field_errors(faults), "warnings": field_errors(warnings)}
        return json_response({**draft.definition, **_about(name, draft), **found})

    @operation(ADMIN, {200: DraftRecord}, body=WorkflowBody, refusals=[409])
    def put(self, request: HttpRequest, name: str) -> HttpResponse:
        """Save work without publishing it. A draft may have faults; the answer lists them."""
        sent = self.body(Envelope)
        versions.save_draft(
            name,
            sent.document,
            actor=self.caller.actor,
            note=sent.note,
            revision=sent.revision,
            based_on=sent.version,
        )
        return self.get(request, name)

    @operation(ADMIN, {204: None})
    def delete(self, request: HttpRequest, name: str) -> HttpResponse:
        versions.discard_draft(name)
        return HttpResponse(status=204)


class PublishDraft(Input):
    note: Note = ""
    revision: Number | None = None


class DraftPublish(Endpoint):
    @operation(ADMIN, {200: WorkflowRecord, 201: WorkflowRecord}, body=PublishDraft, refusals=[409])
    def post(self, request: HttpRequest, name: str) -> HttpResponse:
        """409 if someone has published since the draft was begun."""
        return _published(
            name, versions.publish_draft(name, actor=self.caller.actor, **self.body(PublishDraft).given())
        )


class DiffQuery(Query):
    old: Reference = Field(alias="from")
    new: Reference = Field(alias="to")


class Diff(BaseModel):
    diff: str


class WorkflowDiff(Endpoint):
    @operation(ADMIN, {200: Diff}, query=DiffQuery)
    def get(self, request: HttpRequest, name: str) -> HttpResponse:
        """An outline of the workflow, with `-` before each line that went and `+` before each that came."""
        query = self.query(DiffQuery)
        old, new = (versions.find_definition(name, reference) for reference in (query.old, query.new))
        return json_response(Diff(diff=as_text(diff(old, new))))


class PreviewQuery(Query):
    limit: Annotated[int, Field(ge=1, le=100)] = 10
    workflow: Identifier | None = Field(None, description="By default, the one that governs the agent.")
    version: Reference | None = Field(None, description="A version's number, or `draft`. By default, the newest.")


class AgentPreview(Endpoint):
    @operation(ADMIN, {200: Preview}, query=PreviewQuery)
    def get(self, request: HttpRequest, agent_id: str) -> HttpResponse:
        """The tickets that the agent would get, in order, with each scorer's effect. Changes nothing."""
        query, version = self.query(PreviewQuery), None
        if query.workflow or query.version:
            version = versions.load_version(query.workflow or versions.name_for_agent(agent_id), query.version)
        return json_response(preview(agent_id, version, query.limit))


class JsonSchema(RootModel[dict[str, Any]]):
    pass


class WorkflowSchema(Endpoint):
    @operation(ADMIN, {200: JsonSchema})
    def get(self, request: HttpRequest) -> HttpResponse:
        """The JSON Schema of a workflow, with the steps, scorers and rankers installed here."""
        return json_response(workflow_schema())
