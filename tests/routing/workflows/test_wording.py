"""The schema that forms are made from, and the diffs that people read."""

import jsonschema
import pytest

from routing.workflows.diff import as_text, diff, only_changes, outline
from routing.workflows.schema import workflow_schema
from routing.workflows.validation import validate
from tests.helpers import AGE, routing_steps, when
from tests.routing.workflows.generated import generated
from tickets.vocabulary import DEFAULT_VOCABULARY


def test_the_schema_accepts_what_the_router_accepts():
    validator = jsonschema.Draft202012Validator(workflow_schema())
    for seed in range(30):
        validate(generated(seed), DEFAULT_VOCABULARY)
        validator.validate(generated(seed))


@pytest.mark.parametrize(
    ("owner", "key", "title", "unit"),
    [
        ("Add", "ms", "Head start", "milliseconds"),
        ("PriorityGroup", "due_within_seconds", "Due within", "seconds"),
        ("Multiply", "factor", "Factor", None),
    ],
)
def test_parameters_have_plain_titles_and_units(owner, key, title, unit):
    parameter = workflow_schema()["$defs"][owner]["properties"][key]
    assert (parameter["title"], parameter.get("format")) == (title, unit)


def test_a_diff_reads_as_words():
    boost = {"scorer": "add", "ms": 600_000, "when": when("ticket.country", "in", ["IN", "BR"])}
    old = {"steps": routing_steps(scorers=[AGE])}
    new = {"settings": {"hold_seconds": 5400}, "steps": routing_steps(scorers=[AGE | {"enabled": False}, boost])}
    assert [line for line in as_text(diff(old, new)).splitlines() if line[0] != " "] == [
        "+ Settings:",
        "+   time to finish 90 minutes",
        "-       Age",
        "+       Age: switched off",
        '+       Add: head start 10 minutes, when ticket country is one of "IN", "BR"',
    ]


def changed_once(node):
    """Every workflow that differs from this one in one number, text or switch."""
    if isinstance(node, dict):
        for key, value in node.items():
            yield from (node | {key: other} for other in changed_once(value))
    elif isinstance(node, list):
        for at, value in enumerate(node):
            yield from ([*node[:at], other, *node[at + 1 :]] for other in changed_once(value))
    elif node is not None:
        yield (not node) if isinstance(node, bool) else node + ("x" if isinstance(node, str) else 1)


def test_no_change_is_missing_from_a_diff():
    for seed in range(12):
        before = list(outline(generated(seed)))
        assert all(list(outline(other)) != before for other in changed_once(generated(seed)))


def test_a_short_diff_keeps_the_way_to_each_change():
    old = {"trigger": "agent_requests_ticket", "steps": routing_steps(scorers=[AGE])}
    new = {"settings": {}, "steps": routing_steps(scorers=[AGE, {"scorer": "multiply", "factor": 2}])}
    assert [text.strip() for _, text in only_changes(diff(old, new))] == [
        "Steps:",
        "Score",
        "Scorers:",
        "Multiply: factor 2",
    ]
