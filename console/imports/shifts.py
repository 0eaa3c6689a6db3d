"""A file of the spans in which agents are present."""

from collections.abc import Container
from datetime import datetime
from pathlib import Path
from typing import NamedTuple

from console.imports.agents import agent_id
from console.imports.columns import Field
from console.imports.options import Options
from console.imports.table import Table

FIELDS = (
    Field("agent", agent_id, ("agent id", "id"), required=True),
    Field("start", None, ("starts at", "start time", "shift start", "from"), required=True, is_date=True),
    Field("end", None, ("ends at", "end time", "shift end", "to", "until"), required=True, is_date=True),
)


class Shift(NamedTuple):
    agent: str
    start: datetime
    end: datetime


def read_shifts(path: Path | str, agents: Container[str], options: Options) -> list[Shift]:
    """Other columns are ignored. Raises Invalid if any row is bad."""
    table = Table(path, FIELDS, options)
    shifts = []
    for number, values in table.records():
        shifts.append(shift := Shift(values["agent"], values["start"], values["end"]))
        if shift.agent not in agents:
            table.refuse(number, "agent", f"There is no agent {shift.agent!r}.")
        if shift.end < shift.start:
            table.refuse(number, "end", "The shift ends before it starts.")
    return shifts
