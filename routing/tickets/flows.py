"""Stepping a ticket through its ticket workflows. Touches no database, so simulations and tests use it too."""

import logging
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from typing import Any, NamedTuple

from routing.steps.contract import If, TicketStep
from routing.steps.ticket import Remote, Wait
from routing.tickets.state import TicketState
from routing.workflows.definition import Version, branch_paths
from scoring.remote import RemoteFailure
from tickets.errors import RouterError
from tickets.vocabulary import Vocabulary

logger = logging.getLogger(__name__)


@dataclass(slots=True, eq=False)
class Progress:
    """How far one ticket has come through one workflow."""

    version: Version
    started_at: datetime
    todo: list[str]
    wake_at: datetime | None
    gates: bool = True
    calling: bool = False
    history: list[dict[str, Any]] = field(default_factory=list)
    id: int | None = None

    @classmethod
    def start(cls, version: Version, now: datetime) -> "Progress":
        return cls(version, now, version.definition.first_paths(), now)

    def stop(self, now: datetime, why: str) -> None:
        self.history.append({"at": now, "path": self.todo[0] if self.todo else None, "step": "stopped", "result": why})
        self.todo, self.wake_at, self.gates, self.calling = [], None, False, False


class Call(NamedTuple):
    """A remote step that a run stands at. Whoever makes the call passes its answer back to `advance`."""

    run: Progress
    step: Remote
    ticket: dict[str, Any]

    def make(self) -> object:
        """Returns a failure instead of raising it, since a failure too is an answer."""
        try:
            return self.step.call(self.ticket)
        except RemoteFailure as failure:
            return failure


def advance(
    runs: Iterable[Progress],
    ticket: TicketState,
    vocabulary: Vocabulary,
    now: datetime,
    answers: Mapping[Progress, object] | None = None,
) -> list[Call]:
    """Takes every step that is due, in name order, and returns the remote calls that are due."""
    answers = answers or {}
    calls = []
    gatekeeper: Progress | None = None
    for run in sorted(runs, key=lambda run: run.version.name):
        if run.wake_at is None:
            continue
        is_due = run in answers or run.wake_at <= now or (run.gates and not run.calling)
        if run.gates and gatekeeper:
            # It must see what the workflows before it decide, and wakes when they do.
            run.wake_at = gatekeeper.wake_at
        elif is_due and (remote := _take_steps(run, ticket, vocabulary, now, answers)):
            calls.append(Call(run, remote, _describe(ticket, vocabulary)))
        if run.gates:
            gatekeeper = gatekeeper or run
    ticket.ready = gatekeeper is None
    return calls


def _take_steps(
    run: Progress,
    ticket: TicketState,
    vocabulary: Vocabulary,
    now: datetime,
    answers: Mapping[Progress, object],
) -> Remote | None:
    while run.todo:
        step = run.version.definition.step_at[path := run.todo[0]]
        if isinstance(step, Remote) and not (run.calling and run in answers):
            run.calling, run.wake_at = True, now
            return step
        run.todo, run.calling = run.todo[1:], False
        run.history.append(entry := {"at": now, "path": path, "step": step.name})
        if isinstance(step, Wait):
            run.wake_at, run.gates = now + timedelta(seconds=step.seconds), False
            entry["result"] = f"{step.seconds:g} seconds"
            return None
        if isinstance(step, If):
            holds = ticket.meets(step.when, vocabulary)
            run.todo = branch_paths(path, step, holds=holds) + run.todo
            entry["result"] = "then" if holds else "else"
        elif isinstance(step, Remote | TicketStep):
            entry.update(_attempt(step, ticket, vocabulary, now, answers.get(run)))
    run.wake_at, run.gates = None, False
    return None


def _attempt(
    step: Remote | TicketStep, ticket: TicketState, vocabulary: Vocabulary, now: datetime, answer: object
) -> dict[str, str]:
    """A step that fails is noted and passed over: no ticket is lost to its workflow."""
    if isinstance(answer, RemoteFailure) and isinstance(step, Remote):
        return {"error": str(answer)}
    try:
        if isinstance(step, Remote):
            step.apply(answer, ticket, vocabulary, now)
            return {}
        result = step.run(ticket, vocabulary, now)
    except (RemoteFailure, RouterError) as error:
        return {"error": str(error)}
    except Exception as error:
        logger.exception("The step %s failed", step.name)
        return {"error": f"It raised {type(error).__name__}."}
    return {"result": str(result)} if result else {}


def _describe(ticket: TicketState, vocabulary: Vocabulary) -> dict[str, Any]:
    return {
        "id": ticket.external_id,
        "subject": ticket.subject,
        "status": ticket.status,
        "created_at": ticket.created_at,
        "due_at": ticket.due_at,
        "attributes": vocabulary.shown(ticket.attributes),
        "data": ticket.data,
    }
