"""Getting over the loss of a database connection."""

import select
import sys

from django.db import InterfaceError, OperationalError, connections
from django.http import HttpRequest, HttpResponse
from django.views import defaults


def drop_closed_connection() -> None:
    """Or the first call to each process after PostgreSQL restarts would fail, however much later it came.

    A server sends to an idle connection only to close it. Looking costs no round trip, unlike CONN_HEALTH_CHECKS.
    """
    database = connections["default"]
    if database.connection is not None and not database.connection.closed:
        watch = select.poll()
        watch.register(database.connection, select.POLLIN)
        if watch.poll(0):
            database.close()


def server_error(request: HttpRequest) -> HttpResponse:
    """Pages answer as the API does while PostgreSQL is away."""
    if isinstance(sys.exception(), OperationalError | InterfaceError):
        message = "The database is not available. Try again in a moment."
        return HttpResponse(message, "text/plain", status=503, headers={"Retry-After": "1"})
    return defaults.server_error(request)
