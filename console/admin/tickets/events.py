from typing import Any

from django.contrib import admin
from django.db.models import Q, Subquery
from django.http import HttpRequest

from agents.models import Agent
from console.access import may
from console.admin.tickets.listing import Filters, ReadOnlyAdmin, Selection, choice, text
from console.admin.tickets.telling import KINDS, tell
from routing.insight.paging import INDEXED, REACH, TEXT_REACH
from routing.models import Event

_FAMILIES = {
    "ticket.": "Tickets",
    "assignment.": "Assignments",
    "agent.": "Agents",
    "team.": "Teams",
    "workflow.": "Workflows",
    "attribute.": "Attributes",
    "token.": "Tokens",
    "custom.": "Your own events",
}


class EventFilters(Filters):
    ticket = text("Ticket", "Its exact id")
    type = choice(
        "What happened",
        "Anything",
        [("All about", list(_FAMILIES.items())), ("Only", [(name, kind[0]) for name, kind in KINDS.items()])],
    )
    actor = text("Done by", "Login or token")

    def select(self) -> Selection:
        ticket, kind, actor, agent = (self.cleaned_data[name] for name in ("ticket", "type", "actor", "agent"))
        lookups = {
            "ticket__external_id": ticket,
            "type__startswith" if kind in _FAMILIES else "type": kind,
            "actor__icontains": actor,
        }
        rows = Event.objects.filter(**{lookup: value for lookup, value in lookups.items() if value})
        if agent:
            # One index holds an agent's numbered events, and another all that have no number yet.
            pk = Subquery(Agent.objects.filter(external_id=agent).values("pk"))
            rows = rows.filter(Q(agent=pk, sequence__isnull=False) | Q(sequence=None, agent=pk))
        if not may(self.request, "routing.view_workflow"):
            rows = rows.exclude(ticket=None, agent=None)
        return Selection(rows, INDEXED if ticket or agent else TEXT_REACH if actor else REACH)


@admin.register(Event)
class EventAdmin(ReadOnlyAdmin):
    filters = EventFilters
    list_template = "event_list.html"
    related = ("ticket", "agent")
    deferred = ("ticket__data", "agent__data", "agent__limits")

    def present(self, request: HttpRequest, rows: list[Event]) -> dict[str, Any]:
        return {"rows": [tell(event) for event in rows]}
