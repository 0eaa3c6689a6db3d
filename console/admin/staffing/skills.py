"""Skill sets, put briefly."""

from collections.abc import Iterable, Mapping, Sequence
from itertools import islice

from django.utils.html import format_html
from django.utils.safestring import SafeString

from agents.models import SkillSet
from agents.profile import ANY
from console.admin.base import badge, badges

_VALUES = 3


def few(texts: Iterable[str], count: int) -> list[str]:
    return [*islice(texts, _VALUES), *([f"+{count - _VALUES:,}"] if count > _VALUES else [])]


def held_in_brief(name: str, held: Mapping[str, int | None]) -> str:
    if not held:
        return f"no {name}"
    return f"any {name}" if ANY in held else ", ".join(few(held, len(held)))


def skills_in_brief(skill_sets: Sequence[SkillSet]) -> SafeString:
    """The first skill set, and how many follow."""
    first = skill_sets[0].skills
    named = [held_in_brief(name, held) for name, held in first.items() if ANY not in held]
    more = len(skill_sets) - 1
    return format_html(
        '<span class="tr-badges">{}{}</span>',
        badges(named or [held_in_brief(*pair) for pair in first.items()], "accent"),
        badge(f"+{more} set{'s' if more > 1 else ''}") if more else "",
    )
