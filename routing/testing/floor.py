from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from datetime import timedelta
from typing import Any, NamedTuple

from django.utils import timezone

from agents.inputs import AgentInput, stored
from agents.profile import Profile
from agents.state import AgentState
from routing.backlog.memory import MemoryBacklog
from routing.explanation import explain
from routing.run import Run
from routing.steps.contract import RoutingStep, Step, TicketStep
from routing.tickets import flows, intake
from routing.tickets.inputs import NewTicket
from routing.tickets.state import TicketState
from routing.workflows.definition import DEFAULT_NAME, DEFAULT_WORKFLOW, Version, route_for, walk
from routing.workflows.validation import validate
from scoring.remote import stand_ins
from tickets.errors import Invalid, parse
from tickets.vocabulary import DEFAULT_VOCABULARY, Vocabulary

Stubs = Mapping[str, Callable[..., Any]]


class Decision(NamedTuple):
    ticket: str
    group: str
    score: float
    explanation: dict[str, Any]


class Floor:
    """A support floor in memory, run by the product's own steps on a clock that moves only when told to.

    `tasks` stand in for remote tasks, by name. `steps` stand in for steps, by name, and get the arguments of `run`.
    """

    def __init__(
        self,
        workflow: object = DEFAULT_WORKFLOW,
        *,
        ticket_workflows: Mapping[str, object] | None = None,
        tasks: Stubs | None = None,
        steps: Stubs | None = None,
        vocabulary: Vocabulary = DEFAULT_VOCABULARY,
    ) -> None:
        self.now = timezone.now()
        self.tickets: dict[str, TicketState] = {}
        self._vocabulary, self._tasks, self._steps = vocabulary, tasks or {}, steps or {}
        self._backlog = MemoryBacklog.empty(vocabulary)
        self._routing = self._load(DEFAULT_NAME, workflow)
        self._on_arrival = [self._load(name, raw) for name, raw in (ticket_workflows or {}).items()]
        self._runs: dict[TicketState, list[flows.Progress]] = {}
        self._agents: dict[str, Profile] = {}

    def add_agent(self, agent_id: str, **fields: object) -> None:
        """Takes the fields of `PUT /agents/{id}`."""
        sent, pk = parse(AgentInput, fields), len(self._backlog.agents) + 1
        if faults := sent.faults(self._vocabulary):
            raise Invalid.of(faults)
        self._agents[agent_id] = Profile.build(
            self._vocabulary,
            pk=pk,
            id=agent_id,
            skill_sets=map(stored, sent.skills),
            **{name: getattr(sent, name) for name in ("name", "teams", "limits", "data")},
        )
        self._backlog.agents[pk] = AgentState(pk, 0, sent.status, sent.capacity, 0, 0, self.now)

    def add_ticket(self, ticket_id: str, *, age_seconds: float = 0, **fields: object) -> TicketState:
        """Takes the fields of `POST /tickets`, and runs the ticket workflows."""
        sent = parse(NewTicket, {"id": ticket_id, "created_at": self.now - timedelta(seconds=age_seconds), **fields})
        intake.check([sent], self._vocabulary, listed=False)
        ticket = self.tickets[ticket_id] = intake.arrive(sent, self._vocabulary, self.now)
        ticket.id = len(self._runs) + 1
        self._runs[ticket] = [flows.Progress.start(version, self.now) for version in self._on_arrival]
        self._take_steps(ticket)
        return ticket

    def next(self, agent_id: str) -> Decision | None:
        """Assigns the agent's next ticket. Capacity is left out, so that a test can simply ask again."""
        agent, catalog = self._agents[agent_id], self._backlog.catalog
        run = Run(agent, self._backlog.agents[agent.pk], catalog, route_for(catalog, self._routing, agent), self.now)
        with self._standing_in():
            walk(run, self._backlog)
        if run.claim is None:
            return None
        return Decision(run.candidates[0].id, run.group_name, run.candidates[0].score, explain(run))

    def wait(self, seconds: float) -> None:
        """Moves the clock, stopping at each moment at which a ticket workflow wakes."""
        end = self.now + timedelta(seconds=seconds)
        while wakes := [
            run.wake_at for runs in self._runs.values() for run in runs if run.wake_at and run.wake_at <= end
        ]:
            self.now = min(wakes)
            for ticket in self._runs:
                self._take_steps(ticket)
        self.now = end

    def history(self, ticket_id: str) -> list[dict[str, Any]]:
        """Each step that its ticket workflows have taken."""
        return [entry for run in self._runs[self.tickets[ticket_id]] for entry in run.history]

    def _take_steps(self, ticket: TicketState) -> None:
        if ticket.id in self._backlog.tickets:
            self._backlog.remove(ticket.id)
        answers: dict[flows.Progress, object] = {}
        with self._standing_in():
            while calls := flows.advance(self._runs[ticket], ticket, self._vocabulary, self.now, answers):
                answers = {call.run: call.make() for call in calls}
        if ticket.status == "queued":
            self._backlog.add(ticket)

    def _load(self, name: str, raw: object) -> Version:
        definition = validate(raw, self._vocabulary)
        for path, step in definition.step_at.items():
            if step.name in self._steps:
                definition.step_at[path] = _stub(step, self._steps[step.name])
        return Version(name, definition)

    @contextmanager
    def _standing_in(self) -> Iterator[None]:
        token = stand_ins.set(self._tasks)
        try:
            yield
        finally:
            stand_ins.reset(token)


def _stub(step: Step, function: Callable[..., Any]) -> Step:
    base: type[Step] = type(step) if isinstance(step, RoutingStep) else TicketStep

    class Stub(base):  # type: ignore[valid-type, misc]
        name = step.name

        def run(self, *arguments: object) -> Any:
            return function(*arguments)

    stub: Step = Stub.model_construct(**{name: getattr(step, name) for name in base.model_fields})
    return stub
