import json
from typing import Annotated, Literal
from uuid import UUID

from pydantic import AfterValidator

from tickets.catalog import identity
from tickets.categories import digest
from tickets.inputs import AttributeValues, Data, Identifier, Input, Moment, Subject

_sorted_json = json.JSONEncoder(sort_keys=True).encode


def _not_reserved(ticket_id: str) -> str:
    if ticket_id == "bulk":
        raise ValueError("The id 'bulk' is taken by the URL /tickets/bulk")
    return ticket_id


TicketId = Annotated[Identifier, AfterValidator(_not_reserved)]


class TicketEdit(Input):
    """What is left out stays, single attributes and keys of `data` included. Null removes one."""

    subject: Subject = ""
    created_at: Moment | None = None
    due_at: Moment | None = None
    attributes: AttributeValues = {}
    data: Data = {}


class NewTicket(TicketEdit):
    """Only `id` is required."""

    id: TicketId

    def content_digest(self) -> UUID:
        data = _sorted_json(self.data) if self.data else None
        return digest([self.subject, self.created_at, self.due_at, sorted(identity(self.attributes)), data])


class MirroredTicket(NewTicket):
    """A helpdesk's ticket as it now stands. `attributes` and `data` replace the old ones; what is left out stays."""

    status: Literal["queued", "assigned", "paused", "completed", "cancelled"] | None = None
    agent: Identifier | None = None
    source_updated_at: Moment | None = None

    def state_digest(self) -> UUID:
        content = self.content_digest()
        return digest([content, self.status, self.agent]) if self.status or self.agent else content
