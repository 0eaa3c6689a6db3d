"""The workflow language: what it does, and its faults, warnings and schema."""

from copy import deepcopy

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from jsonschema import Draft202012Validator

from routing.steps.contract import RoutingStep
from routing.testing import Floor
from routing.workflows.definition import DEFAULT_WORKFLOW
from routing.workflows.schema import workflow_schema
from routing.workflows.validation import validate
from tests import strategies
from tests.helpers import AGE, fault, routing_steps, when
from tickets.errors import Invalid
from tickets.vocabulary import DEFAULT_VOCABULARY

PRIORITIZE, FETCH, SCORE, ASSIGN = routing_steps()
SENIOR = when("agent.data.years", "gte", 3)


def grouped(condition=None, **group):
    return routing_steps([{"name": "g", "when": condition, **group}])


def nested(depth):
    return {"not": nested(depth - 1)} if depth else when("ticket.type", "exists")


def only(value):
    return {"step": "prioritize", "groups": [{"name": value, "when": when("ticket.type", "is", value)}]}


@pytest.mark.parametrize(
    ("steps", "path", "says"),
    [
        ([{"step": "sort"}], "steps[0].step", "Unknown step 'sort'"),
        (routing_steps(scorers=[AGE, {"scorer": "luck"}]), "steps[2].scorers[1].scorer", "Unknown scorer"),
        (routing_steps(scorers=[{"scorer": "multiply", "factor": 0}]), "steps[2].scorers[0].factor", "greater than 0"),
        (routing_steps(scorers=[{"scorer": "add", "ms": 1e300}]), "steps[2].scorers[0].ms", "less than"),
        (routing_steps(scorers=[{"scorer": "age", "weight": 1}]), "steps[2].scorers[0].weight", "Unknown key"),
        (
            routing_steps(scorers=[{"scorer": "remote", "task": "routing.assign", "queue": "q"}]),
            "steps[2].scorers[0].task",
            "own",
        ),
        (grouped({"all": [when("ticket.colour", "exists")]}), "steps[0].groups[0].when.all[0].field", "Unknown field"),
        (grouped(when("ticket.subject", "contains", "x")), "steps[0].groups[0].when.field", "Unknown field"),
        (grouped({"not": when("ticket.type", "like", "x")}), "steps[0].groups[0].when.not.op", "'contains'"),
        (grouped(when("ticket.type", "in", "x")), "steps[0].groups[0].when.value", "a list"),
        (grouped(when("ticket.type", "gt", 10**400)), "steps[0].groups[0].when.value", "a number"),
        (grouped(relax=["colour"]), "steps[0].groups[0].relax[0]", "Unknown attribute"),
        (routing_steps([{"name": "a"}, {"name": "A"}]), "steps[0].groups[1].name", "this name"),
        ([PRIORITIZE, FETCH, SCORE], "steps", "never reaches"),
        ([PRIORITIZE, FETCH, {"step": "if", "when": SENIOR, "then": [ASSIGN]}], "steps", "never reaches"),
        ([PRIORITIZE, SCORE, FETCH, ASSIGN], "steps[1]", "Out of order"),
        ([{"step": "if", "when": SENIOR, "then": [PRIORITIZE]}, FETCH, ASSIGN], "steps[1]", "Out of order"),
        ([PRIORITIZE, FETCH, ASSIGN, SCORE], "steps[3]", "after 'assign'"),
        (
            [{"step": "if", "when": when("ticket.type", "exists")}, *routing_steps()],
            "steps[0].when.field",
            "only the agent",
        ),
        ([{"step": "wait", "seconds": 1}, *routing_steps()], "steps[0].step", "cannot use"),
        (grouped(nested(60)), "steps", "too deep"),
        (grouped(when("ticket.type", "in", ["x" * 100] * 5000)), "steps", "Too large"),
        (grouped(when("ticket.type", "is", "a\x00")), "steps", "NUL"),
    ],
)
def test_each_fault_names_its_path(api, steps, path, says):
    field, message = fault(api.put("/workflows/default", {"steps": steps}))
    assert field == path
    assert says in message
    assert api.read("/workflows/default")["version"] == 1


def test_ticket_workflows_have_their_own_steps_and_fields(api):
    def refusal(*steps, name="rules"):
        return fault(api.put(f"/workflows/{name}", {"trigger": "ticket_created", "steps": steps}))[0]

    assert refusal(FETCH) == "steps[0].step"
    assert refusal({"step": "if", "when": SENIOR}) == "steps[0].when.field"
    assert refusal({"step": "set", "attributes": {"type": ["a", "b"]}}) == "steps[0].attributes.type"
    assert refusal({"step": "wait", "seconds": 1}, name="default") == "trigger"


@pytest.mark.parametrize(
    ("groups", "warning"),
    [
        (
            [{"name": "g", "when": {"all": [when("ticket.type", "is", "a"), when("ticket.type", "is", "b")]}}],
            "never match",
        ),
        ([{"name": "all"}, {"name": "g", "min_wait_seconds": 5}], "groups above"),
        (
            [
                {"name": "t", "when": when("ticket.type", "exists")},
                {"name": "g", "when": when("ticket.type", "is", "a")},
            ],
            "groups above",
        ),
        ([{"name": "g", "when": when("ticket.type", "is", "typo")}], "No ticket or skill has the type 'typo'"),
        ([{"name": "g", "relax": ["country"], "min_wait_seconds": 5}, {"name": "all"}], "relaxes skills"),
        (
            [{"name": "g", "when": {"all": [when("ticket.segment", "is", "a"), when("ticket.segment", "is", "b")]}}],
            None,
        ),
        ([{"name": "all"}, {"name": "overflow", "relax": ["country"]}], None),
    ],
)
def test_warnings_do_not_stop_publishing(api, groups, warning):
    api.agent("a", {"type": ["a", "b"], "segment": ["a", "b"]})
    published = api.publish(groups)
    assert published["version"] == 2
    assert [warning in found["message"] for found in published["warnings"]] == ([True] if warning else [])


