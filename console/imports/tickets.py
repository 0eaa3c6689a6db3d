"""A file of tickets."""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from pathlib import Path
from typing import Any, NamedTuple

from pydantic import ValidationError

from console.imports import cells, limits
from console.imports.columns import DATA, Field, attribute_fields
from console.imports.options import Options
from console.imports.sheet import Progress
from console.imports.table import Table, Values, data_in, data_keys
from routing.tickets.inputs import MirroredTicket
from tickets.errors import Fault, faults_in
from tickets.vocabulary import Vocabulary

# Someone's if the row names them, and otherwise nobody's yet.
_UNDER_WAY = "under way"
STATUSES = cells.Words(
    "status",
    {
        "queued": "queued, new, open, opened, reopened, to do, backlog, unassigned, offered, waiting for support, "
        "waiting on us, selected for development",
        _UNDER_WAY: "assigned, in progress, work in progress, active, in review, escalated",
        "assigned": "assigned",
        "paused": "paused, pending, hold, on hold, snoozed, blocked, waiting for customer, waiting on customer, "
        "waiting on third party, waiting for approval, pending customer, pending customer response, "
        "awaiting user info, awaiting caller, awaiting vendor, awaiting problem, awaiting evidence, awaiting change",
        "completed": "completed, complete, solved, resolved, closed, done, fixed, closed complete",
        "cancelled": "cancelled, canceled, deleted, spam, duplicate, rejected, declined, won't do, won't fix, "
        "closed incomplete, closed skipped",
    },
)

OWN_FIELDS = (
    Field("id", cells.identifier, ("ticket id", "issue key", "number", "ticket number", "key", "issue id"), True),
    Field("subject", None, ("ticket subject", "summary", "short description", "title")),
    Field("created_at", None, ("opened at", "opened", "created", "created date", "sys created on"), is_date=True),
    Field("due_at", None, ("due date", "due", "sla due"), is_date=True),
    Field("status", lru_cache(maxsize=256)(STATUSES), ("ticket status", "incident state", "state")),
    Field("agent", cells.identifier, ("agent id", "assignee", "assigned to", "assignee name", "assignee id")),
    Field("source_updated_at", None, ("updated at", "updated", "sys updated on", "sys updated at"), is_date=True),
)
_ATTRIBUTE_HEADERS: dict[str, Sequence[str]] = {
    "type": ("ticket type", "issue type"),
    "priority": ("ticket priority",),
    "channel": ("ticket channel", "via", "contact type"),
}
_ROW_BITS = limits.ROWS.bit_length() + 1


class TicketRow(NamedTuple):
    number: int
    ticket: MirroredTicket
    values: Values
    """Holds the `extra` fields, unless their cells are empty."""


class TicketFile:
    """`extra` fields are read beside the ticket, as in `Field("handle_seconds", cells.seconds, required=True)`."""

    def __init__(self, path: Path | str, vocabulary: Vocabulary, options: Options, extra: Sequence[Field] = ()) -> None:
        own = [*OWN_FIELDS, *extra]
        attributes = attribute_fields(vocabulary, own, None, _ATTRIBUTE_HEADERS)
        self.table = table = Table(path, [*own, *attributes], options)
        for column in table.columns:
            column.target = column.target or f"{DATA}.{column.header}"
        self.vocabulary = vocabulary
        self.repeated_rows = 0
        self._own = [field.name for field in OWN_FIELDS if table.has(field.name)]
        self.attributes = {field.attribute: field.name for field in attributes if table.has(field.name)}
        self.data_keys = data_keys(table)

    def rows(self, progress: Progress | None = None) -> Iterator[TicketRow]:
        """Each ticket once. Raises Invalid at the end if any row was bad, so act on none before then."""
        self.repeated_rows = 0
        # One number holds the row and a hash of its content, since there may be millions.
        seen: dict[str, int] = {}
        for number, values in self.table.records(progress):
            mark = (hash(repr(values)) >> _ROW_BITS << _ROW_BITS) | number
            if (first := seen.setdefault(values["id"], mark)) == mark:
                if ticket := self._ticket(number, values):
                    yield TicketRow(number, ticket, values)
            elif first >> _ROW_BITS == mark >> _ROW_BITS:
                self.repeated_rows += 1
            else:
                cause = f"The id {values['id'][:60]!r} is in row {first % 2**_ROW_BITS} too, with other content."
                self.table.refuse(number, "id", cause)

    def _ticket(self, number: int, values: Values) -> MirroredTicket | None:
        # What the file has no column for is left out, so that an update keeps it.
        sent: dict[str, Any] = {name: values.get(name) for name in self._own}
        if "subject" in sent:
            sent["subject"] = sent["subject"] or ""
        if self.attributes:
            sent["attributes"] = {name: values[field] for name, field in self.attributes.items() if field in values}
        if self.data_keys:
            sent["data"] = data_in(values, self.data_keys)
        if sent.get("status") == _UNDER_WAY:
            sent["status"] = "queued" if sent.get("agent", "") is None else "assigned"
        try:
            ticket = MirroredTicket.model_validate(sent)
        except ValidationError as error:
            faults = faults_in(error)
        else:
            if not (faults := self.vocabulary.faults(ticket.attributes, "attributes")):
                return ticket
        for fault in faults:
            self.table.refuse(number, *self._placed(fault, values))
        return None

    def _placed(self, fault: Fault, values: Values) -> tuple[str, str]:
        name, _, rest = fault.field.partition(".")
        if name == "attributes":
            return self.attributes.get(rest.partition("[")[0], ""), fault.message
        if name == DATA:
            texts = {target: str(values.get(target, "")) for target, _ in self.data_keys}
            worst = max(texts, key=lambda target: ("\\x00" in repr(texts[target]), len(texts[target])))
            return worst, f"{fault.message} To leave the column out, use --map COLUMN=ignore."
        return name, fault.message
