"""Who may open an agent's stream, and for how long."""

from collections.abc import Collection
from datetime import datetime, timedelta
from typing import NamedTuple

from django.utils import timezone
from rest_framework.exceptions import AuthenticationFailed

from agents.models import Agent
from agents.state import unknown_agent
from api.auth import digest_in, identify
from routing.events import passes
from tickets.errors import Conflict
from tickets.sql import jsonb, run_sql

# A pass knows nothing of the login behind it, so the page must show now and then that it still has one.
PASS_STREAM_LASTS = timedelta(minutes=5)

_AGENT = "SELECT id, active FROM agents_agent WHERE external_id = $1"
_DEAD_TOKENS = """
    SELECT held::bigint FROM jsonb_array_elements_text($1) held
    EXCEPT SELECT id FROM api_token WHERE revoked_at IS NULL
"""


class Grant(NamedTuple):
    agent: int
    since: datetime
    token: int | None = None
    origin: str | None = None


def admit(agent_id: str, authorization: str, signed_pass: str | None) -> Grant:
    now = timezone.now()
    if signed_pass is not None:
        found = passes.verify(signed_pass)
        if found is None or found.agent != agent_id:
            raise AuthenticationFailed("The pass has expired, or is not for this agent.")
        return Grant(_active_agent(agent_id), now, origin=found.origin)
    caller = identify(digest_in(authorization), agent_id)
    caller.require_reach_of_agent_in_url()
    return Grant(_active_agent(agent_id), now, token=caller.token)


def _active_agent(agent_id: str) -> int:
    for pk, active in run_sql(_AGENT, agent_id):
        if not active:
            raise Conflict("The agent is deactivated.", "active")
        return int(pk)
    raise unknown_agent(agent_id)


def lapsed(grants: Collection[Grant], now: datetime) -> set[Grant]:
    """Two statements, however many streams are open."""
    dead_tokens = {pk for (pk,) in run_sql(_DEAD_TOKENS, jsonb({grant.token for grant in grants if grant.token}))}
    ever_deactivated = Agent.objects.exclude(deactivated_at=None).values_list("pk", "active", "deactivated_at")
    cut_off_at = {pk: at if active and at else now for pk, active, at in ever_deactivated}
    return {
        grant
        for grant in grants
        if grant.token in dead_tokens
        or (grant.agent in cut_off_at and cut_off_at[grant.agent] >= grant.since)
        or (grant.token is None and now - grant.since > PASS_STREAM_LASTS)
    }
