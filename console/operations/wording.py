"""Figures, times and codes, as a person would say them."""

from datetime import datetime

from django.utils import timezone
from django.utils.formats import date_format

from routing.insight.census import Tally

_UNITS = (("d", 86_400), ("h", 3_600), ("min", 60), ("s", 1))

FAILURES = {
    "timeout": "timed out",
    "circuit_open": "skipped",
    "invalid": "gave a bad answer",
    "unreachable": "unreachable",
    "error": "failed",
}


def duration(seconds: float) -> str:
    """The two largest units, such as `3 h 5 min`."""
    sign, seconds = "−" if seconds < 0 else "", abs(seconds)
    if 0 < seconds < 0.9995:
        return f"{sign}{seconds * 1000:.3g} ms"
    if seconds > 1000 * 365 * 86_400:
        return f"{sign}over 1,000 years"
    parts: list[str] = []
    left = round(seconds)
    for unit, size in _UNITS:
        count, left = divmod(left, size)
        if count or parts:
            parts.append(f"{count:,} {unit}" if count else "")
    return sign + (" ".join(parts[:2]).strip() or "0 s")


def moment(at: datetime) -> str:
    local = timezone.localtime(at)
    return date_format(local, "j M, H:i:s T" if local.year == timezone.localdate().year else "j M Y, H:i T")


def amount(tally: Tally) -> str:
    """An estimate is marked, and keeps only the digits that mean something."""
    return about(tally.waiting) if tally.estimated else f"{tally.waiting:,}"


def about(number: int) -> str:
    return f"≈ {round(number, 2 - len(str(number))):,}"
