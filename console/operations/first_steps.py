"""What a new install does first."""

from typing import NamedTuple

from django.http import HttpRequest

from agents.models import Agent
from api.models import Token
from routing.models import Assignment, WorkflowVersion
from tickets.models import Ticket


class Step(NamedTuple):
    title: str
    text: str
    done: bool
    links: dict[str, str]
    """URL names, by the text of their buttons."""


def first_steps(request: HttpRequest) -> list[Step]:
    """Those that this person may take, until a ticket has been routed. An import's assignments are manual."""
    if Assignment.objects.filter(manual=False).exists():
        return []
    steps = {
        "agents.add_agent": Step(
            "Add your agents",
            "Give each the languages, countries and ticket types that they handle.",
            Agent.objects.exists(),
            {"Add an agent": "admin:agents_agent_add", "Import a file": "admin:import_agents"},
        ),
        "agents.change_agent": Step(
            "Give them a desk",
            "Agents take tickets at their desk. Open an agent, choose Create desk login, and send them the link.",
            Agent.objects.exclude(user=None).exists(),
            {"Open the agents": "admin:agents_agent_changelist"},
        ),
        "tickets.add_ticket": Step(
            "Bring in tickets",
            "Try one by hand, or import your helpdesk's export as CSV or Excel.",
            Ticket.objects.exists(),
            {"Add a ticket": "admin:tickets_ticket_add", "Import a file": "admin:import_tickets"},
        ),
        "routing.change_workflow": Step(
            "Decide what comes first",
            "To begin with: urgent tickets, then chats, then specialist work, then the rest, each oldest first.",
            WorkflowVersion.objects.filter(number__gt=1).exists(),
            {"Open the workflows": "admin:routing_workflow_changelist"},
        ),
        "api.add_token": Step(
            "Connect your helpdesk",
            "With a token, it sends tickets as they arrive and learns who got each.",
            Token.objects.exists(),
            {"Make a token": "admin:api_token_add"},
        ),
    }
    return [step for permission, step in steps.items() if request.user.has_perm(permission)]
