"""What a page answers when it fails, with or without its database."""

import sys

from django.db import InterfaceError, OperationalError
from django.http import HttpRequest, HttpResponse
from django.views import defaults


def server_error(request: HttpRequest) -> HttpResponse:
    """Pages answer as the API does while PostgreSQL is away."""
    if isinstance(sys.exception(), OperationalError | InterfaceError):
        message = "The database is not available. Try again in a moment."
        return HttpResponse(message, "text/plain", status=503, headers={"Retry-After": "1"})
    return defaults.server_error(request)
