"""One random history, played through the simulator and through the real service on PostgreSQL."""

from heapq import heapify, heappop, heappush
from random import Random

import pytest
import time_machine

from agents.inputs import AgentInput
from agents.state import active_states, profiles_of
from routing import assignments, timers
from routing.dispatch.dispatcher import Dispatcher
from routing.models import Assignment, Outcome
from routing.simulation.compare import compare
from routing.simulation.policy import Policy
from routing.simulation.scenario import Scenario, Shift, Staff
from routing.staffing import save_agent
from routing.tickets import intake, lifecycle
from routing.tickets.inputs import NewTicket
from routing.workflows.published import current_workflows
from tests.helpers import AGE, routing_steps, when
from tests.routing.simulation import floor
from tests.routing.simulation.floor import START, at
from tickets.models import Ticket
from tickets.vocabulary import current_vocabulary

TICKETS = 150
LANGUAGES, TYPES = ["en", "hi", "pt"], ["billing", "safety", "lost"]
MIN_WAIT, DUE_WITHIN, ESCALATE_AFTER = 45, 20, 65
TARGETS = {"high": 70, "urgent": 150}
GROUPS = [
    {"name": "urgent", "when": when("ticket.priority", "is", "urgent")},
    {"name": "nearly due", "due_within_seconds": DUE_WITHIN, "relax": ["type"]},
    {"name": "the rest"},
    {"name": "overflow", "min_wait_seconds": MIN_WAIT, "relax": ["language"]},
]
SCORERS = [
    AGE,
    {"scorer": "multiply", "factor": 2.5, "when": when("ticket.type", "is", "safety")},
    {"scorer": "proficiency", "ms_per_level": 9_000},
    {"scorer": "nearest_deadline", "within_seconds": 60, "ms": 30_000},
]
RANKERS = [{"ranker": name} for name in ("least_loaded", "scarce_skills_in_reserve", "longest_idle")]
ESCALATE = [{"step": "wait", "seconds": ESCALATE_AFTER}, {"step": "set", "attributes": {"priority": "urgent"}}]


def set_up(api, random):
    api.ok("PUT", "/attributes/priority", {"matched": False, "response_seconds": TARGETS})
    api.publish(GROUPS, SCORERS, rankers=RANKERS)
    api.ok("PUT", "/workflows/seniors", {"steps": routing_steps()})
    api.ok("PUT", "/workflows/escalate", {"trigger": "ticket_created", "steps": ESCALATE})
    api.ok("PUT", "/teams/seniors", {"workflow": "seniors"})
    for number in range(6):
        languages = [{"value": value, "level": random.randint(1, 5)} for value in random.sample(LANGUAGES, 2)]
        api.agent(
            f"agent-{number}",
            {"language": languages, "type": random.sample(TYPES, 2)},
            capacity=1 + number % 2,
            limits={"channel": {"chat": 1}},
            teams=["seniors"] if number == 5 else [],
            status="away",
            push=True,
        )


def history(random):
    """Times are whole milliseconds, so that they survive being written down."""

    def seconds(mean):
        return round(0.001 + random.expovariate(1 / mean), 3)

    now, tickets = 0, []
    for number in range(TICKETS):
        now += seconds(14)
        tickets.append(
            floor.ticket(
                f"ticket-{number}",
                now,
                seconds(75),
                patience=seconds(150) if random.random() < 0.3 else None,
                due=now + 25 + seconds(100) if random.random() < 0.3 else None,
                language=random.choice(LANGUAGES),
                type=random.choice(TYPES),
                priority=random.choice(["normal", "normal", "high"]),
                channel=random.choice(["chat", "email"]),
            )
        )
    states, staff = sorted(active_states()), []
    for state, profile in zip(states, profiles_of(states, current_vocabulary()), strict=True):
        edges = sorted(at(round(random.uniform(0, now), 3)) for _ in range(2))
        shifts = [Shift(at(seconds(20)), edges[0]), Shift(min(edges[1], edges[0] + (at(400) - START)), at(now + 900))]
        staff.append(Staff(profile, state.capacity, shifts))
    return Scenario(current_vocabulary(), tickets, staff)


def through_the_service(given):
    """Acts as the customers, the agents and the scheduler would. It is told nothing of what the simulator did."""
    agenda = []
    for member in given.staff:
        for start, end in member.shifts:
            agenda += [(start, "status", member.profile.id, "available"), (end, "status", member.profile.id, "away")]
    for arrival in given.arrivals:
        since = (arrival.created_at - START).total_seconds()
        agenda.append((arrival.created_at, "arrive", arrival.id))
        if arrival.patience_seconds:
            agenda.append((at(since + arrival.patience_seconds), "give up", arrival.id))
        # The scheduler sweeps all the time. These are the moments at which that could find something.
        deadlines = [since + target for target in TARGETS.values()]
        deadlines += [(arrival.due_at - START).total_seconds()] if arrival.due_at else []
        moments = [since + MIN_WAIT, since + ESCALATE_AFTER, *(due - DUE_WITHIN for due in deadlines)]
        agenda += [(at(moment), "sweep") for moment in moments]
    heapify(agenda)

    arrivals, now = {arrival.id: arrival for arrival in given.arrivals}, START
    dispatcher = Dispatcher(lambda: now)
    while agenda:
        now = agenda[0][0]
        while agenda and agenda[0][0] == now:
            match heappop(agenda)[1:]:
                case "status", agent, status:
                    save_agent(agent, AgentInput(status=status), "tests", now)
                case "arrive", name:
                    sent = NewTicket(id=name, attributes=arrivals[name].attributes, due_at=arrivals[name].due_at)
                    intake.create_ticket(sent, "tests", now)
                case "give up", name if Ticket.objects.get(external_id=name).status == "queued":
                    lifecycle.apply(name, lifecycle.cancel, "tests", now)
                case "finish", pk:
                    assignments.conclude(pk, Outcome.COMPLETED, "tests", now)
        timers.end_waits(now)
        dispatcher.follow_news()
        dispatcher.sweep()
        for pk, name in Assignment.objects.filter(status="offered").values_list("pk", "ticket__external_id"):
            assignments.accept(pk, "tests", now)
            heappush(agenda, (now + (at(arrivals[name].handle_seconds) - START), "finish", pk))
        dispatcher.follow_news()
    made = Assignment.objects.order_by("pk").values_list("ticket__external_id", "agent__external_id", "created_at")
    return [(ticket, agent, (moment - START).total_seconds()) for ticket, agent, moment in made]


@pytest.mark.parametrize("seed", [1, 2])
def test_the_same_assignments_in_the_same_order(api, seed):
    with time_machine.travel(START, tick=False):
        set_up(api, random := Random(seed))
        given = history(random)
        workflows = current_workflows()
        live = Policy("live", [*workflows.routing.values(), *workflows.on("ticket_created")])

        assert floor.assignments(given, live) == through_the_service(given)

    (run,) = compare(given, [live]).runs
    assert {group.group for group in run.by_group} == {"all", *(group["name"] for group in GROUPS)}
    assert run.abandoned == Ticket.objects.filter(status="cancelled").count() > 0
    assert run.waited > TICKETS / 4
