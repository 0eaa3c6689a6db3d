from ipaddress import ip_address

from django.conf import settings
from django.http import HttpRequest


def client_address(request: HttpRequest) -> str:
    """Who is trying to log in. Behind the proxy that is the last forwarded address: the others can be forged."""
    forwarded = "" if settings.ROUTER_PLAIN_HTTP else request.headers.get("X-Forwarded-For", "")
    try:
        return str(ip_address(forwarded.rpartition(",")[2].strip()))
    except ValueError:
        return str(request.META.get("REMOTE_ADDR") or "127.0.0.1")
