from datetime import datetime
from functools import partial
from typing import Annotated, Any

from django.http import HttpRequest, HttpResponse
from pydantic import BaseModel, Field, RootModel

from api.endpoint import SERVICES, Endpoint, PageQuery, operation, page_of
from api.errors import json_response
from api.views.assignments import Reason
from routing.insight.unroutable import Unroutable, unroutable
from routing.insight.waiting import Waiting, explain_ticket
from routing.models import TicketRun
from routing.records import TICKET_COLUMNS, TicketRecord, ticket_from_row, ticket_record
from routing.tickets import intake, lifecycle
from routing.tickets.bulk import BulkAction
from routing.tickets.change import ticket_pk
from routing.tickets.erasure import erase
from routing.tickets.inputs import MirroredTicket, NewTicket, TicketEdit, TicketId
from routing.tickets.mirror import create_in_any_state, mirror_ticket
from routing.tickets.search import TicketFilter
from tickets import limits
from tickets.categories import catalog_at
from tickets.errors import Invalid, parse
from tickets.inputs import AttributeValues, Identifier, Moment


class TicketEndpoint(Endpoint):
    def show(self, ticket_id: str, *, created: bool = False) -> HttpResponse:
        return json_response(ticket_record(ticket_id, self.caller.vocabulary), 201 if created else 200)


class TicketQuery(PageQuery):
    """For the schema. Any attribute's name is a filter too."""

    status: str = Field("", description="Repeat it for any of several. So too `language=hi`, for any attribute.")
    agent: str = ""
    subject: str = Field("", description="Text that the subject contains.")
    created_after: datetime | None = None
    created_before: datetime | None = None
    due_after: datetime | None = None
    due_before: datetime | None = None


class TicketList(TicketEndpoint):
    @operation(SERVICES, {200: page_of(TicketRecord)}, query=TicketQuery)
    def get(self, request: HttpRequest) -> HttpResponse:
        """Tickets in the order received."""
        given = dict(request.GET.lists())
        page = parse(PageQuery, {name: given.pop(name)[-1] for name in PageQuery.model_fields if name in given})
        own = {name: given.pop(name) for name in TicketQuery.model_fields if name in given}
        plain = {name: values if name == "status" else values[-1] for name, values in own.items()}
        attributes = {name.removeprefix("attributes."): list(filter(None, values)) for name, values in given.items()}
        catalog = catalog_at(self.caller.revisions)
        wanted = parse(TicketFilter, {**plain, "attributes": attributes})
        rows, cursor = wanted.page(wanted.select(catalog).values(*TICKET_COLUMNS), page.limit, page.after)
        return self.page([ticket_from_row(row, catalog.vocabulary) for row in rows], cursor)

    @operation(SERVICES, {200: TicketRecord, 201: TicketRecord}, body=NewTicket, refusals=[409])
    def post(self, request: HttpRequest) -> HttpResponse:
        """Create a ticket. 200 and no change for a repeat; 409 for the same id with other content."""
        sent = self.body(NewTicket)
        return self.show(sent.id, created=intake.create_ticket(sent, self.caller.actor, None, self.caller.revisions))


class NewTickets(RootModel[Annotated[list[MirroredTicket], Field(max_length=limits.BULK_TICKETS)]]):
    pass


class BulkResult(BaseModel):
    created: int
    repeated: int


class TicketBulk(Endpoint):
    body_limit = limits.BULK_BODY_BYTES

    @operation(SERVICES, {200: BulkResult, 201: BulkResult}, body=NewTickets, refusals=[409])
    def post(self, request: HttpRequest) -> HttpResponse:
        """Create up to 5,000 tickets: all, or none."""
        sent = self.body(NewTickets).root
        created = create_in_any_state(sent, self.caller.actor)
        return json_response(BulkResult(created=created, repeated=len(sent) - created), 201 if created else 200)


class BulkRequest(BulkAction):
    filter: TicketFilter
    confirm: bool = Field(False, description="Without this, nothing changes and the answer is only the count.")


class BulkCount(BaseModel):
    count: int
    applied: bool


class TicketBulkAction(Endpoint):
    @operation(SERVICES, {200: BulkCount}, body=BulkRequest)
    def post(self, request: HttpRequest) -> HttpResponse:
        """Count the tickets that an action would change or, with `confirm`, change them."""
        sent = self.body(BulkRequest)
        tickets = sent.filter.select(catalog_at(self.caller.revisions))
        count = sent.apply(tickets, self.caller.actor) if sent.confirm else sent.targets(tickets).count()
        return json_response(BulkCount(count=count, applied=sent.confirm))


class MirrorBody(MirroredTicket):
    id: TicketId = Field("", description="May be left out, since the URL has it.")


