"""CSV files of tickets and assignments, written as they are read."""

import io
from collections.abc import Callable, Iterator, Sequence
from datetime import datetime
from typing import Any

from defusedcsv import csv
from django.http import StreamingHttpResponse
from django.utils import timezone

from console.admin.tickets.listing import Selection
from routing.insight.paging import pages_of
from tickets.categories import current_catalog
from tickets.sql import jsonb

BATCH = 5_000

# Headings, and the lookups that fill them.
_TICKET = {
    "id": "external_id",
    "agent": "agent__external_id",
    **{name: name for name in ("status", "subject", "created_at", "waiting_since", "due_at", "closed_at", "data")},
}
_ASSIGNMENT = {
    "id": "id",
    "ticket": "ticket__external_id",
    "agent": "agent__external_id",
    **{name: name for name in ("status", "manual", "workflow", "workflow_version", "group", "score")},
    **{name: name for name in ("waited_seconds", "created_at", "ended_at", "reason")},
}


def _cell(value: object) -> object:
    if isinstance(value, str):
        return value.lstrip()  # A spreadsheet looks past leading white space for a formula, and defusedcsv does not.
    if isinstance(value, dict):
        return jsonb(value) if value else ""
    return value.isoformat() if isinstance(value, datetime) else value


def _download(
    name: str, selection: Selection, headings: Sequence[str], lookups: Sequence[str], cells: Callable[[list], list]
) -> StreamingHttpResponse:
    def chunks() -> Iterator[str]:
        yield "\ufeff"  # Without this mark, Excel does not read the file as UTF-8.
        rows = [list(headings)]
        for page in pages_of(selection.rows.values_list(*lookups), BATCH, None, selection.reach):
            csv.writer(text := io.StringIO()).writerows(map(_cell, row) for row in rows + cells(page.rows))
            yield text.getvalue()
            rows = []

    disposition = f'attachment; filename="{name}-{timezone.localdate()}.csv"'
    headers = {"Content-Type": "text/csv; charset=utf-8", "Content-Disposition": disposition}
    return StreamingHttpResponse(chunks(), headers=headers)


def tickets_csv(selection: Selection) -> StreamingHttpResponse:
    names = list(current_catalog().vocabulary.kinds)

    def cells(rows: list[Any]) -> list[Any]:
        shown = current_catalog().shown
        values = {
            category: [v if isinstance(v := shown[category].get(name, ""), str) else "|".join(v) for name in names]
            for category in {row[0] for row in rows}
        }
        return [(*own, *values[category]) for category, *own in rows]

    return _download("tickets", selection, [*_TICKET, *names], ["category_id", *_TICKET.values()], cells)


def assignments_csv(selection: Selection) -> StreamingHttpResponse:
    return _download("assignments", selection, list(_ASSIGNMENT), list(_ASSIGNMENT.values()), list)
