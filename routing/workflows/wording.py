"""What people call a workflow's keys. Forms, by way of the schema, and diffs use the same words."""

from typing import Literal

Unit = Literal["seconds", "milliseconds"]

_UNIT_WORDS: dict[str, Unit] = {"seconds": "seconds", "ms": "milliseconds"}
_MILLISECONDS_IN = {"day": 86_400_000, "hour": 3_600_000, "minute": 60_000, "second": 1_000, "millisecond": 1}
# Only for keys whose own words would say too little.
_LABELS = {
    "ms": "Head start",
    "ms_per_level": "Head start per level",
    "seconds": "Time",
    "min_wait_seconds": "Waiting at least",
    "within_seconds": "Due within",
    "offer_seconds": "Time to accept",
    "offline_grace_seconds": "Grace when offline",
    "previous_agent_seconds": "Hold for previous agent",
    "hold_seconds": "Time to finish",
    "groups": "Priority groups",
    "relax": "Skills not demanded",
    "params": "Parameters",
    "else": "Otherwise",
}


def label(key: str) -> str:
    words = [word for word in key.split("_") if word not in _UNIT_WORDS]
    return _LABELS.get(key) or " ".join(words).capitalize() or key


def unit_of(key: str) -> Unit | None:
    """A number is a duration if its key names a unit, as `timeout_ms` does."""
    return next((_UNIT_WORDS[word] for word in key.split("_") if word in _UNIT_WORDS), None)


def duration(amount: float, unit: Unit) -> str:
    """In the largest unit that says it exactly, so that no change is rounded away."""
    milliseconds = amount * 1000 if unit == "seconds" else amount
    for name, size in _MILLISECONDS_IN.items():
        if milliseconds and milliseconds % size == 0:
            count = int(milliseconds // size)
            return f"{count} {name}{'' if abs(count) == 1 else 's'}"
    return f"{amount} {unit}"
