from datetime import datetime
from typing import Any

from django import template
from django.utils import timezone
from django.utils.html import format_html
from django.utils.safestring import SafeString

from console.admin import base  # Not its names: the theme loads all template tags while that module is importing.
from console.operations import page, wording

register = template.Library()
register.filter("amount", wording.amount)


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
    return format_html('<time datetime="{}">{}</time>', at.isoformat(), wording.moment(at)) if at else "–"


@register.filter
def failure(kind: str) -> str:
    return wording.FAILURES.get(kind, kind)


@register.filter
def status_badge(status: str) -> SafeString:
    return base.status_badge(status)
