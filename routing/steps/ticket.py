"""The steps of ticket workflows."""

from datetime import datetime, timedelta
from typing import Annotated

from pydantic import Field

from routing.steps.contract import Step, TicketStep, register
from routing.tickets.state import TicketState
from scoring.remote import RemoteFailure, RemoteTask
from tickets import limits
from tickets.errors import Invalid, parse
from tickets.inputs import AttributeValues, Data, Input, Moment, Seconds, Slug
from tickets.vocabulary import Vocabulary

Attributes = Annotated[AttributeValues, Field(json_schema_extra={"format": "attribute-values"})]


@register
class Set(TicketStep):
    """Changes the ticket's attributes or its deadline."""

    name = "set"

    attributes: Attributes = {}
    """Values that replace the ticket's own. An empty one removes the attribute."""
    add: Attributes = {}
    """Values to add to attributes that take several."""
    due_in_seconds: Seconds | None = None
    """Sets the deadline to this long from now."""

    def run(self, ticket: TicketState, vocabulary: Vocabulary, now: datetime) -> None:
        added = {name: [*ticket.attributes.get(name, ()), *values] for name, values in self.add.items()}
        ticket.derive({**added, **self.attributes}, vocabulary)
        if self.due_in_seconds is not None:
            ticket.derive_due(now + timedelta(seconds=self.due_in_seconds), vocabulary, now)


@register
class Emit(TicketStep):
    """Writes an event of your own, for the feed and for webhooks."""

    name = "emit"

    event: Slug
    """The event's type will be `custom.` followed by this."""
    data: Data = {}

    def run(self, ticket: TicketState, vocabulary: Vocabulary, now: datetime) -> None:
        ticket.events.append((f"custom.{self.event}", self.data))


@register
class Wait(Step):
    """Lets the ticket be routed, and goes on later."""

    name = "wait"

    seconds: Seconds


class _Answer(Input):
    attributes: AttributeValues = {}
    data: Data = {}
    due_at: Moment | None = None


@register
class Remote(RemoteTask, Step):
    """Asks another team's Celery task, such as a classifier, for attributes."""

    name = "remote"

    timeout_ms: int = Field(2_000, ge=1, le=limits.REMOTE_TIMEOUT_MS)
    """How long to wait for the answer."""

    def apply(self, raw: object, ticket: TicketState, vocabulary: Vocabulary, now: datetime) -> None:
        try:
            answer = parse(_Answer, {} if raw is None else raw, "answer")
            parse(_Answer, {"data": ticket.data | answer.data}, "answer")  # Together they must keep to the limits.
            ticket.derive(answer.attributes, vocabulary)
        except Invalid as error:
            raise RemoteFailure("invalid", str(error)) from None
        if answer.data:
            ticket.derive_data(answer.data)
        if answer.due_at:
            ticket.derive_due(answer.due_at, vocabulary, now)
