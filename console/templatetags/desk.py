import json
from collections.abc import Mapping

from django import template
from unfold.settings import get_config

register = template.Library()


@register.simple_tag
def admin_colors() -> dict[str, dict[str, str]]:
    """For pages in the admin's colours, without its scripts."""
    return dict(get_config()["COLORS"])


@register.filter
def pairs(mapping: Mapping[str, object]) -> list[tuple[str, str]]:
    """Names and readable values. In a template, `.items` would find a caller's key of that name first."""
    return [(name, _readable(value)) for name, value in mapping.items()]


def _readable(value: object) -> str:
    if isinstance(value, list):
        return ", ".join(map(_readable, value))
    return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)
