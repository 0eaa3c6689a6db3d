"""A workflow as an outline that someone who does not read JSON can follow, and the difference between two."""

import difflib
import json
from collections.abc import Iterator
from typing import Any, Literal, NamedTuple

from routing.models import Trigger
from routing.workflows.wording import duration, label, unit_of

OPERATORS = {
    "is": "is",
    "in": "is one of",
    "exists": "is set",
    "contains": "contains",
    "lt": "is below",
    "lte": "is at most",
    "gt": "is above",
    "gte": "is at least",
}
_KINDS = ("step", "scorer", "ranker", "name")


class Line(NamedTuple):
    change: Literal["same", "added", "removed"]
    text: str


def describe_condition(condition: Any, *, nested: bool = False) -> str:
    """Drafts come here unvalidated, so anything unexpected is shown as it is."""
    match condition:
        case {"all": list(parts)} | {"any": list(parts)} if parts and len(condition) == 1:
            word = " and " if "all" in condition else " or "
            text = word.join(describe_condition(part, nested=True) for part in parts)
            return f"({text})" if nested and len(parts) > 1 else text
        case {"not": inner} if len(condition) == 1:
            return f"not ({describe_condition(inner)})"
        case {"field": str(field), "op": str(op)}:
            value = "" if condition.get("value") is None else f" {_literal(condition['value'])}"
            return f"{field.replace('.', ' ', 1)} {OPERATORS.get(op, op)}{value}"
    return _literal(condition)


def _literal(value: Any, *, nested: bool = False) -> str:
    match value:
        case None:
            return "none"
        case bool():
            return "yes" if value else "no"
        case list() | dict():
            if isinstance(value, dict):
                parts = [f"{key} = {_literal(value[key], nested=True)}" for key in sorted(value)]
            else:
                parts = [_literal(item, nested=True) for item in value]
            return f"({', '.join(parts)})" if nested or not parts else ", ".join(parts)
    return json.dumps(value, ensure_ascii=False)


def _detail(key: str, value: Any) -> str:
    match key, value:
        case "when", dict():
            return f"when {describe_condition(value)}"
        case "enabled", bool():
            return "switched on" if value else "switched off"
        case "trigger", str() if value in Trigger.values:
            return f"Runs when {Trigger(value).label.lower()}"
        case _, int() | float() if (unit := unit_of(key)) and not isinstance(value, bool):
            return f"{label(key).lower()} {duration(value, unit)}"
    return f"{label(key).lower()} {_literal(value)}"


def outline(node: Any, indent: str = "") -> Iterator[str]:
    """One line for each step, group and scorer, with what it holds indented below."""
    if not isinstance(node, dict):
        yield indent + _literal(node)
        return
    kind = next((key for key in _KINDS if key in node), None)
    below = {
        key: value
        for key, value in sorted(node.items(), key=lambda item: (item[0] == "else", item[0]))
        if (key == "settings" and isinstance(value, dict))
        or (isinstance(value, list) and any(isinstance(item, dict) for item in value))
    }
    details = [_detail(key, value) for key, value in sorted(node.items()) if key != kind and key not in below]
    title = kind and (str(node[kind]) if kind == "name" else label(str(node[kind])))
    if head := ": ".join(filter(None, [title, ", ".join(details)])):
        yield indent + head
    for key, value in below.items():
        inner = f"{indent}  " if head and indent else indent
        yield f"{inner}{label(key)}:"
        for item in value if isinstance(value, list) else [value]:
            yield from outline(item, f"{inner}  ")


def _without_defaults(workflow: dict[str, Any]) -> dict[str, Any]:
    """Writing these out, or leaving them out, changes nothing."""
    return dict(item for item in workflow.items() if item not in (("trigger", Trigger.ROUTING), ("settings", {})))


def diff(old: Any, new: Any) -> list[Line]:
    before, after = (list(outline(_without_defaults(each))) for each in (old, new))
    lines = []
    for action, i, j, k, m in difflib.SequenceMatcher(None, before, after).get_opcodes():
        if action == "equal":
            lines += [Line("same", text) for text in before[i:j]]
        else:
            lines += [Line("removed", text) for text in before[i:j]] + [Line("added", t) for t in after[k:m]]
    return lines


def only_changes(lines: list[Line]) -> list[Line]:
    """The lines that changed, and those that they are indented under."""
    kept, depth = [], 0
    for line in reversed(lines):
        indent = len(line.text) - len(line.text.lstrip())
        if line.change != "same" or indent < depth:
            kept.append(line)
            depth = indent
    return kept[::-1]


def as_text(lines: list[Line]) -> str:
    marks = {"same": " ", "added": "+", "removed": "-"}
    return "".join(f"{marks[change]} {text}\n" for change, text in lines)
