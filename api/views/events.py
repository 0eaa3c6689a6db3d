from django.http import HttpRequest, HttpResponse
from pydantic import create_model
from rest_framework.utils.urls import replace_query_param

from api.endpoint import ADMIN, SERVICES, Endpoint, PageQuery, operation, page_of
from api.errors import json_response
from routing.events.feed import EventRecord, as_records, events_after, number_events, work_only
from routing.tickets.change import ticket_pk
from tickets.inputs import Identifier, Slug

Feed = create_model("Feed", __base__=page_of(EventRecord), cursor=int)


class EventQuery(PageQuery):
    ticket: Identifier | None = None
    agent: Identifier | None = None
    type: Slug | None = None


class EventFeed(Endpoint):
    @operation(SERVICES, {200: Feed}, query=EventQuery)
    def get(self, request: HttpRequest, ticket_id: str | None = None) -> HttpResponse:
        """Events in order, none skipped. Keep `cursor`, and send it as `after` to go on from there."""
        query = self.query(EventQuery)
        number_events()
        lookups = {
            "ticket": ticket_id and ticket_pk(ticket_id),
            "ticket__external_id": query.ticket,
            "agent__external_id": query.agent,
            "type": query.type,
        }
        events = events_after(query.after).filter(**{lookup: value for lookup, value in lookups.items() if value})
        found = as_records(events if self.caller.role in ADMIN else work_only(events), query.limit + 1)
        page = found[: query.limit]
        cursor = page[-1].id if page else query.after
        url = replace_query_param(request.build_absolute_uri(), "after", cursor) if len(found) > len(page) else None
        return json_response({"results": page, "next": url, "cursor": cursor})
