"""Short ways to write a scenario. Times are seconds after START."""

from datetime import UTC, datetime, timedelta

from agents.profile import Profile
from routing.simulation.compare import compare
from routing.simulation.engine import play
from routing.simulation.policy import Policy
from routing.simulation.scenario import Arrival, Scenario, Shift, Staff
from routing.simulation.trace import Fate
from routing.workflows.definition import Version
from routing.workflows.validation import validate
from tests.helpers import AGE, routing_steps
from tickets.vocabulary import DEFAULT_VOCABULARY, Vocabulary

START = datetime(1999, 2, 1, 9, tzinfo=UTC)


def at(seconds):
    return START + timedelta(seconds=seconds)


def ticket(name, arrives, takes=100, patience=None, due=None, subject="", **attributes):
    labels = {key: [value] if isinstance(value, str) else value for key, value in attributes.items()}
    return Arrival(name, at(arrives), labels, takes, patience, None if due is None else at(due), subject)


def agent(name, capacity=1, shifts=None, teams=(), limits=None, **skills):
    skill_sets = [{key: dict.fromkeys(values.split("|")) for key, values in skills.items()}]
    return capacity, shifts, {"id": name, "skill_sets": skill_sets, "teams": teams, "limits": limits}


def scenario(tickets, agents, targets=None):
    vocabulary = Vocabulary(DEFAULT_VOCABULARY.kinds, {}, targets or {})
    staff = [
        Staff(Profile.build(vocabulary, pk=pk, **fields), capacity, shifts and [Shift(*map(at, s)) for s in shifts])
        for pk, (capacity, shifts, fields) in enumerate(agents, 1)
    ]
    return Scenario(vocabulary, tickets, staff)


def policy(groups=({"name": "all"},), scorers=(AGE,), on_created=None, call_remote=False, **settings):
    routing = validate({"settings": settings, "steps": routing_steps(groups, scorers)}, DEFAULT_VOCABULARY)
    flows = [{"trigger": "ticket_created", "steps": on_created}] if on_created else []
    others = [Version("intake", validate(raw, DEFAULT_VOCABULARY)) for raw in flows]
    return Policy.of("test", routing, others, call_remote=call_remote)


def assignments(given, rules=None):
    """(ticket, agent, seconds after START), in order."""
    trace = play(given, rules or policy())
    names = {member.profile.pk: member.profile.id for member in given.staff}
    assert sorted(trace.order) == [place for place, fate in enumerate(trace.fate) if fate == Fate.SERVED]
    return [
        (
            arrival.id,
            names[trace.agent[place]],
            round((arrival.created_at - START).total_seconds() + trace.wait[place], 6),
        )
        for place in trace.order
        for arrival in [given.arrivals[place]]
    ]


def summary(given, rules=None):
    return compare(given, [rules or policy()]).runs[0]
