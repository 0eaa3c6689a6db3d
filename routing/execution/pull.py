"""An agent asks for a ticket. The hot path starts here."""

from datetime import datetime
from time import monotonic

from django.db import IntegrityError
from django.utils import timezone

from agents.state import AgentState, profiles_of, read_state
from routing.backlog.postgres import POSTGRES
from routing.execution.chain import run_eagerly
from routing.models import Assignment
from routing.records import AssignmentRecord, assignment_record, record_of_run
from routing.run import Backlog, Outdated, Request, Run, Stale, Taken
from routing.workflows.definition import Version, route_for
from routing.workflows.published import workflows_at
from tickets.categories import catalog_at
from tickets.errors import Conflict, Unavailable
from tickets.revisions import Revisions

# Each lost race means that someone else made progress, so only a fault makes a request lose for this long.
PATIENCE_SECONDS = 10


def begin(
    revisions: Revisions, state: AgentState, request: Request, now: datetime, version: Version | None = None
) -> Run:
    catalog = catalog_at(revisions)
    (agent,) = profiles_of([state], catalog.vocabulary)
    route = route_for(catalog, version or workflows_at(revisions.workflows).for_agent(agent), agent)
    return Run(agent, state, catalog, route, now, request)


def is_queued(revisions: Revisions, state: AgentState) -> bool:
    """Whether the agent's workflow asks to be run through the broker."""
    workflows = workflows_at(revisions.workflows)
    if not workflows.any_queued:
        return False
    (agent,) = profiles_of([state], catalog_at(revisions).vocabulary)
    return workflows.for_agent(agent).definition.settings.execution == "queued"


def ignores_load(revisions: Revisions, state: AgentState) -> bool:
    """Whether this state will do for as long as the agent has room. Limits and plugins' steps may read more of it."""
    if state.holding is not None:
        return False
    return all(step.stage is not None for step in begin(revisions, state, Request(), timezone.now()).route.steps)


def require_room(state: AgentState) -> None:
    if state.status != "available":
        raise Conflict(f"The agent is {state.status}, not available.", "status")
    if not state.has_room:
        raise Conflict(f"The agent is full: they hold {state.load} of {state.capacity} tickets.", "capacity")


def next_ticket(
    agent_id: str,
    request: Request = Request(),  # noqa: B008 (a named tuple is immutable)
    *,
    known: tuple[Revisions, AgentState] | None = None,
    now: datetime | None = None,
    backlog: Backlog = POSTGRES,
) -> AssignmentRecord | None:
    """Assigns the best ticket open to the agent, or returns None. `known` saves reading their state again."""
    revisions, state = known or read_state(agent_id)
    # An idempotency key is looked up only when routing assigns nothing, so a first request pays nothing for it.
    try:
        run = _route(agent_id, revisions, state, request, now, backlog)
    except (Conflict, Unavailable, IntegrityError):
        if earlier := earlier_answer(state.pk, request.idempotency_key):
            return earlier
        raise
    return record_of_run(run) or earlier_answer(state.pk, request.idempotency_key)


def _route(
    agent_id: str, revisions: Revisions, state: AgentState, request: Request, now: datetime | None, backlog: Backlog
) -> Run:
    give_up = monotonic() + PATIENCE_SECONDS
    while monotonic() < give_up:
        require_room(state)
        run = begin(revisions, state, request, now or timezone.now())
        try:
            run_eagerly(run, backlog)
        except Outdated:
            raise
        except Stale as change:
            if not isinstance(change, Taken):
                revisions, state = read_state(agent_id)
            request = request._replace(attempt=request.attempt + 1)
        else:
            return run
    raise Unavailable("Every ticket chosen for this agent went to someone else first.")


def earlier_answer(agent: int, idempotency_key: str | None) -> AssignmentRecord | None:
    if idempotency_key is None:
        return None
    earlier = Assignment.objects.filter(agent=agent, idempotency_key=idempotency_key).values_list("pk", flat=True)
    return next((assignment_record(pk) for pk in earlier), None)
