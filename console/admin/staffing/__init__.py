"""Who can do what: attributes, agents, teams, the skills matrix, tokens and logins."""

from console.admin.staffing import agents, attributes, teams, tokens, users

__all__ = ["agents", "attributes", "teams", "tokens", "users"]
