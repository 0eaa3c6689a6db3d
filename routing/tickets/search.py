"""Choosing tickets by filter, for lists and for bulk actions."""

from typing import Annotated, Any

from django.db.models import Q, QuerySet
from pydantic import BeforeValidator

from routing.insight.paging import INDEXED, REACH, TEXT_REACH, Page, page_of
from routing.records import TicketStatus
from tickets.catalog import Catalog
from tickets.errors import Invalid
from tickets.inputs import AttributeValues, Identifier, Input, Moment, Subject
from tickets.models import LIVE, Ticket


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
        if self.agent or (self.status and set(self.status) <= {*LIVE, "paused"}):
            return INDEXED
        if self.subject:
            return TEXT_REACH
        return INDEXED if self.model_dump(exclude_defaults=True).keys() <= {"attributes"} else REACH

    def page(self, rows: QuerySet[Ticket, dict[str, Any]], limit: int, after: int) -> Page:
        """Oldest first. Only a search of subjects, which is slow, stops short and may give an empty page."""
        if self.subject:
            return page_of(rows, limit, after, self.reach)
        if self.attributes:  # Left to itself, PostgreSQL would walk the whole table for a drained category.
            return page_of(rows, limit, after, INDEXED)
        found = list(rows.filter(pk__gt=after).order_by("pk")[: limit + 1])
        return Page(found[:limit], found[limit - 1]["id"] if len(found) > limit else None)

    def select(self, catalog: Catalog) -> QuerySet[Ticket]:
        vocabulary = catalog.vocabulary
        if faults := vocabulary.unknown(self.attributes, "attributes"):
            raise Invalid.of(faults)
        lookups = {
            "agent__external_id": self.agent,
            "subject__icontains": self.subject,
            "created_at__gte": self.created_after,
            "created_at__lt": self.created_before,
            "due_at__gte": self.due_after,
            "due_at__lt": self.due_before,
        }
        tests = Q(**{lookup: value for lookup, value in lookups.items() if value})
        # Every live ticket has an agent. Saying so lets the index of agents' tickets answer.
        statuses = (Q(status=s, agent__isnull=False) if s in LIVE else Q(status=s) for s in dict.fromkeys(self.status))
        tests &= Q(*statuses, _connector=Q.OR)
        if self.attributes:
            categories = catalog.everything
            for name, values in self.attributes.items():
                keys = [vocabulary.key(name, value) for value in values]
                categories &= catalog.having(name, keys) if keys else catalog.where(name, lambda had: not had)
            tests &= Q(category__in=list(categories))
        return Ticket.objects.filter(tests)
