"""Who is calling. One statement reads the token, the revisions, and the state of the agent in the URL."""

from typing import NamedTuple

from rest_framework.exceptions import AuthenticationFailed

from agents.state import STATE_COLUMNS, AgentState, unknown_agent
from api.models import digest_of
from tickets.revisions import Revisions
from tickets.sql import run_sql
from tickets.vocabulary import Vocabulary, vocabulary_at

_CALLER = f"""
    SELECT token.id, token.role, token.name, token.agent_id, r.attributes, r.categories, r.workflows, {STATE_COLUMNS}
    FROM tickets_revision r, api_token token LEFT JOIN agents_agent agent ON agent.external_id = $2
    WHERE token.digest = $1 AND token.revoked_at IS NULL AND (token.agent_id IS NULL OR (
        SELECT active AND token.created_at > coalesce(deactivated_at, '-infinity')
        FROM agents_agent WHERE id = token.agent_id
    ))
"""  # noqa: S608


class Caller(NamedTuple):
    token: int
    role: str
    actor: str
    own_agent: int | None
    """Set for an agent's token, which reaches nothing of anyone else's."""
    revisions: Revisions
    agent_in_url: AgentState | None

    @property
    def vocabulary(self) -> Vocabulary:
        return vocabulary_at(self.revisions.attributes)

    def state_of(self, agent_id: str) -> AgentState:
        if self.agent_in_url is None:
            raise unknown_agent(agent_id)
        return self.agent_in_url


def identify(authorization: str, agent_id: str | None = None) -> Caller:
    scheme, _, secret = authorization.partition(" ")
    if scheme.lower() != "bearer":
        raise AuthenticationFailed("Send the header 'Authorization: Bearer TOKEN'.")
    for row in run_sql(_CALLER, digest_of(secret.strip()), agent_id):
        token, role, name, own_agent = row[:4]
        state = None if row[7] is None else AgentState(*row[7:])
        return Caller(token, role, f"token:{name}", own_agent, Revisions(*row[4:7]), state)
    raise AuthenticationFailed("The token is unknown or revoked.")
