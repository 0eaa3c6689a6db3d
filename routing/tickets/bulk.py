"""One action on many tickets, for a surge."""

from datetime import datetime
from functools import partial
from typing import Literal, Self

from django.db.models import QuerySet
from pydantic import model_validator

from routing.tickets import lifecycle
from routing.tickets.change import changing
from routing.tickets.inputs import TicketEdit
from scoring.plugins import fault_at
from tickets import limits
from tickets.errors import Invalid
from tickets.inputs import AttributeValues, Input, Moment, Note, Slug
from tickets.models import LIVE, Ticket

# Each batch commits alone and holds its locks for tens of milliseconds, so routing goes on meanwhile.
BATCH = 500


class BulkAction(Input):
    action: Literal["set_attributes", "pause", "resume", "complete", "cancel", "run_workflow"]
    attributes: AttributeValues = {}
    until: Moment | None = None
    workflow: Slug = ""
    reason: Note = ""

    @model_validator(mode="after")
    def has_what_it_needs(self) -> Self:
        for action, needed in (("set_attributes", "attributes"), ("run_workflow", "workflow")):
            if bool(getattr(self, needed)) != (self.action == action):
                raise fault_at(needed, f"The action {action!r} needs this, and no other takes it")
        return self

    @property
    def statuses(self) -> tuple[str, ...]:
        """Tickets in other states are passed over."""
        return {"pause": ("queued", *LIVE), "resume": ("paused",)}.get(self.action, lifecycle.OPEN)

    def transition(self) -> lifecycle.Transition:
        match self.action:
            case "set_attributes":
                return partial(lifecycle.edit, edits=TicketEdit(attributes=self.attributes))
            case "run_workflow":
                return partial(lifecycle.run_workflow, name=self.workflow)
            case "pause":
                return partial(lifecycle.pause, reason=self.reason, until=self.until)
        return partial(getattr(lifecycle, self.action), reason=self.reason)

    def targets(self, tickets: QuerySet[Ticket]) -> QuerySet[Ticket]:
        return tickets.filter(status__in=self.statuses)

    def apply(self, tickets: QuerySet[Ticket], actor: str, now: datetime | None = None) -> int:
        """Returns how many tickets it acted on."""
        most = limits.BULK_ACTION_TICKETS
        pks = sorted(self.targets(tickets).order_by().values_list("pk", flat=True)[: most + 1])
        if len(pks) > most:
            raise Invalid(f"An action takes at most {most:,} tickets. Narrow the filter.", "filter")
        transition, acted = self.transition(), 0
        for start in range(0, len(pks), BATCH):
            with changing(batch := pks[start : start + BATCH], actor, now) as change:
                # Asked again under the locks: an agent may have taken one since.
                matching = set(self.targets(tickets).filter(pk__in=batch).order_by().values_list("pk", flat=True))
                for ticket in change.tickets:
                    if ticket.id in matching:
                        transition(change, ticket)
                        acted += 1
        return acted
