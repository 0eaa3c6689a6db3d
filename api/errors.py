"""The one shape that every error has."""

import logging
from collections.abc import Sequence
from typing import Any

from django.core.exceptions import RequestDataTooBig, TooManyFieldsSent
from django.db import InterfaceError, OperationalError
from django.http import HttpRequest, HttpResponse
from pydantic import BaseModel
from pydantic_core import to_json
from rest_framework.exceptions import APIException

from tickets.errors import Conflict, Fault, Invalid, NotFound, RouterError, Unavailable

logger = logging.getLogger(__name__)

MOST_FAULTS = 50
_KINDS = {
    Invalid: (400, "invalid"),
    NotFound: (404, "not_found"),
    Conflict: (409, "conflict"),
    Unavailable: (503, "unavailable"),
}


class FieldError(BaseModel):
    field: str
    """A path such as `attributes.language` or `steps[0].groups[1]`. Empty if no one field is at fault."""
    message: str


class Error(BaseModel):
    code: str
    detail: str
    errors: list[FieldError]


class TooLarge(APIException):
    status_code = 413
    default_code = "too_large"


def json_response(content: object, status: int = 200, headers: dict[str, str] | None = None) -> HttpResponse:
    return HttpResponse(to_json(content), content_type="application/json", status=status, headers=headers)


def field_errors(faults: Sequence[Fault]) -> list[FieldError]:
    return [FieldError(field=field, message=message) for field, message in faults[:MOST_FAULTS]]


def error_response(status: int, code: str, faults: Sequence[Fault]) -> HttpResponse:
    more = f" (and {len(faults) - 1} more)" if len(faults) > 1 else ""
    error = Error(code=code, detail=f"{faults[0]}{more}", errors=field_errors(faults))
    return json_response(error, status, {"Retry-After": "1"} if status == 503 else None)


def handle_exception(error: Exception, context: Any = None) -> HttpResponse | None:
    if isinstance(error, OperationalError | InterfaceError):
        logger.warning("PostgreSQL failed a request: %s", type(error.__cause__).__name__)
        error = Unavailable("The database is not available. Try again.")
    if isinstance(error, RequestDataTooBig):
        error = TooLarge("The body is too large.")
    if isinstance(error, TooManyFieldsSent):
        error = Invalid("There are too many query parameters.")
    if isinstance(error, RouterError):
        return error_response(*_KINDS[type(error)], error.faults)
    if isinstance(error, APIException):
        response = error_response(error.status_code, error.default_code, [Fault("", str(error.detail))])
        if error.status_code == 401:
            response["WWW-Authenticate"] = "Bearer"
        if wait := getattr(error, "wait", None):
            response["Retry-After"] = str(wait)
        return response
    return None


def no_such_route(request: HttpRequest) -> HttpResponse:
    return error_response(404, "not_found", [Fault("", "There is no such route. Routes have no trailing slash.")])
