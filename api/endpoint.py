"""What every API view shares: a stated rule of access, JSON in and out, and cursor pages."""

from collections.abc import Callable, Mapping, Sequence
from functools import cache
from typing import Annotated, Any, TypeVar

from django.db import OperationalError
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from drf_spectacular.utils import OpenApiParameter, extend_schema
from psycopg.errors import DeadlockDetected
from pydantic import BaseModel, ConfigDict, Field, create_model
from pydantic_core import from_json
from rest_framework.exceptions import MethodNotAllowed, PermissionDenied
from rest_framework.utils.urls import replace_query_param
from rest_framework.views import APIView

from api.auth import Caller, digest_in, identify
from api.errors import Error, TooLarge, handle_exception, json_response
from api.models import Role
from api.throttle import throttle
from routing.records import AssignmentRecord
from tickets import limits
from tickets.errors import Invalid, Model, parse
from tickets.inputs import Input

ADMIN = frozenset({Role.ADMIN.value})
SERVICES = ADMIN | {Role.INTEGRATION.value}
EVERYONE = SERVICES | {Role.AGENT.value}

Handler = TypeVar("Handler", bound=Callable[..., Any])


class Query(Input):
    """Query parameters, which arrive as text."""

    model_config = ConfigDict(strict=False)


class PageQuery(Query):
    limit: Annotated[int, Field(ge=1, le=limits.PAGE)] = 100
    after: Annotated[int, Field(ge=0, lt=2**63, description="The cursor, as in the last page's `next`.")] = 0


@cache
def page_of(item: type[BaseModel]) -> type[BaseModel]:
    return create_model(f"{item.__name__}Page", results=list[item], next=str | None)  # type: ignore[valid-type]


def operation(
    roles: frozenset[str],
    answers: Mapping[int, type[BaseModel] | None],
    *,
    body: type[BaseModel] | None = None,
    query: type[Query] | None = None,
    headers: Mapping[str, str] | None = None,
    refusals: Sequence[int] = (),
) -> Callable[[Handler], Handler]:
    """States who may call a handler, and describes it for the OpenAPI schema. A handler without this is closed."""

    def decorate(handler: Handler) -> Handler:
        handler.roles = roles  # type: ignore[attr-defined]
        errors = dict.fromkeys((400, 401, 403, 404, *refusals, *([413] if body else []), 429, 503), Error)
        schemas = query.model_json_schema()["properties"] if query else {}
        parameters = [
            *(
                OpenApiParameter(name, schema, description=schema.get("description", ""))
                for name, schema in schemas.items()
            ),
            *(OpenApiParameter(name, str, "header", description=text) for name, text in (headers or {}).items()),
        ]
        description = f"{handler.__doc__ or ''}\n\nRoles: {', '.join(sorted(roles))}.".strip()
        responses = {**answers, **errors}
        return extend_schema(
            request=body,
            responses=responses,
            parameters=parameters,
            summary=(handler.__doc__ or "").partition(".")[0],
            description=description,
        )(handler)

    return decorate


class Endpoint(APIView):
    http_method_names = ["get", "post", "put", "patch", "delete", "head"]
    request: HttpRequest  # type: ignore[assignment]
    caller: Caller
    body_limit = limits.BODY_BYTES

    def dispatch(self, request: HttpRequest, **kwargs: Any) -> HttpResponse:
        """With one format, one version and one way to sign in, there is nothing for the framework to negotiate."""
        try:
            self.caller = self.identify(digest_in(request.META.get("HTTP_AUTHORIZATION", "")))
            throttle(self.caller)
            return _despite_a_deadlock(self.permitted_handler(), request, **kwargs)
        except Exception as error:
            if (response := handle_exception(error)) is None:
                raise
            if isinstance(error, MethodNotAllowed):
                response["Allow"] = ", ".join(self.allowed_methods)
            return response

    def identify(self, digest: str) -> Caller:
        return identify(digest, self.kwargs.get("agent_id"))

    def permitted_handler(self) -> Callable[..., HttpResponse]:
        caller, method = self.caller, str(self.request.method).lower()
        if method not in self.http_method_names or not hasattr(self, method):
            raise MethodNotAllowed(method.upper())
        handler: Callable[..., HttpResponse] = getattr(self, method)
        if caller.role not in getattr(handler, "roles", ()):
            raise PermissionDenied(f"The role {caller.role!r} may not do this.")
        if "agent_id" in self.kwargs:
            caller.require_reach_of_agent_in_url()
        return handler

    def shown(self, assignment: AssignmentRecord) -> AssignmentRecord:
        return assignment.seen_by_its_agent() if self.caller.own_agent else assignment

    def json(self) -> Any:
        """The body. An empty one counts as `{}`."""
        request = self.request
        length = request.META.get("CONTENT_LENGTH") or ""
        if not length and request.META.get("wsgi.input_terminated") and not hasattr(request, "_body"):
            request._body = request.META["wsgi.input"].read(self.body_limit + 1)  # Django ignores a chunked body.
        if (int(length) if length.isdecimal() else len(request.body)) > self.body_limit:
            raise TooLarge(f"The body is too large: the limit is {self.body_limit // 2**20} MB.")
        try:
            return from_json(request.body or b"{}", allow_inf_nan=False)
        except ValueError as error:
            raise Invalid(f"The body is not valid JSON: {error}.") from None

    def body(self, model: type[Model]) -> Model:
        return parse(model, self.json())

    def query(self, model: type[Model]) -> Model:
        return parse(model, self.request.GET.dict())

    def page(self, results: Sequence[object], cursor: int | None) -> HttpResponse:
        url = None if cursor is None else replace_query_param(self.request.build_absolute_uri(), "after", cursor)
        return json_response({"results": results, "next": url})

    def page_by_id(self, rows: QuerySet[Any, Any], page: PageQuery, present: Callable[[Any], object]) -> HttpResponse:
        """Oldest first. The cursor is a primary key, so a page costs the same however deep it lies."""
        found = list(rows.filter(pk__gt=page.after).order_by("pk")[: page.limit + 1])
        cursor = None
        if len(found) > page.limit:
            last = found[page.limit - 1]
            cursor = last["id"] if isinstance(last, dict) else last.pk
        return self.page([present(row) for row in found[: page.limit]], cursor)


def _despite_a_deadlock(handler: Callable[..., HttpResponse], request: HttpRequest, **kwargs: Any) -> HttpResponse:
    """PostgreSQL ends a deadlock by undoing one side, which can then simply be done again."""
    try:
        return handler(request, **kwargs)
    except OperationalError as error:
        if not isinstance(error.__cause__, DeadlockDetected):
            raise
        return handler(request, **kwargs)
