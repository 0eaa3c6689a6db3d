"""Pages of a large table that cost a bounded amount whatever the filter, however deep they lie."""

from collections.abc import Iterator
from typing import Any, NamedTuple

from django.db.models import F, Max, Min, QuerySet

from routing.insight.reading import without_jit

# How many primary keys one page may cover. Matching text costs several times what other tests do.
REACH = 250_000
TEXT_REACH = 100_000
INDEXED = 2**62
"""For a filter that an index answers."""
_NEAR = 20_000


class Page(NamedTuple):
    rows: list[Any]
    cursor: int | None
    """Where the next page starts, or None at the end. A page may be short, or empty, and still have one."""


def page_of(rows: QuerySet[Any, Any], limit: int, cursor: int | None, reach: int, *, newest: bool = False) -> Page:
    """The rows past `cursor`, in order of primary key."""
    ends = rows.model._default_manager.aggregate(low=Min("pk", default=0), high=Max("pk", default=0))
    step, first, last = (-1, ends["high"], ends["low"]) if newest else (1, ends["low"], ends["high"])
    start = first - step if cursor is None else step * max(step * cursor, step * first - 1)
    if step * start >= step * last:
        return Page([], None)
    near, far = start + step * min(_NEAR, reach), start + step * min(reach, abs(last - start) + _NEAR)

    def keys(past: int, up_to: int, order: Any, most: int) -> list[int]:
        inside = rows.filter(pk__range=sorted((past + step, up_to)))
        return list(inside.order_by(order.desc() if newest else order.asc()).values_list("pk", flat=True)[:most])

    with without_jit():
        found = keys(start, near, F("pk"), limit + 1)
        if len(found) <= limit and near != far:
            # Matches are rare or far off. Adding 0 keeps the planner from walking the primary key in hope of them.
            found += keys(near, far, F("pk") + 0, limit + 1 - len(found))
    page = list(rows.filter(pk__in=found[:limit]).order_by("-pk" if newest else "pk"))
    if len(found) > limit:
        return Page(page, found[limit - 1])
    return Page(page, far if step * far < step * last else None)


def pages_of(rows: QuerySet[Any, Any], limit: int, cursor: int | None, reach: int) -> Iterator[Page]:
    """Every page from `cursor` on, oldest first, each read in a short transaction of its own."""
    while True:
        yield (page := page_of(rows, limit, cursor, reach))
        if (cursor := page.cursor) is None:
            return
