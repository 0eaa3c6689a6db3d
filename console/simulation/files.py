"""A scenario from files, which are read exactly as imports read them."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from datetime import UTC
from pathlib import Path
from random import Random
from shlex import quote

from agents.inputs import stored
from agents.profile import Profile
from console.imports import cells, shifts
from console.imports.agents import AgentFile
from console.imports.columns import Field, plain, target_named
from console.imports.options import Options
from console.imports.sheet import Progress
from console.imports.table import Table
from console.imports.tickets import TicketFile
from routing.simulation.scenario import Arrival, Scenario, Shift, Staff
from tickets.errors import Fault, Invalid
from tickets.text import fold
from tickets.vocabulary import DEFAULT_VOCABULARY, Kind, Labels, Vocabulary

HANDLE = Field("handle_seconds", cells.seconds, ("handle time", "handling time", "handling seconds"), required=True)
PATIENCE = Field("patience_seconds", cells.seconds, ("patience",))


@contextmanager
def reading(path: Path) -> Iterator[None]:
    """Several files are read, so each fault must say which."""
    try:
        yield
    except Invalid as error:
        faults = (Fault(", ".join(filter(None, [str(path), place])), cause) for place, cause in error.faults)
        raise Invalid.of(faults) from None
    except OSError as error:
        raise Invalid(f"{error.strerror}.", str(path)) from None


@dataclass
class ScenarioFiles:
    """Making one reads only the agents' header. Workflows can then be checked before a large file is read."""

    tickets: Path
    agents: Path
    shifts: Path | None = None
    options: Options = field(default_factory=lambda: Options(shared=True))
    targets: Mapping[tuple[str, str], float] = field(default_factory=dict)
    """Seconds, by attribute and value."""
    attributes: Sequence[str] = ()
    """More attributes that only inform workflows."""
    mean_handle_seconds: float | None = None
    """For tickets that have no handling time."""

    def __post_init__(self) -> None:
        kinds = dict(DEFAULT_VOCABULARY.kinds)
        for name in self.attributes:
            kinds.setdefault(fold(name), Kind(multiple=True, matched=False))
        with reading(self.agents):
            self._agent_file = AgentFile(self.agents, Vocabulary(kinds), self.options, new_attributes=True)
        for name in self._agent_file.attributes:
            kinds[name] = Kind(multiple=name not in kinds or kinds[name].multiple, matched=True)
        self.vocabulary = Vocabulary(kinds, {}, {(fold(n), fold(v)): s for (n, v), s in self.targets.items()})
        if faults := self.vocabulary.unknown({name for name, _ in self.vocabulary.response_seconds}):
            raise Invalid(f"{faults[0]} Add another with --attribute NAME.", "--target")

    def read(self, *, seed: int = 0, with_content: bool = True, progress: Progress | None = None) -> Scenario:
        with reading(self.tickets):
            handle = replace(HANDLE, required=self.mean_handle_seconds is None)
            file = TicketFile(self.tickets, self.vocabulary, self.options, [handle, PATIENCE])
            file.table.fields["created_at"] = replace(file.table.fields["created_at"], required=True)
        self._check_mappings(file.table)
        notes: list[str] = []
        staff = self._staff(notes)
        with reading(self.tickets):
            if handle.required and not file.table.has(handle.name):
                cause = f"No column holds the {handle.name}. Name one with --map COLUMN={handle.name}"
                raise Invalid(f"{cause}, or give a mean with --handle-seconds.")
            arrivals = self._arrivals(file, Random(seed), notes, progress, with_content=with_content)
            notes += [
                f"The tickets have no column for the skill {name}. Name one with --map COLUMN={name}."
                for name, target in self._agent_file.attributes.items()
                if not file.table.has(target) and not file.table.has(name)
            ]
            return Scenario(self.vocabulary, arrivals, staff, notes)

    def _check_mappings(self, tickets: Table) -> None:
        """A mapping need not fit every file, but one that fits none is a slip."""
        tables = [tickets, self._agent_file.table]
        if self.shifts:
            with reading(self.shifts):
                tables.append(Table(self.shifts, shifts.FIELDS, self.options))
        columns = [(column, list(table.fields.values())) for table in tables for column in table.columns]
        for header, name in self.options.columns.items():
            if not (named := [(c, fields) for c, fields in columns if plain(c.header) == plain(header)]):
                raise Invalid(f"None of the files has a column {header!r}.", "--map")
            if not any(target_named(name, c.header, fields) for c, fields in named):
                raise Invalid(f"There is no field {name!r}. Add an attribute with --attribute {quote(name)}.", "--map")
        for name, _ in self.options.values:
            if not any(c.target and c.target == target_named(name, "", fields) for c, fields in columns):
                raise Invalid(f"No column is read as {name!r}.", "--map-value")

    def _staff(self, notes: list[str]) -> list[Staff]:
        with reading(self.agents):
            agents = self._agent_file.read()
        spans: defaultdict[str, list[Shift]] = defaultdict(list)
        if self.shifts:
            with reading(self.shifts):
                for agent, start, end in shifts.read_shifts(self.shifts, agents, self.options):
                    spans[agent].append(Shift(start.astimezone(UTC), end.astimezone(UTC)))
            if absent := sum(agent.active and name not in spans for name, agent in agents.items()):
                notes.append(f"Agents with no shift, and so never present: {absent:,}.")
        return [
            Staff(
                Profile.build(
                    self.vocabulary,
                    pk=pk,
                    id=name,
                    name=agent.name,
                    teams=agent.teams,
                    skill_sets=map(stored, agent.skills),
                    limits=agent.limits,
                    data=agent.data,
                ),
                agent.capacity,
                spans[name] if self.shifts else None,
            )
            for pk, (name, agent) in enumerate(agents.items(), 1)
            if agent.active
        ]

    def _arrivals(
        self, file: TicketFile, random: Random, notes: list[str], progress: Progress | None, *, with_content: bool
    ) -> list[Arrival]:
        arrivals, drawn = [], 0
        alike: dict[str, Labels] = {}
        for _, ticket, values in file.rows(progress):
            if (handle := values.get(HANDLE.name)) is None:
                handle, drawn = random.expovariate(1) * (self.mean_handle_seconds or 0), drawn + 1
            arrivals.append(
                Arrival(
                    ticket.id,
                    values["created_at"].astimezone(UTC),
                    alike.setdefault(repr(ticket.attributes), ticket.attributes),
                    handle,
                    values.get(PATIENCE.name),
                    ticket.due_at,
                    ticket.subject if with_content else "",
                    (with_content and ticket.data) or None,
                )
            )
        if drawn:
            notes.append(f"Handling times drawn at random, with a mean of {self.mean_handle_seconds:g} s: {drawn:,}.")
        held = {(name, fold(value)) for labels in alike.values() for name in labels for value in labels[name]}
        notes += [
            f"No ticket arrives with the {name} {value!r}, which has a target."
            for name, value in self.vocabulary.response_seconds
            if (name, value) not in held
        ]
        return arrivals