def test_the_default_workflow_is_warned_of_only_once_its_attributes_have_other_values(api):
    def warnings():
        return [found["message"] for found in api.ok("PUT", "/workflows/default", DEFAULT_WORKFLOW)["warnings"]]

    assert warnings() == []
    api.ticket("t", priority="P1")
    assert warnings() == ["No ticket or skill has the priority 'urgent'."]


def test_nested_branches_and_a_workflow_for_each_team(api):
    inner = {"step": "if", "when": when("agent.team", "is", "NIGHT"), "then": [only("a")], "else": [only("b")]}
    api.ok(
        "PUT",
        "/workflows/default",
        {"steps": [{"step": "if", "when": SENIOR, "then": [inner], "else": [only("c")]}, FETCH, ASSIGN]},
    )
    api.ok("PUT", "/workflows/eats", {"steps": [only("d"), FETCH, ASSIGN]})
    api.ok("PUT", "/teams/Eats", {"workflow": "eats"})
    api.agent("a", teams=["Night"], data={"years": 5})
    api.agent("b", data={"years": 3})
    api.agent("c", teams=["Night"])
    api.agent("d", teams=["Night", "Eats"], data={"years": 5})
    for value in "dcba":
        api.ticket(value, type=value)
    assert [api.drain(agent) for agent in "abcd"] == [[value] for value in "abcd"]
    assert "Eats" in fault(api.delete("/workflows/eats"), 409)[1]


def test_a_plugins_step_runs_and_one_that_raises_is_passed_over(api, plugin):
    @plugin
    class Reverse(RoutingStep):
        name = "reverse"
        fail: bool = False

        def run(self, run, backlog):
            run.groups = run.groups[::-1]
            assert not self.fail

    api.agent("a", capacity=9)
    for number in range(2):
        api.ticket(f"urgent{number}", priority="urgent")
    api.ticket("plain", age=50)
    first, *rest = DEFAULT_WORKFLOW["steps"]
    api.ok("PUT", "/workflows/default", {"steps": [first, {"step": "reverse", "fail": True}, *rest]})
    why = api.read(f"/assignments/{api.next('a')['id']}/explanation")
    assert (why["ticket"], why["scorers"][0]["scorer"], why["scorers"][0]["error"]) == (
        "urgent0",
        "step:reverse",
        "error",
    )
    api.ok("PUT", "/workflows/default", {"steps": [first, {"step": "reverse"}, *rest]})
    assert api.next("a")["ticket"]["id"] == "plain"


@settings(suppress_health_check=list(HealthCheck))
@given(strategies.groups, st.lists(strategies.built_in_scorers, max_size=3))
def test_the_json_schema_accepts_what_validation_accepts(groups, scorers):
    workflow = {
        "steps": [{"step": "if", "when": SENIOR, "then": routing_steps(groups, scorers), "else": routing_steps()}]
    }
    validate(workflow, DEFAULT_VOCABULARY)
    Draft202012Validator(workflow_schema()).validate(workflow)


def test_the_json_schema_refuses_unknown_things(api):
    schema = api.read("/workflow-schema")
    Draft202012Validator.check_schema(schema)
    for steps in ([{"step": "sort"}], routing_steps(scorers=[{"scorer": "multiply"}]), grouped({"none": []})):
        assert not Draft202012Validator(schema).is_valid({"steps": steps})


def places_in(node):
    for key, child in node.items() if isinstance(node, dict) else enumerate(node) if isinstance(node, list) else ():
        yield node, key
        yield from places_in(child)


junk = st.recursive(
    st.none()
    | st.booleans()
    | st.integers()
    | st.floats()
    | st.text(max_size=5)
    | st.sampled_from(["if", "set", "all", "in", "remote"]),
    lambda inner: (
        st.lists(inner, max_size=3) | st.dictionaries(st.sampled_from(["step", "when", "not", "any", "op", "x"]), inner)
    ),
    max_leaves=5,
)


@settings(max_examples=300, suppress_health_check=list(HealthCheck))
@given(strategies.groups, st.lists(strategies.built_in_scorers, max_size=2), st.randoms(), junk)
def test_a_damaged_workflow_is_refused_with_a_reason_or_runs(groups, scorers, random, replacement):
    workflow = deepcopy({"settings": {"offer_seconds": 5}, "steps": routing_steps(groups, scorers)})
    parent, key = random.choice(list(places_in(workflow)))
    parent[key] = replacement
    try:
        floor = Floor(workflow)
    except Invalid as error:
        refusals = error.faults
    else:
        floor.add_agent("a", skills=[{"language": ["*"]}])
        floor.add_ticket("t", attributes={"language": "hi"})
        decision, refusals = floor.next("a"), []
        assert decision is None or not any("error" in scorer for scorer in decision.explanation["scorers"])
    assert all(field and message for field, message in refusals)
