"""The types of event, and the patterns that choose among them."""

import re
from collections.abc import Sequence

from routing.models import Outcome

CUSTOM = "custom"
_FAMILIES = {
    "ticket": "created ready updated paused resumed completed cancelled reopened deadline_missed erased",
    "assignment": " ".join(Outcome.values),
    "agent": "created updated status_changed invited",
    "team": "saved deleted",
    "attribute": "saved deleted",
    "workflow": "published unpublished",
    "token": "created revoked",
    "webhook": "saved secret_rotated deleted",
}
FAMILIES = {family: names.split() for family, names in _FAMILIES.items()}


def check_pattern(pattern: str) -> str:
    """A misspelt type would match nothing, and nobody would be told."""
    family, _, name = pattern.partition(".")
    if family == CUSTOM:
        if not re.fullmatch(r"\*|[A-Za-z0-9][A-Za-z0-9_.-]*", name):
            raise ValueError("Write 'custom.*', or 'custom.' and the name that an emit step gives")
    elif family not in FAMILIES:
        raise ValueError(f"{pattern!r} is no type of event. Types start with: {', '.join([*FAMILIES, CUSTOM])}")
    elif name not in ("*", *FAMILIES[family]):
        raise ValueError(
            f"{pattern!r} is no type of event. After '{family}.' comes * or: {', '.join(FAMILIES[family])}"
        )
    return pattern


def matches(event_type: str, patterns: Sequence[str]) -> bool:
    return not patterns or event_type in patterns or f"{event_type.partition('.')[0]}.*" in patterns
