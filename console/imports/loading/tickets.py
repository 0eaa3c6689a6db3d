import pickle
from collections import Counter
from collections.abc import Generator, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from functools import cached_property
from shlex import quote
from tempfile import TemporaryFile
from typing import IO, TypeVar

from django.db import connections

from agents.models import Agent
from console.imports.loading.summary import Stages, Summary, analyze, counted, unserved_among, unserved_now, writing
from console.imports.sheet import Progress
from console.imports.tickets import TicketFile
from routing.models import Assignment
from routing.tickets import mirror
from routing.tickets.following import Scope
from routing.tickets.inputs import MirroredTicket
from tickets.catalog import Catalog
from tickets.models import CLOSED, LIVE, Category, Ticket
from tickets.text import fold

Item = TypeVar("Item")

# A plain ticket weighs 1. Long text weighs more, which keeps a batch to some megabytes.
BATCH = 2_000
CHARACTERS_PER_WEIGHT = 4_000
# Assigning or updating a ticket locks its agent, whose next request waits for the batch to end.
LOCKING_WEIGHT = 40
FORMER_AGENT = "assignee"


def import_tickets(
    file: TicketFile, actor: str, *, update: bool = False, dry_run: bool = False, stages: Stages = lambda _: None
) -> Summary:
    with TemporaryFile(prefix="ticket-router-") as spool:
        job = _Import(file, "update_changed" if update else "keep", Summary("ticket", dry_run), spool)
        job.check(stages("Checking"))
        if dry_run:
            catalog = Catalog(file.vocabulary).extended(enumerate(map(dict, job.waiting)))
            counts = list(job.waiting.values())
            job.summary.unserved = unserved_among(catalog, lambda categories: {at: counts[at] for at in categories})
        else:
            job.write(actor, stages("Importing"))
            job.summary.unserved = unserved_now()
    return job.summary


