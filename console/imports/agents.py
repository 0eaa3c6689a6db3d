"""A file of agents. Each row is one skill set, so an agent may have several rows."""

import re
from dataclasses import dataclass, field, replace
from functools import lru_cache
from pathlib import Path
from typing import Any

from pydantic import TypeAdapter, ValidationError

from agents.inputs import AgentInput, Skill
from console.imports import cells, limits
from console.imports.columns import Field, attribute_fields, choices, plain
from console.imports.options import Options
from console.imports.sheet import Progress
from console.imports.table import Table, Values, data_in, data_keys
from tickets import limits as input_limits
from tickets.errors import Fault, faults_in
from tickets.inputs import Identifier
from tickets.text import fold_text
from tickets.vocabulary import Kind, Vocabulary

_LEVEL = re.compile(r"(.+):\s?(-?\d\d?(?:[.,]\d+)?)")
_LIMIT = re.compile(r"([^:]+):(.+)=([^=]+)")
_ID: TypeAdapter[str] = TypeAdapter(Identifier)


def agent_id(text: str) -> str:
    try:
        return _ID.validate_python(cells.identifier(text))
    except ValidationError as error:
        raise ValueError(faults_in(error)[0].message) from None


@lru_cache(maxsize=8_192)
def _skill(text: str) -> Skill:
    """`en`, or `en:4` with a level."""
    found = _LEVEL.fullmatch(text)
    if found and found[2] not in list("12345"):
        raise ValueError(f"The level in {text[:60]!r} must be a whole number from 1 to 5.")
    try:
        return Skill(value=found[1], level=int(found[2])) if found else Skill(value=text)
    except ValidationError as error:
        raise ValueError(faults_in(error)[0].message) from None


def _limit(text: str) -> tuple[str, str, int]:
    if not (found := _LIMIT.fullmatch(text[:500])):
        raise ValueError(f"Write {text[:60]!r} as ATTRIBUTE:VALUE=NUMBER, such as channel:chat=2.")
    return found[1].strip().lower(), found[2].strip(), cells.whole_number(found[3].strip())


_PRESENCE = {"available": "available, online", "away": "away, busy, on break", "offline": "offline, invisible"}
OWN_FIELDS = (
    Field("id", agent_id, ("agent id", "agent", "user id", "user name", "login", "email"), required=True),
    Field("name", None, ("agent name", "full name", "display name")),
    Field("capacity", cells.whole_number, ("max capacity", "max tickets")),
    Field("status", cells.Words("status", _PRESENCE)),
    Field("push", cells.yes_or_no("push")),
    Field("active", cells.yes_or_no("active")),
    Field("teams", None, ("team", "groups", "group"), several=True),
    Field("limits", _limit, several=True),
)
_SINGLE = ("name", "capacity", "status", "push", "active")


@dataclass
class _Draft:
    """What an agent's rows have said so far."""

    row: int
    values: Values = field(default_factory=dict)
    skills: list[dict[str, list[Skill]]] = field(default_factory=list)


class AgentFile:
    """With `new_attributes`, an unknown column is no fault but a matched attribute, which `vocabulary` then has."""

    def __init__(
        self, path: Path | str, vocabulary: Vocabulary, options: Options, *, new_attributes: bool = False
    ) -> None:
        plurals = {name: (f"{name}s", re.sub("y$", "ies", name)) for name in vocabulary.kinds}
        fields = [*OWN_FIELDS, *attribute_fields(vocabulary, OWN_FIELDS, _skill, dict(plurals))]
        self.table = table = Table(path, fields, replace(options, most_rows=min(options.most_rows, limits.AGENT_ROWS)))
        for column in table.columns:
            if column.target or not table.headers[column.positions[0]]:
                continue
            if new_attributes:
                asked = {plain(header): name for header, name in options.columns.items()}.get(plain(column.header))
                column.target = name = re.sub(r"\W+", "_", fold_text(asked or column.header))
                table.fields.setdefault(name, Field(name, _skill, several=True, attribute=name))
                vocabulary = replace(vocabulary, kinds={name: Kind(), **vocabulary.kinds})
            else:
                cause = f"It is no field or attribute, and may be a misspelt skill. {choices(column.header, fields)}"
                place = f"Row {table.header_row}, column {column.header[:60]!r}"
                table.column_faults.append(Fault(place, f"{cause} Choose one with --map COLUMN=FIELD."))
        self.vocabulary = vocabulary
        self.attributes = {f.attribute: name for name, f in table.fields.items() if f.attribute and table.has(name)}
        self.first_rows: dict[str, int] = {}
        self.data_keys = data_keys(table)
        for column in table.columns:
            if not column.target and not table.headers[column.positions[0]]:
                table.must_be_empty += column.positions

    def read(self, progress: Progress | None = None) -> dict[str, AgentInput]:
        """By id. Raises Invalid if any row is bad."""
        drafts: dict[str, _Draft] = {}
        for number, values in self.table.records(progress):
            self._add(drafts.setdefault(values["id"], _Draft(number)), number, values)
        self.first_rows = {name: draft.row for name, draft in drafts.items()}
        agents = {name: agent for name, draft in drafts.items() if (agent := self._agent(draft))}
        self.table.raise_faults()
        return agents

    def _add(self, draft: _Draft, number: int, values: Values) -> None:
        skills = {name: values.pop(target) for name, target in self.attributes.items() if target in values}
        if skills and skills not in draft.skills:
            if len(draft.skills) < input_limits.SKILL_SETS:
                draft.skills.append(skills)
            else:
                self.table.refuse(number, "id", f"An agent has at most {input_limits.SKILL_SETS} skill sets.")
        for name, value in values.items():
            if name in ("teams", "limits"):
                draft.values.setdefault(name, {}).update(dict.fromkeys(value))
            elif (first := draft.values.setdefault(name, value)) != value:
                cause = f"An earlier row of this agent, from row {draft.row} on, says {str(first)[:60]!r}."
                self.table.refuse(number, name, cause)

    def _agent(self, draft: _Draft) -> AgentInput | None:
        # What the file has no column for is left out, so that an update keeps it.
        values = draft.values
        sent: dict[str, Any] = {name: values[name] for name in _SINGLE if name in values}
        if self.table.has("teams"):
            sent["teams"] = list(values.get("teams", ()))
        if self.table.has("limits"):
            sent["limits"] = {}
            for name, value, most in values.get("limits", ()):
                sent["limits"].setdefault(name, {})[value] = most
        if self.attributes:
            sent["skills"] = draft.skills
        if self.data_keys:
            sent["data"] = data_in(values, self.data_keys)
        try:
            agent = AgentInput.model_validate(sent)
        except ValidationError as error:
            faults = faults_in(error)
        else:
            if not (faults := agent.faults(self.vocabulary)):
                return agent
        for fault in faults:
            first, *rest = re.findall(r"[^.\[\]]+", fault.field)
            target = self.attributes.get(rest[1], "") if first == "skills" and len(rest) > 1 else first
            self.table.refuse(draft.row, target, fault.message)
        return None
