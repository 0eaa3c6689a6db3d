"""What a desk shows."""

from dataclasses import dataclass

from django.db.models import QuerySet

from agents.models import Agent
from routing.models import Assignment, Outcome
from routing.records import ASSIGNMENT_COLUMNS, AssignmentRecord, assignment_from_row
from tickets.models import LIVE
from tickets.vocabulary import current_vocabulary

MOST_SHOWN = 100
RECENT = 6


@dataclass
class Work:
    agent: Agent
    offers: list[AssignmentRecord]
    held: list[AssignmentRecord]
    recent: list[AssignmentRecord]

    @property
    def has_room(self) -> bool:
        return self.agent.load < self.agent.capacity

    @property
    def not_shown(self) -> int:
        return max(self.agent.load - MOST_SHOWN, 0)


def work_of(agent: Agent) -> Work:
    vocabulary = current_vocabulary()

    def records(rows: QuerySet[Assignment], most: int) -> list[AssignmentRecord]:
        return [assignment_from_row(row, vocabulary) for row in rows.values(*ASSIGNMENT_COLUMNS)[:most]]

    agent.refresh_from_db()
    live = Assignment.objects.filter(ticket__agent=agent, ticket__status__in=LIVE, ended_at=None)
    shown = records(live.order_by("-status", "pk"), MOST_SHOWN)  # Offers first, since they will not wait.
    ended = records(Assignment.objects.filter(agent=agent).exclude(ended_at=None).order_by("-pk"), RECENT)
    return Work(
        agent,
        offers=[record for record in shown if record.status == Outcome.OFFERED],
        held=[record for record in shown if record.status == Outcome.ASSIGNED],
        recent=ended,
    )
