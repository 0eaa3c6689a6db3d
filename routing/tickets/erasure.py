"""Erasing one ticket's personal data, wherever it was copied to."""

import json
from typing import Any

from routing.models import Assignment, Event, TicketRun
from routing.tickets.change import changing
from routing.webhooks.models import Delivery, Endpoint
from routing.webhooks.outbox import lane_of


def erase(pk: int, actor: str) -> None:
    """Removes all free text about a ticket. Its id, attributes, times and assignments stay."""
    with changing([pk], actor) as change:
        for ticket in change.tickets:
            ticket.subject, ticket.data = "", {}
            ticket.events.append(("ticket.erased", {}))
            # Deliveries are made under their endpoint's lock, so none can appear with the old text after this.
            list(Endpoint.objects.order_by("pk").select_for_update(no_key=True))
            for delivery in Delivery.objects.filter(lane=lane_of(ticket.external_id)):
                delivery.body = json.dumps(json.loads(delivery.body, object_hook=_without_text))
                delivery.log = [attempt | {"response": ""} for attempt in delivery.log]
                delivery.save(update_fields=["body", "log"])
        Assignment.objects.filter(ticket=pk).update(reason="")
        for event in Event.objects.filter(ticket=pk, data__has_key="reason"):
            Event.objects.filter(pk=event.pk).update(data=_without_text(event.data))
        # A plugin's or a classifier's words may quote the ticket.
        for run in TicketRun.objects.filter(ticket=pk):
            run.history = [{key: entry[key] for key in ("at", "path", "step")} for entry in run.history]
            run.save(update_fields=["history"])


def _without_text(part: dict[str, Any]) -> dict[str, Any]:
    """For any object inside an event or a webhook's body. The one with a subject is the ticket."""
    if "subject" in part:
        part = part | {"subject": "", "data": {}}
    if "reason" in part:
        part = part | {"reason": ""}
    return part
