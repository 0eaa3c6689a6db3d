"""A ticket while it is being worked on, in memory."""

from dataclasses import dataclass, field
from datetime import datetime, timedelta
from typing import Any
from uuid import UUID

from scoring.conditions import Comparison, Condition
from tickets import limits
from tickets.errors import Invalid
from tickets.vocabulary import Labels, Vocabulary

_NEVER_SENT = UUID(int=0)


@dataclass(slots=True, eq=False)
class TicketState:
    """The columns of `tickets.models.Ticket`, with the values of its category in `attributes`."""

    external_id: str
    created_at: datetime
    waiting_since: datetime
    id: int = 0
    subject: str = ""
    attributes: Labels = field(default_factory=dict)
    category_id: int = 0
    data: dict[str, Any] = field(default_factory=dict)
    status: str = "queued"
    agent_id: int | None = None
    ready: bool = True
    revision: int = 0
    due_at: datetime | None = None
    due_from_target: bool = False
    deadline_missed: bool = False
    paused_at: datetime | None = None
    paused_until: datetime | None = None
    closed_at: datetime | None = None
    previous_agent_id: int | None = None
    held_until: datetime | None = None
    derived: dict[str, list[str]] = field(default_factory=dict)
    """The sender's own values of each attribute, and of `due_at`, that a workflow set. Under `data`, keys it added."""
    first_sent: UUID = _NEVER_SENT
    last_sent: UUID = _NEVER_SENT
    source_updated_at: datetime | None = None

    events: list[tuple[str, dict[str, Any]]] = field(default_factory=list)
    """Types and data, to be written with the change."""

    def meets(self, condition: Condition, vocabulary: Vocabulary) -> bool:
        def leaf(comparison: Comparison) -> bool:
            values: list[Any]
            if (key := comparison.key).startswith("data."):
                values = comparison.in_data(self.data)
            elif key in ("subject", "status"):
                values = list(filter(None, [getattr(self, key)]))
            else:
                values = [vocabulary.key(key, value) for value in self.attributes.get(key, ())]
            return comparison.test(vocabulary)(values)

        return bool(condition.evaluate(leaf, True))

    def set_attributes(self, changes: Labels, vocabulary: Vocabulary) -> None:
        """Attributes that are left out stay; one with no values is removed."""
        if faults := vocabulary.faults(changes, "attributes"):
            raise Invalid.of(faults)
        if any(len(set(values)) > limits.VALUES_PER_ATTRIBUTE for values in changes.values()):
            raise Invalid(f"An attribute takes at most {limits.VALUES_PER_ATTRIBUTE} values.", "attributes")
        merged = {**self.attributes, **changes}
        self.attributes = {name: values for name, values in merged.items() if values and name in vocabulary.kinds}
        if self.due_at is None or self.due_from_target:
            self.follow_target(vocabulary)

    def derive(self, changes: Labels, vocabulary: Vocabulary) -> None:
        """Sets attributes on a workflow's behalf. A mirror undoes that only if the helpdesk's own value changes."""
        own = {name: list(self.attributes.get(name, ())) for name in changes}
        self.set_attributes(changes, vocabulary)
        self.derived = own | self.derived

    def derive_due(self, due_at: datetime, vocabulary: Vocabulary, now: datetime) -> None:
        own = [] if self.due_at is None or self.due_from_target else [self.due_at.isoformat()]
        self.set_due(due_at, vocabulary, now)
        self.derived = {"due_at": own} | self.derived

    def derive_data(self, added: dict[str, Any]) -> None:
        self.data = self.data | added
        self.derived = self.derived | {"data": sorted({*self.derived.get("data", ()), *added})}

    def set_due(self, due_at: datetime | None, vocabulary: Vocabulary, now: datetime) -> None:
        """With None, the response target applies, if there is one."""
        if due_at is None:
            self.follow_target(vocabulary)
        elif due_at != self.due_at:
            self.skip_pause(now)  # So that resuming does not shift the new deadline by time already paused.
            self.due_at, self.due_from_target, self.deadline_missed = due_at, False, False

    def follow_target(self, vocabulary: Vocabulary) -> None:
        seconds = vocabulary.response_target(self.attributes)
        due_at = None if seconds is None else self.waiting_since + timedelta(seconds=seconds)
        if due_at != self.due_at:
            self.due_at, self.deadline_missed = due_at, False
        self.due_from_target = due_at is not None

    def skip_pause(self, now: datetime) -> None:
        """Takes the time spent paused so far out of the ticket's age and deadline."""
        if self.paused_at is not None:
            paused_for = now - self.paused_at
            self.waiting_since += paused_for
            self.due_at = self.due_at and self.due_at + paused_for
            self.paused_at = now


def own_due_at(due_at: datetime | None, from_target: bool, derived: dict[str, list[str]]) -> datetime | None:
    """The deadline that a ticket's sender gave."""
    if "due_at" in derived:
        return next(map(datetime.fromisoformat, derived["due_at"]), None)
    return None if from_target else due_at
