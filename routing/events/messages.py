"""Events as streams and webhooks send them: with their ticket and assignment, so that nobody need ask for those."""

from django.db.models import QuerySet

from routing.events.feed import EventRecord, as_records
from routing.models import Assignment, Event
from routing.records import (
    ASSIGNMENT_COLUMNS,
    TICKET_COLUMNS,
    AssignmentRecord,
    TicketRecord,
    assignment_from_row,
    ticket_from_row,
)
from tickets.models import Ticket
from tickets.vocabulary import current_vocabulary


class Message(EventRecord):
    """The ticket and assignment are as they stood when this was built, which may be after later events."""

    ticket: TicketRecord | None  # type: ignore[assignment]
    assignment: AssignmentRecord | None  # type: ignore[assignment]

    def seen_by_its_agent(self) -> "Message":
        assignment = self.assignment and self.assignment.seen_by_its_agent()
        return self.model_copy(
            update={"ticket": self.ticket and self.ticket.seen_by(self.agent), "assignment": assignment}
        )


def as_messages(events: QuerySet[Event], limit: int | None = None) -> list[Message]:
    if not (records := as_records(events, limit)):
        return []
    vocabulary = current_vocabulary()
    rows = Assignment.objects.filter(pk__in={record.assignment for record in records if record.assignment})
    assignments = {row["id"]: assignment_from_row(row, vocabulary) for row in rows.values(*ASSIGNMENT_COLUMNS)}
    tickets = {assignment.ticket.id: assignment.ticket for assignment in assignments.values()}
    if others := {record.ticket for record in records if record.ticket} - set(tickets):
        found = Ticket.objects.filter(external_id__in=others).values(*TICKET_COLUMNS)
        tickets |= {row["external_id"]: ticket_from_row(row, vocabulary) for row in found}
    return [
        Message(
            **dict(record)
            | {"ticket": tickets.get(record.ticket or ""), "assignment": assignments.get(record.assignment)}
        )
        for record in records
    ]
