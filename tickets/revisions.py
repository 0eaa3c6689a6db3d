"""Caches are keyed on these numbers and never expire, so a change governs the very next request."""

from typing import Literal, NamedTuple

from django.db.models.expressions import RawSQL

from tickets.models import Revision
from tickets.sql import run_sql


class Revisions(NamedTuple):
    attributes: int
    categories: int
    workflows: int


def current_revisions() -> Revisions:
    return Revisions(*run_sql("SELECT attributes, categories, workflows FROM tickets_revision")[0])


def advance(subject: Literal["attributes", "categories", "workflows"]) -> int:
    """Start a change to `subject`. Other changes wait until this transaction ends, so keep it short."""
    # Locking before numbering makes numbers commit in order. A sequence never repeats one that was rolled back,
    # which a process may have cached.
    row = Revision.objects.select_for_update().get()
    Revision.objects.update(**{subject: RawSQL("nextval('tickets_revision_number')", ())})
    row.refresh_from_db()
    number: int = getattr(row, subject)
    return number
