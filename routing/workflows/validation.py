"""Everything that stops a workflow from being published. Each fault names its path."""

import json
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from routing.steps.contract import If, RoutingStep, Step
from routing.steps.prioritize import Prioritize
from routing.steps.ticket import Set
from routing.workflows.definition import Definition
from scoring.conditions import Comparison
from scoring.plugins import Node
from tickets import limits
from tickets.errors import Fault, Invalid, parse, path_of
from tickets.inputs import check_json
from tickets.text import fold
from tickets.vocabulary import Vocabulary

# The last core step taken, on a path through a routing workflow.
START, PRIORITIZED, FETCHED, SCORED, ASSIGNED = range(-1, 4)
MAY_FOLLOW = {
    PRIORITIZED: {START},
    FETCHED: {PRIORITIZED},
    SCORED: {FETCHED, SCORED},
    ASSIGNED: {FETCHED, SCORED},
}
# Room for indentation, which the limit on a workflow does not count.
FILE_BYTES = 16 * limits.WORKFLOW_BYTES


def read_json(content: bytes, field: str = "") -> Any:
    if len(content) > FILE_BYTES:
        raise Invalid(f"Too large: the limit is {limits.WORKFLOW_BYTES // 1024} KB.", field)
    try:
        return json.loads(content)
    except (ValueError, RecursionError) as error:
        raise Invalid(f"This is not JSON: {error}.", field) from None


def check_size(raw: object) -> None:
    try:
        check_json(raw, depth=limits.WORKFLOW_DEPTH, size=limits.WORKFLOW_BYTES)
    except ValueError as error:
        raise Invalid(f"{error}.", "steps") from None


def validate(raw: object, vocabulary: Vocabulary) -> Definition:
    check_size(raw)
    definition = parse(Definition, raw)
    if faults := faults_of(definition, vocabulary):
        raise Invalid.of(faults)
    return definition


def faults_of(definition: Definition, vocabulary: Vocabulary) -> list[Fault]:
    routing = definition.routes_agents
    faults = [
        fault for path, node in nodes(definition) for fault in _node_faults(path, node, vocabulary, routing=routing)
    ]
    if routing:
        if _follow(definition.steps, "steps", {START}, faults):
            faults.append(Fault("steps", "A path through the workflow never reaches the step 'assign'."))
    elif definition.settings.model_fields_set:
        faults.append(Fault("settings", "Only a routing workflow has settings."))
    return faults


def nodes(node: object, path: str = "") -> Iterator[tuple[str, Node]]:
    """Every part of a workflow, with its path."""
    if isinstance(node, list):
        for at, item in enumerate(node):
            yield from nodes(item, path_of(path, at))
    elif isinstance(node, Node):
        yield path, node
        for name, field in type(node).model_fields.items():
            yield from nodes(getattr(node, name), path_of(path, field.alias or name))


def fields(vocabulary: Vocabulary, *, routing: bool) -> list[str]:
    """What a condition may read. A name that ends in a dot takes any key after it."""
    ticket = [f"ticket.{name}" for name in vocabulary.kinds]
    if routing:
        return [*ticket, *(f"agent.{name}" for name in vocabulary.kinds), "agent.team", "agent.data."]
    return [*ticket, "ticket.subject", "ticket.status", "ticket.data."]


def _node_faults(path: str, node: Node, vocabulary: Vocabulary, *, routing: bool) -> Iterable[Fault]:
    match node:
        case If() if routing:
            return [
                Fault(f"{inner}.field", "A routing 'if' reads only the agent. Use a group for tickets.")
                for inner, part in nodes(node.when, f"{path}.when")
                if isinstance(part, Comparison) and part.subject == "ticket"
            ]
        case Step() if not isinstance(node, If) and isinstance(node, RoutingStep) != routing and node.name != "missing":
            kind = "routing" if routing else "ticket"
            return [Fault(f"{path}.step", f"A {kind} workflow cannot use the step {node.name!r}.")]
        case Comparison():
            return _field_faults(path, node.field, fields(vocabulary, routing=routing))
        case Prioritize():
            return _group_faults(path, node, vocabulary)
        case Set():
            return _set_faults(path, node, vocabulary)
    return []


def _field_faults(path: str, field: str, known: list[str]) -> Iterator[Fault]:
    if not any(field.startswith(name) and field != name if name[-1] == "." else field == name for name in known):
        choices = ", ".join(f"{name}<key>" if name[-1] == "." else name for name in known)
        yield Fault(f"{path}.field", f"Unknown field {field!r}. Choose from: {choices}.")


def _group_faults(path: str, step: Prioritize, vocabulary: Vocabulary) -> Iterator[Fault]:
    names = [fold(group.name) for group in step.groups]
    for at, group in enumerate(step.groups):
        if names[at] in names[:at]:
            yield Fault(path_of(path, "groups", at, "name"), "An earlier group has this name.")
        for place, name in enumerate(group.relax):
            for fault in vocabulary.unknown([name]):
                yield Fault(path_of(path, "groups", at, "relax", place), fault.message)


def _set_faults(path: str, step: Set, vocabulary: Vocabulary) -> Iterator[Fault]:
    yield from vocabulary.faults(step.attributes, path, "attributes")
    yield from vocabulary.unknown(step.add, path, "add")
    for name in step.add:
        if name in vocabulary.kinds and not vocabulary.kinds[name].multiple:
            yield Fault(path_of(path, "add", name), "This attribute takes one value. Use 'attributes'.")


def _follow(steps: Sequence[Step], prefix: str, stages: set[int], faults: list[Fault]) -> set[int]:
    """The stages at which paths leave these steps without assigning. A set, since paths double at each `if`."""
    for at, step in enumerate(steps):
        path = path_of(prefix, at)
        if not stages:
            faults.append(Fault(path, "Out of order: nothing runs after 'assign'."))
            break
        if isinstance(step, If):
            then = _follow(step.then, f"{path}.then", stages, faults)
            stages = then | _follow(step.otherwise, f"{path}.else", stages, faults)
        elif isinstance(step, RoutingStep) and step.stage is not None:
            if not stages <= MAY_FOLLOW[step.stage]:
                faults.append(Fault(path, "Out of order: every path runs prioritize, fetch, score, assign."))
            stages = {step.stage} - {ASSIGNED}
    return stages
