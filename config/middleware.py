from collections.abc import Callable

from django.http import HttpRequest, HttpResponseBase
from django.template.response import SimpleTemplateResponse
from django.urls import get_resolver

Responder = Callable[[HttpRequest], HttpResponseBase]


def api_shortcut(get_response: Responder) -> Responder:
    """Calls API views directly. They use no session, cookie or frame, so the middleware below would only cost time."""

    def middleware(request: HttpRequest) -> HttpResponseBase:
        if not request.path_info.startswith("/api/v1/"):
            return get_response(request)
        match = request.resolver_match = get_resolver().resolve(request.path_info)
        response: HttpResponseBase = match.func(request, *match.args, **match.kwargs)
        if isinstance(response, SimpleTemplateResponse):
            response.render()
        # Without a length, gunicorn would send the body in chunks, each with a system call of its own.
        response["Content-Length"] = len(response.content)  # type: ignore[attr-defined]
        return response

    return middleware