class TicketDetail(TicketEndpoint):
    @operation(SERVICES, {200: TicketRecord})
    def get(self, request: HttpRequest, ticket_id: str) -> HttpResponse:
        return self.show(ticket_id)

    @operation(SERVICES, {200: TicketRecord, 201: TicketRecord}, body=MirrorBody, refusals=[409])
    def put(self, request: HttpRequest, ticket_id: str) -> HttpResponse:
        """Mirror a helpdesk's ticket, from any state. An update older than the last is ignored."""
        raw = self.json()
        sent = parse(MirrorBody, {"id": ticket_id, **raw} if isinstance(raw, dict) else raw)
        if sent.id != ticket_id:
            raise Invalid("The id differs from the one in the URL.", "id")
        return self.show(ticket_id, created=mirror_ticket(sent, self.caller.actor))

    @operation(SERVICES, {200: TicketRecord}, body=TicketEdit)
    def patch(self, request: HttpRequest, ticket_id: str) -> HttpResponse:
        """Edit a ticket. Its age and its holder stay."""
        lifecycle.apply(ticket_id, partial(lifecycle.edit, edits=self.body(TicketEdit)), self.caller.actor)
        return self.show(ticket_id)


class AssignBody(Reason):
    agent: Identifier


class TicketAssign(TicketEndpoint):
    @operation(SERVICES, {200: TicketRecord}, body=AssignBody, refusals=[409])
    def post(self, request: HttpRequest, ticket_id: str) -> HttpResponse:
        """Assign or transfer by hand, whatever the agent's skills and capacity."""
        sent = self.body(AssignBody)
        lifecycle.assign_to(ticket_id, sent.agent, self.caller.actor, reason=sent.reason)
        return self.show(ticket_id)


class PauseBody(Reason):
    until: Moment | None = None


class TicketPause(TicketEndpoint):
    @operation(SERVICES, {200: TicketRecord}, body=PauseBody, refusals=[409])
    def post(self, request: HttpRequest, ticket_id: str) -> HttpResponse:
        """Free the holder's capacity, and stop the ticket's age and deadline."""
        lifecycle.apply(ticket_id, partial(lifecycle.pause, **self.body(PauseBody).given()), self.caller.actor)
        return self.show(ticket_id)


class RequeueBody(Reason):
    attributes: AttributeValues = {}


class TicketRequeue(TicketEndpoint):
    @operation(SERVICES, {200: TicketRecord}, body=RequeueBody, refusals=[409])
    def post(self, request: HttpRequest, ticket_id: str) -> HttpResponse:
        """Put the ticket back in the queue with its age, and optionally with changed attributes."""
        sent = self.body(RequeueBody)
        requeue = partial(lifecycle.requeue, reason=sent.reason, edits=TicketEdit(attributes=sent.attributes))
        lifecycle.apply(ticket_id, requeue, self.caller.actor)
        return self.show(ticket_id)


class TicketTransition(TicketEndpoint):
    transition: Any = None

    @operation(SERVICES, {200: TicketRecord}, body=Reason, refusals=[409])
    def post(self, request: HttpRequest, ticket_id: str) -> HttpResponse:
        """409, naming the ticket's state, if that state does not allow it."""
        lifecycle.apply(ticket_id, partial(self.transition, reason=self.body(Reason).reason), self.caller.actor)
        return self.show(ticket_id)


class TicketErase(TicketEndpoint):
    @operation(SERVICES, {200: TicketRecord})
    def post(self, request: HttpRequest, ticket_id: str) -> HttpResponse:
        """Erase the ticket's subject, data and reasons for good. Its id, attributes, times and assignments stay."""
        erase(ticket_pk(ticket_id), self.caller.actor)
        return self.show(ticket_id)


class TicketExplanation(Endpoint):
    @operation(SERVICES, {200: Waiting})
    def get(self, request: HttpRequest, ticket_id: str) -> HttpResponse:
        """Why the ticket still waits, who could take it, and how many are ahead of it."""
        return json_response(explain_ticket(ticket_id))


class TicketRunRecord(BaseModel):
    workflow: str
    workflow_version: int
    started_at: datetime
    finished: bool
    wake_at: datetime | None
    history: list[dict[str, Any]]


def _run_record(run: TicketRun) -> TicketRunRecord:
    return TicketRunRecord(
        workflow=run.version.workflow.name,
        workflow_version=run.version.number,
        started_at=run.started_at,
        finished=run.wake_at is None,
        wake_at=run.wake_at,
        history=run.history,
    )


class TicketRuns(Endpoint):
    @operation(SERVICES, {200: page_of(TicketRunRecord)}, query=PageQuery)
    def get(self, request: HttpRequest, ticket_id: str) -> HttpResponse:
        """Each ticket workflow that has run on the ticket, step by step."""
        runs = TicketRun.objects.filter(ticket=ticket_pk(ticket_id)).select_related("version__workflow")
        return self.page_by_id(runs, self.query(PageQuery), _run_record)


class UnroutableList(Endpoint):
    @operation(SERVICES, {200: page_of(Unroutable)}, query=PageQuery)
    def get(self, request: HttpRequest) -> HttpResponse:
        """The categories of waiting tickets that nobody can take right now."""
        page = self.query(PageQuery)
        rows, more = unroutable(start=page.after, limit=page.limit)
        return self.page(rows, page.after + page.limit if more else None)
