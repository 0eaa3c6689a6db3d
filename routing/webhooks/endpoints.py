"""Managing the endpoints that webhooks go to."""

from datetime import timedelta
from typing import Annotated

import httpx
from django.db import transaction
from django.utils import timezone
from pydantic import AfterValidator, Field

from routing.events.feed import last_number
from routing.events.log import record
from routing.events.types import check_pattern
from routing.webhooks import addresses
from routing.webhooks.models import URL_LENGTH, Endpoint, new_secret
from tickets.errors import Conflict, Invalid, NotFound, parse
from tickets.inputs import Input, Slug

MOST_ENDPOINTS = 100
MOST_EVENT_TYPES = 100
OLD_SECRET_LASTS = timedelta(hours=24)


def _reachable(text: str) -> str:
    """Catches what can be seen at once. A name is judged each time it is resolved, since its address can change."""
    try:
        url = httpx.URL(text)
    except httpx.InvalidURL as error:
        raise ValueError(f"This is not a URL: {error}") from None
    if url.scheme not in ("http", "https") or not url.host or "%" in url.host or not 0 < (url.port or 1) < 2**16:
        raise ValueError("Give a full URL, such as https://helpdesk.example.com/hooks/router")
    if url.userinfo:
        raise ValueError("A URL cannot hold a user name or password. The signature proves who is sending")
    try:
        allowed = addresses.is_allowed("127.0.0.1" if url.host == "localhost" else url.host)
    except ValueError:
        return text
    if not allowed:
        raise ValueError(addresses.refusal(url.host))
    return text


class EndpointInput(Input):
    """A new endpoint needs `url`. An existing one keeps what is left out."""

    url: Annotated[str, Field(max_length=URL_LENGTH), AfterValidator(_reachable)] = ""
    event_types: Annotated[
        list[Annotated[str, Field(max_length=200), AfterValidator(check_pattern)]],
        Field(max_length=MOST_EVENT_TYPES, description="Such as `assignment.*`. Empty means every event."),
    ] = []
    active: bool = True


class _Name(Input):
    name: Slug


def find_endpoint(name: str) -> Endpoint:
    if endpoint := Endpoint.objects.filter(name=name).first():
        return endpoint
    raise NotFound(f"There is no webhook {name!r}.")


@transaction.atomic
def save_endpoint(name: str, sent: EndpointInput, actor: str) -> tuple[Endpoint, bool]:
    """Returns whether it is new, too. A new one is sent the events from now on."""
    parse(_Name, {"name": name})
    given = sent.given()
    endpoint, created = Endpoint.objects.update_or_create(
        name=name, defaults=given, create_defaults={**given, "cursor": last_number()}
    )
    if not endpoint.url:
        raise Invalid("This field is required.", "url")
    if created and Endpoint.objects.count() > MOST_ENDPOINTS:
        raise Conflict(f"There can be at most {MOST_ENDPOINTS} webhooks.")
    # Not the URL, which may hold a key that other endpoints must not learn.
    record("webhook.saved", actor, timezone.now(), webhook=name, active=endpoint.active)
    return endpoint, created


@transaction.atomic
def rotate_secret(endpoint: Endpoint, actor: str) -> None:
    """Both secrets sign for a day, so that the receiver can change over without refusing anything."""
    now = timezone.now()
    endpoint.refresh_from_db(from_queryset=Endpoint.objects.select_for_update(no_key=True))
    endpoint.previous_secret, endpoint.secret = endpoint.secret, new_secret()
    endpoint.previous_secret_until = now + OLD_SECRET_LASTS
    endpoint.save()
    record("webhook.secret_rotated", actor, now, webhook=endpoint.name)


@transaction.atomic
def delete_endpoint(endpoint: Endpoint, actor: str) -> None:
    # Locked first, so that no sender adds a delivery after the others have gone.
    if Endpoint.objects.select_for_update().filter(pk=endpoint.pk).first():
        record("webhook.deleted", actor, timezone.now(), webhook=endpoint.name)
        endpoint.delete()
