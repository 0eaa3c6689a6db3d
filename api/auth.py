"""Who is calling. One statement reads the token, the revisions, and the state of the agent in the URL."""

from typing import NamedTuple

from rest_framework.exceptions import AuthenticationFailed, PermissionDenied

from agents.state import STATE_COLUMNS, AgentState, unknown_agent
from api.models import digest_of
from tickets.revisions import Revisions
from tickets.sql import run_sql
from tickets.vocabulary import Vocabulary, vocabulary_at

_TABLES = """
    tickets_revision r, api_token token LEFT JOIN agents_agent agent ON agent.external_id = $2
    WHERE token.digest = $1 AND token.revoked_at IS NULL
"""
_STAMP = """concat_ws(
    ' ', token.id, token.role, token.name, token.agent_id, r.attributes, r.categories, r.workflows,
    agent.id, agent.revision, agent.status, agent.load < agent.capacity
)"""
_CALLER = f"""
    SELECT token.id, token.role, token.name, token.agent_id, {_STAMP},
        r.attributes, r.categories, r.workflows, {STATE_COLUMNS}
    FROM {_TABLES} AND (token.agent_id IS NULL OR (
        SELECT active AND token.created_at > coalesce(deactivated_at, '-infinity')
        FROM agents_agent WHERE id = token.agent_id
    ))
"""  # noqa: S608
CURRENT_STAMP = f"SELECT {_STAMP} FROM {_TABLES}"  # noqa: S608
"""Of a token's digest ($1) and an agent's id ($2). Deactivating that agent shows in their revision."""


class Caller(NamedTuple):
    token: int
    role: str
    actor: str
    own_agent: int | None
    """Set for an agent's token, which reaches nothing of anyone else's."""
    stamp: str
    """Changes with the token, the revisions and the agent, but not with their load while they have room."""
    revisions: Revisions
    agent_in_url: AgentState | None

    @property
    def vocabulary(self) -> Vocabulary:
        return vocabulary_at(self.revisions.attributes)

    def require_reach_of_agent_in_url(self) -> None:
        if self.own_agent and self.own_agent != (self.agent_in_url and self.agent_in_url.pk):
            raise PermissionDenied("An agent's token reaches only that agent.")

    def state_of(self, agent_id: str) -> AgentState:
        if self.agent_in_url is None:
            raise unknown_agent(agent_id)
        return self.agent_in_url


def digest_in(authorization: str) -> str:
    scheme, _, secret = authorization.partition(" ")
    if scheme.lower() != "bearer":
        raise AuthenticationFailed("Send the header 'Authorization: Bearer TOKEN'.")
    return digest_of(secret.strip())


def identify(digest: str, agent_id: str | None = None) -> Caller:
    for row in run_sql(_CALLER, digest, agent_id):
        token, role, name, own_agent, stamp = row[:5]
        state = None if row[8] is None else AgentState(*row[8:])
        return Caller(token, role, f"token:{name}", own_agent, stamp, Revisions(*row[5:8]), state)
    raise AuthenticationFailed("The token is unknown or revoked.")
