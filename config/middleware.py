import logging
import re
from collections.abc import Callable
from os import urandom
from time import perf_counter
from typing import cast

from django.core.handlers.exception import convert_exception_to_response
from django.http import HttpRequest, HttpResponseBase
from django.urls import get_resolver

from routing.metrics import API_SECONDS, series
from tickets.request_id import request_id
from tickets.sql import drop_closed_connection

Responder = Callable[[HttpRequest], HttpResponseBase]

logger = logging.getLogger("router.requests")
_SAFE_ID = re.compile(r"[\w.:-]{1,100}", re.ASCII)
_PAGES = ("/api/v1/docs", "/api/v1/schema")


def tag_request(get_response: Responder) -> Responder:
    """Gives each request an id, the proxy's or caller's if there is one, and logs it when it ends."""

    def middleware(request: HttpRequest) -> HttpResponseBase:
        sent = request.META.get("HTTP_X_REQUEST_ID")
        # Not reset afterwards, because Django logs a failed request after the middleware has returned.
        request_id.set(tag := sent if sent and _SAFE_ID.fullmatch(sent) else urandom(12).hex())
        response = get_response(request)
        response["X-Request-ID"] = tag
        # The route, not the path, which can hold a one-time link.
        logger.info("%s %s %s", request.method, getattr(request.resolver_match, "route", "-"), response.status_code)
        return response

    return middleware


def renew_connection(get_response: Responder) -> Responder:
    def middleware(request: HttpRequest) -> HttpResponseBase:
        drop_closed_connection()
        return get_response(request)

    return middleware


def api_shortcut(get_response: Responder) -> Responder:
    """Calls API views directly. They use no session, cookie or frame, so the middleware below would only cost time."""

    def call_view(request: HttpRequest) -> HttpResponseBase:
        match = request.resolver_match = get_resolver().resolve(request.path_info)
        response: HttpResponseBase = match.func(request, *match.args, **match.kwargs)
        # Without a length, gunicorn would send the body in chunks, each with a system call of its own.
        response["Content-Length"] = len(response.content)  # type: ignore[attr-defined]
        return response

    respond = cast(Responder, convert_exception_to_response(call_view))

    def middleware(request: HttpRequest) -> HttpResponseBase:
        if not request.path_info.startswith("/api/v1/") or request.path_info in _PAGES:
            return get_response(request)
        started = perf_counter()
        response = respond(request)
        route = getattr(request.resolver_match, "route", "")
        series(API_SECONDS, route, str(response.status_code)).observe(perf_counter() - started)
        return response

    return middleware
