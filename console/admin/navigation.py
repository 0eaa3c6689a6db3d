"""The sidebar. A link shows only to those who may open it."""

from typing import Any, NamedTuple

from django.http import HttpRequest
from django.urls import reverse

from console.access import may


class Link(NamedTuple):
    title: str
    icon: str
    url_name: str
    permission: str = ""


SECTIONS = {
    "": [Link("Operations", "monitoring", "index")],
    "Work": [
        Link("Tickets", "confirmation_number", "tickets_ticket_changelist", "tickets.view_ticket"),
        Link("Assignments", "assignment_ind", "routing_assignment_changelist", "routing.view_assignment"),
        Link("Events", "history", "routing_event_changelist", "routing.view_event"),
    ],
    "People": [
        Link("Agents", "support_agent", "agents_agent_changelist", "agents.view_agent"),
        Link("Teams", "groups", "agents_team_changelist", "agents.view_team"),
        Link("Skills matrix", "grid_on", "skills_matrix", "agents.view_agent"),
    ],
    "Routing": [
        Link("Workflows", "account_tree", "routing_workflow_changelist", "routing.view_workflow"),
        Link("Attributes", "sell", "tickets_attribute_changelist", "tickets.view_attribute"),
        Link("Simulations", "science", "simulation_simulation_changelist", "simulation.view_simulation"),
    ],
    "Connections": [
        Link("Import tickets", "upload_file", "import_tickets", "tickets.add_ticket"),
        Link("Import agents", "group_add", "import_agents", "agents.add_agent"),
        Link("API tokens", "key", "api_token_changelist", "api.view_token"),
        Link("Webhooks", "webhook", "webhooks_endpoint_changelist", "webhooks.view_endpoint"),
        Link("Deliveries", "outbox", "webhooks_delivery_changelist", "webhooks.view_delivery"),
    ],
    "Access": [
        Link("Users", "person", "auth_user_changelist", "auth.view_user"),
        Link("Groups", "shield_person", "auth_group_changelist", "auth.view_group"),
    ],
}


def sidebar(request: HttpRequest) -> list[dict[str, Any]]:
    urls = {
        link: reverse(f"admin:{link.url_name}")
        for links in SECTIONS.values()
        for link in links
        if not link.permission or may(request, link.permission)
    }
    # Addresses nest (the matrix lies under the agents), so the longest that fits is the current one.
    current = max((url for url in urls.values() if request.path.startswith(url)), key=len, default=None)
    return [
        {
            "title": title,
            "items": [
                {"title": link.title, "icon": link.icon, "link": urls[link], "active": urls[link] == current}
                for link in links
                if link in urls
            ],
        }
        for title, links in SECTIONS.items()
    ]
