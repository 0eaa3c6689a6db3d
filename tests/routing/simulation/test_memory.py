"""The backlog's lanes and the deadline bands are shortcuts. Looking at every ticket must give the same."""

from hypothesis import given, settings
from hypothesis import strategies as st

from agents.profile import Profile
from agents.state import AgentState
from routing.backlog.memory import MemoryBacklog
from routing.run import Plan, Probe, Request, Run, Window
from routing.tickets.state import TicketState
from routing.workflows.definition import route_for, walk
from scoring.scorers.nearest_deadline import NearestDeadline
from tests.helpers import AGE
from tests.routing.simulation.floor import START, assignments, at, policy, scenario, ticket
from tests.routing.simulation.floor import agent as floor_agent
from tickets.vocabulary import DEFAULT_VOCABULARY

quick = settings(max_examples=100, derandomize=True, deadline=None, database=None)
spans = st.none() | st.integers(0, 20)
rows = st.lists(st.tuples(st.integers(0, 20), st.none() | st.integers(-5, 20), st.sampled_from("ab")), max_size=25)


def filled(rows, rules):
    backlog = MemoryBacklog.empty(DEFAULT_VOCABULARY)
    for pk, (age, due, priority) in enumerate(rows):
        due_at = None if due is None else at(due)
        backlog.add(TicketState(str(pk), at(-age), at(-age), pk, attributes={"priority": [priority]}, due_at=due_at))
    agent = Profile(1, "a")
    state = backlog.agents[1] = AgentState(1, 0, "available", 99, 0, 0, START)
    route = route_for(backlog.catalog, rules.workflows.default, agent)
    return backlog, lambda: Run(agent, state, backlog.catalog, route, START, Request(depth=1))


@quick
@given(rows, st.sets(st.integers(0, 24)), st.builds(Window, spans, spans, spans), st.none() | st.integers(1, 4))
def test_the_oldest_in_a_window(rows, removed, window, depth):
    backlog, run = filled(rows, policy())
    for pk in removed & backlog.tickets.keys():
        backlog.remove(pk)
    inside = [t for t in backlog.tickets.values() if window.admits(t.waiting_since, t.due_at, START)]
    inside.sort(key=lambda t: (t.waiting_since, t.id))

    fetched = backlog.oldest(run(), Plan([[Probe(backlog.catalog.everything, window)]], depth, with_data=False))

    assert [candidate.pk for candidate in fetched.candidates] == [t.id for t in inside[:depth]]
    assert set(backlog.waiting_categories(window, START)) == {t.category_id for t in inside}


@quick
@given(rows, st.sampled_from([-3000, 2500, 1e6]))
def test_nearest_deadline_is_exact(rows, ms):
    parameters = {"within_seconds": 12, "finest_seconds": 2, "ms": ms}
    backlog, run = filled(rows, policy(scorers=[AGE, {"scorer": NearestDeadline.name, **parameters}]))

    def rank(pk):
        age, due, _ = rows[pk]
        rises = 0 if due is None else sum(0 <= due <= edge for edge in (2, 4, 8, 12))
        return -(age * 1000 + ms * rises), -age, pk

    taken = []
    for _ in rows:
        walk(turn := run(), backlog)
        taken.append(turn.candidates[0].pk)
    assert taken == sorted(range(len(rows)), key=rank)


def test_nearest_deadline_serves_what_can_still_be_saved():
    tickets = [ticket("first", 0), ticket("lost", 1, due=50), ticket("far", 2, due=900), ticket("now", 3, due=100)]
    rules = policy(scorers=[AGE, {"scorer": "nearest_deadline"}])
    order = assignments(scenario(tickets, [floor_agent("a")]), rules)
    assert [name for name, _, _ in order] == ["first", "now", "far", "lost"]
