from datetime import datetime
from typing import Any

from django import template
from django.utils import timezone
from django.utils.formats import date_format
from django.utils.html import format_html
from django.utils.safestring import SafeString

from console.admin import base  # Not its names: the theme loads all template tags while that module is importing.
from console.operations import page, wording

register = template.Library()
register.filter("amount", wording.amount)

_TONES: dict[str, "base.Tone"] = {
    "queued": "warn",
    "offered": "accent",
    "assigned": "accent",
    "completed": "good",
    "available": "good",
    "away": "warn",
    "expired": "bad",
    "declined": "bad",
}


@register.simple_tag(takes_context=True)
def operations_view(context: template.RequestContext) -> dict[str, Any]:
    return page.operations(context.request)


@register.filter
def duration(seconds: float | None) -> str:
    return "–" if seconds is None else wording.duration(seconds)


@register.filter
def away(moment: datetime | None) -> str:
    """How far a moment is from now, in either direction."""
    if not moment:
        return "–"
    seconds = round(abs((timezone.now() - moment).total_seconds()))
    return wording.duration(seconds if seconds < 300 else seconds - seconds % 60)


@register.filter
def moment(at: datetime | None) -> SafeString | str:
    if not at:
        return "–"
    local = timezone.localtime(at)
    shown = date_format(local, "j M, H:i:s T" if local.year == timezone.localdate().year else "j M Y, H:i T")
    return format_html('<time datetime="{}">{}</time>', at.isoformat(), shown)


@register.filter
def thousands(number: float) -> str:
    return f"{number:,.0f}"


@register.filter
def failure(kind: str) -> str:
    return wording.FAILURES.get(kind, kind)


@register.filter
def status_badge(status: str) -> SafeString:
    return base.badge(status.capitalize(), _TONES.get(status, "neutral"))
