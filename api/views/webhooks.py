from datetime import datetime
from typing import Literal

from django.http import HttpRequest, HttpResponse
from django.utils import timezone
from pydantic import BaseModel

from api.endpoint import ADMIN, Endpoint, PageQuery, operation, page_of
from api.errors import json_response
from routing.webhooks import models, outbox
from routing.webhooks.endpoints import EndpointInput, delete_endpoint, find_endpoint, rotate_secret, save_endpoint
from routing.webhooks.transport import Attempt
from tickets.errors import NotFound
from tickets.inputs import Identifier

DeliveryStatus = Literal["pending", "delivered", "failed"]


class WebhookRecord(BaseModel, from_attributes=True):
    name: str
    url: str
    event_types: list[str]
    active: bool
    secret: str
    created_at: datetime


class DeliveryRecord(BaseModel):
    id: int
    event: int
    event_type: str
    status: DeliveryStatus
    created_at: datetime
    due_at: datetime | None
    finished_at: datetime | None
    attempts: int
    log: list[Attempt]


class DeliveryQuery(PageQuery):
    status: DeliveryStatus | None = None
    ticket: Identifier | None = None


class WebhookList(Endpoint):
    @operation(ADMIN, {200: page_of(WebhookRecord)}, query=PageQuery)
    def get(self, request: HttpRequest) -> HttpResponse:
        return self.page_by_id(models.Endpoint.objects.all(), self.query(PageQuery), WebhookRecord.model_validate)


class WebhookDetail(Endpoint):
    @operation(ADMIN, {200: WebhookRecord})
    def get(self, request: HttpRequest, name: str) -> HttpResponse:
        return json_response(WebhookRecord.model_validate(find_endpoint(name)))

    @operation(ADMIN, {200: WebhookRecord, 201: WebhookRecord}, body=EndpointInput, refusals=[409])
    def put(self, request: HttpRequest, name: str) -> HttpResponse:
        """Create or change a webhook. A new one is sent the events from now on."""
        endpoint, created = save_endpoint(name, self.body(EndpointInput), self.caller.actor)
        return json_response(WebhookRecord.model_validate(endpoint), 201 if created else 200)

    @operation(ADMIN, {204: None})
    def delete(self, request: HttpRequest, name: str) -> HttpResponse:
        """Its deliveries go with it, sent or not."""
        delete_endpoint(find_endpoint(name), self.caller.actor)
        return HttpResponse(status=204)


class WebhookSecret(Endpoint):
    @operation(ADMIN, {200: WebhookRecord})
    def post(self, request: HttpRequest, name: str) -> HttpResponse:
        """Make a new secret. The old one signs beside it for 24 hours."""
        rotate_secret(endpoint := find_endpoint(name), self.caller.actor)
        return json_response(WebhookRecord.model_validate(endpoint))


class DeliveryList(Endpoint):
    @operation(ADMIN, {200: page_of(DeliveryRecord)}, query=DeliveryQuery)
    def get(self, request: HttpRequest, name: str) -> HttpResponse:
        """The delivery log, oldest first."""
        query = self.query(DeliveryQuery)
        lookups = {"status": query.status, "lane": query.ticket and outbox.lane_of(query.ticket)}
        rows = find_endpoint(name).deliveries.filter(**{lookup: value for lookup, value in lookups.items() if value})
        return self.page_by_id(rows.values(*DeliveryRecord.model_fields), query, DeliveryRecord.model_validate)


class Redelivery(Endpoint):
    @operation(ADMIN, {202: None})
    def post(self, request: HttpRequest, name: str, delivery_id: int) -> HttpResponse:
        """Send a finished delivery again, as a new one, or retry a pending one now."""
        if not outbox.redeliver(find_endpoint(name).deliveries.filter(pk=delivery_id), timezone.now()):
            raise NotFound(f"The webhook {name!r} has no delivery {delivery_id}.")
        return HttpResponse(status=202)
