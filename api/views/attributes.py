from django.db.models import Q
from django.http import HttpRequest, HttpResponse
from pydantic import BaseModel

from api.endpoint import ADMIN, SERVICES, Endpoint, PageQuery, operation, page_of
from api.errors import json_response
from routing.attributes import AttributeInput, delete_attribute, find_attribute, save_attribute
from tickets.models import Attribute


class AttributeRecord(BaseModel):
    name: str
    multiple: bool
    matched: bool
    aliases: dict[str, str]
    response_seconds: dict[str, int]


def _record(attribute: Attribute) -> AttributeRecord:
    values = attribute.values.filter(~Q(alias_of=None) | ~Q(response_seconds=None)).select_related("alias_of")
    return AttributeRecord(
        name=attribute.name,
        multiple=attribute.multiple,
        matched=attribute.matched,
        aliases={value.label: value.alias_of.label for value in values if value.alias_of},
        response_seconds={v.label: v.response_seconds for v in values if v.response_seconds is not None},
    )


class AttributeList(Endpoint):
    @operation(SERVICES, {200: page_of(AttributeRecord)}, query=PageQuery)
    def get(self, request: HttpRequest) -> HttpResponse:
        return self.page_by_id(Attribute.objects.all(), self.query(PageQuery), _record)


class AttributeDetail(Endpoint):
    @operation(SERVICES, {200: AttributeRecord})
    def get(self, request: HttpRequest, name: str) -> HttpResponse:
        return json_response(_record(find_attribute(name)))

    @operation(ADMIN, {200: AttributeRecord, 201: AttributeRecord}, body=AttributeInput, refusals=[409])
    def put(self, request: HttpRequest, name: str) -> HttpResponse:
        created = save_attribute(name, self.body(AttributeInput), self.caller.actor)
        return json_response(_record(find_attribute(name)), 201 if created else 200)

    @operation(ADMIN, {204: None}, refusals=[409])
    def delete(self, request: HttpRequest, name: str) -> HttpResponse:
        """409 while a workflow or an open ticket uses it."""
        delete_attribute(name, self.caller.actor)
        return HttpResponse(status=204)
