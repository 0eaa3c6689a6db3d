"""Short-lived signed passes to an agent's stream, for a browser, whose EventSource can send no header."""

from typing import NamedTuple
from urllib.parse import quote

from django.conf import settings
from django.core import signing

VALID_SECONDS = 60


class Pass(NamedTuple):
    agent: str
    origin: str
    """The one site whose pages may read the stream."""


def stream_url(agent_id: str) -> str:
    """Only a path, if the stream process is behind the same proxy as the rest."""
    return f"{settings.ROUTER_STREAM_URL}/api/v1/agents/{quote(agent_id, safe='')}/stream"


def sign(unsigned: Pass) -> str:
    return signing.dumps(unsigned, salt=__name__)


def verify(signed: str) -> Pass | None:
    try:
        return Pass(*signing.loads(signed, salt=__name__, max_age=VALID_SECONDS))
    except signing.BadSignature:
        return None
