"""Choosing tickets by filter, for lists and for bulk actions."""

from typing import Annotated

from django.db.models import Q, QuerySet
from pydantic import BeforeValidator

from routing.insight.paging import REACH, TEXT_REACH
from routing.records import TicketStatus
from tickets.catalog import Catalog
from tickets.errors import Invalid
from tickets.inputs import AttributeValues, Identifier, Input, Moment, Subject
from tickets.models import Ticket


class TicketFilter(Input):
    """A ticket must pass every part. Within a list, any one value will do."""

    status: Annotated[list[TicketStatus], BeforeValidator(lambda raw: [raw] if isinstance(raw, str) else raw)] = []
    agent: Identifier | None = None
    attributes: AttributeValues = {}
    subject: Subject = ""
    created_after: Moment | None = None
    created_before: Moment | None = None
    due_after: Moment | None = None
    due_before: Moment | None = None

    @property
    def reach(self) -> int:
        """How many tickets to look through for one page of a list."""
        return TEXT_REACH if self.subject else REACH

    def select(self, catalog: Catalog) -> QuerySet[Ticket]:
        vocabulary = catalog.vocabulary
        if faults := vocabulary.unknown(self.attributes, "attributes"):
            raise Invalid.of(faults)
        lookups = {
            "status__in": self.status,
            "agent__external_id": self.agent,
            "subject__icontains": self.subject,
            "created_at__gte": self.created_after,
            "created_at__lt": self.created_before,
            "due_at__gte": self.due_after,
            "due_at__lt": self.due_before,
        }
        tests = Q(**{lookup: value for lookup, value in lookups.items() if value})
        if self.attributes:
            categories = catalog.everything
            for name, values in self.attributes.items():
                keys = [vocabulary.key(name, value) for value in values]
                categories &= catalog.having(name, keys) if keys else catalog.where(name, lambda had: not had)
            tests &= Q(category__in=list(categories))
        return Ticket.objects.filter(tests)
