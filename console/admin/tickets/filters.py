"""The filters above the list of tickets."""

from datetime import timedelta
from typing import Any

from django import forms
from django.db.models import Q
from django.http import HttpRequest
from django.utils import timezone

from console.admin.tickets.listing import Filters, Selection, choice, text
from console.admin.tickets.pickers import VALUES_LISTED, OneValue, known_values, options, picker
from console.operations.links import ATTRIBUTE_PREFIX, NO_VALUE
from routing.insight.backlog import AT_RISK_WITHIN
from routing.insight.paging import TEXT_REACH
from routing.tickets.lifecycle import OPEN
from routing.tickets.search import TicketFilter
from tickets.categories import current_catalog
from tickets.errors import parse
from tickets.models import Status, Ticket

_DUE_WITHIN = {"hour": AT_RISK_WITHIN, "day": timedelta(days=1)}


class TicketFilters(Filters):
    q = text("Search", "Id or subject")
    status = choice("Status", "Any", [("open", "Not closed"), *Status.choices])
    deadline = choice(
        "Deadline", "Any", [("overdue", "Overdue"), ("hour", "Due within an hour"), ("day", "Due within a day")]
    )
    field_order = ["q", "status", "deadline"]

    def __init__(self, request: HttpRequest, agents_url: str) -> None:
        super().__init__(request, agents_url)
        self.catalog, known = current_catalog(), known_values()
        for name in self.catalog.vocabulary.kinds:
            key, values = ATTRIBUTE_PREFIX + name, known.get(name, [])
            chosen = [value for value in [self.data.get(key, "")] if value.strip()]
            self.fields[key] = OneValue(
                label=name.capitalize(),
                required=False,
                choices=[("", "Any"), *options(values, chosen), (NO_VALUE, "(none)")],
                widget=picker("Any", takes_new=True)
                if len(values) == VALUES_LISTED
                else forms.Select({"class": "tr-input"}),
            )
        self.fields["order"] = self.fields.pop("order")

    def select(self) -> Selection:
        wanted = parse(TicketFilter, self._wanted())
        tickets = wanted.select(self.catalog)
        if not (words := self.cleaned_data["q"]):
            return Selection(tickets, wanted.reach)
        return Selection(
            tickets.filter(Q(external_id__icontains=words) | Q(subject__icontains=words)),
            wanted.reach if wanted.agent else TEXT_REACH,
            pinned=list(Ticket.objects.filter(external_id=words).values_list("pk", flat=True)),
        )

    def _wanted(self) -> dict[str, Any]:
        data, now = self.cleaned_data, timezone.now()
        wanted: dict[str, Any] = {
            "agent": data["agent"] or None,
            "attributes": {
                key.removeprefix(ATTRIBUTE_PREFIX): value
                for key, value in data.items()
                if key.startswith(ATTRIBUTE_PREFIX) and value
            },
        }
        if deadline := data["deadline"]:
            # A deadline is for the first response, so it matters only while a ticket waits.
            wanted |= {"status": ["queued", "offered"], "due_before": now + _DUE_WITHIN.get(deadline, timedelta())}
            wanted["due_after"] = now if deadline in _DUE_WITHIN else None
        if status := data["status"]:
            wanted["status"] = list(OPEN) if status == "open" else [status]
        return wanted