class _Import:
    def __init__(self, file: TicketFile, existing: mirror.Existing, summary: Summary, spool: IO[bytes]) -> None:
        self.file, self.table, self.existing, self.summary = file, file.table, existing, summary
        # Checked tickets wait on disk, in the batches in which they will be written.
        self.spool, self.spooled = spool, 0
        self.statuses: Counter[str] = Counter()
        self.former_agents = 0
        self.waiting: Counter[tuple[tuple[str, tuple[str, ...]], ...]] = Counter()

    @cached_property
    def active(self) -> dict[str, bool]:
        return dict(Agent.objects.values_list("external_id", "active"))

    @cached_property
    def called(self) -> dict[str, set[str]]:
        """Exports often give an assignee's name and not their id."""
        ids: dict[str, set[str]] = {}
        for agent_id, name in Agent.objects.values_list("external_id", "name"):
            for text in (agent_id, name):
                ids.setdefault(fold(text), set()).add(agent_id)
        return ids

    def check(self, progress: Progress | None) -> None:
        """Finds every fault that writing would meet."""
        for batch in _batches(self._to_write(progress)):
            if not self.summary.dry_run:
                pickle.dump(batch, self.spool)
                self.spooled += 1
        self.table.raise_faults()
        self._take_notes()

    def _to_write(self, progress: Progress | None) -> Iterator[tuple[MirroredTicket, float]]:
        """Each with its weight in a batch."""
        for rows in _batches((row, _weight(row.ticket)) for row in self.file.rows(progress)):
            tickets = [self._with_known_agent(row.ticket) for row in rows]
            for row, ticket, result in zip(rows, tickets, mirror.preview(tickets, self.existing), strict=True):
                self.summary.results[result] += 1
                if result not in ("created", "updated"):
                    continue
                status = "assigned" if ticket.agent and ticket.status in (None, "queued") else ticket.status or "queued"
                if ticket.agent or status == "assigned":
                    self._check_agent(row.number, ticket, status)
                self.former_agents += bool(row.ticket.agent and not ticket.agent)
                if result == "created":
                    self.statuses[status] += 1
                    if status == "queued" and self.summary.dry_run:
                        self.waiting[tuple((name, tuple(values)) for name, values in ticket.attributes.items())] += 1
                yield ticket, _weight(ticket) + (LOCKING_WEIGHT if status == "assigned" or result == "updated" else 0)

    def _take_notes(self) -> None:
        notes, statuses, former = self.summary.notes, self.statuses, self.former_agents
        if statuses.keys() - {"queued"}:
            notes.append(f"New tickets by status: {', '.join(f'{n:,} {s}' for s, n in statuses.most_common())}.")
        if statuses and not self.table.has("status"):
            notes.append("No column holds the status, so every new ticket counts as open.")
        if statuses and not self.table.has("created_at"):
            notes.append("No column holds created_at, so new tickets start waiting now.")
        if former:
            notes.append(f"Unknown assignees of {counted(former, 'closed ticket')} are kept as data.{FORMER_AGENT}.")
        if self.file.repeated_rows:
            notes.append(f"Skipped {counted(self.file.repeated_rows, 'exact duplicate')} of earlier rows.")

    def _with_known_agent(self, ticket: MirroredTicket) -> MirroredTicket:
        if not ticket.agent or ticket.agent in self.active:
            return ticket
        if len(ids := self.called.get(fold(ticket.agent), ())) == 1:
            return ticket.model_copy(update={"agent": next(iter(ids))})
        if ticket.status in CLOSED:  # History is full of people who have left.
            return ticket.model_copy(update={"agent": None, "data": {FORMER_AGENT: ticket.agent, **ticket.data}})
        return ticket

    def _check_agent(self, number: int, ticket: MirroredTicket, status: str) -> None:
        if not ticket.agent:
            if not Ticket.objects.filter(external_id=ticket.id, status__in=LIVE).exists():
                cause = "The status says that someone has this ticket, but the row names no agent."
                self.table.refuse(number, "status", f"{cause} Use --map COLUMN=agent, or --map-value for the status.")
            return
        fix = f"--map-value {quote(f'agent:{ticket.agent}=ID')}"
        if ticket.agent not in self.active:
            cause = "Several agents are called" if fold(ticket.agent) in self.called else "There is no agent"
            self.table.refuse(number, "agent", f"{cause} {ticket.agent!r}. Import agents first, or use {fix}")
        elif status == "assigned" and not self.active[ticket.agent]:
            self.table.refuse(number, "agent", f"The agent {ticket.agent!r} is deactivated. Name another with {fix}")

    def write(self, actor: str, progress: Progress | None) -> None:
        results = self.summary.results
        results["created"] = results["updated"] = 0
        scope = Scope(self.file.attributes, [key for _, key in self.file.data_keys])
        self.spool.seek(0)
        with writing(), closing(self._prepared()) as batches:
            for done, batch in enumerate(batches, 1):
                results.update(mirror.write(batch, actor, self.existing, scope))
                if progress:
                    progress(done / self.spooled)
        analyze(results["created"] + results["updated"], Ticket, Category, Assignment)

    def _prepared(self) -> Generator[mirror.Batch, None, None]:
        """While PostgreSQL writes one batch, a thread prepares the next."""

        def prepare() -> mirror.Batch:
            return mirror.prepare(pickle.load(self.spool))  # noqa: S301 - this process wrote it, to a file with no name

        if not self.spooled:
            return
        batch = prepare()
        with ThreadPoolExecutor(1) as thread:
            try:
                for _ in range(self.spooled - 1):
                    following = thread.submit(prepare)
                    yield batch
                    batch = following.result()
            finally:
                thread.submit(connections.close_all)
        yield batch


def _weight(ticket: MirroredTicket) -> float:
    characters = len(ticket.subject) + sum(map(len, map(str, ticket.data.values())))
    return 1 + characters / CHARACTERS_PER_WEIGHT


def _batches(weighed: Iterable[tuple[Item, float]]) -> Iterator[list[Item]]:
    batch: list[Item] = []
    total = 0.0
    for item, weight in weighed:
        batch.append(item)
        if (total := total + weight) >= BATCH:
            yield batch
            batch, total = [], 0
    if batch:
        yield batch
