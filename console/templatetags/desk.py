import json
from collections.abc import Mapping

from django import template

register = template.Library()


@register.filter
def pairs(mapping: Mapping[str, object]) -> list[tuple[str, str]]:
    """Names and readable values. In a template, `.items` would find a caller's key of that name first."""
    return [(name, _readable(value)) for name, value in mapping.items()]


def _readable(value: object) -> str:
    if isinstance(value, list):
        return ", ".join(map(_readable, value))
    return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)
