"""Caches are keyed on these numbers and never expire, so a change governs the very next request."""

from typing import Literal, NamedTuple

from tickets.models import Revision
from tickets.sql import run_sql


class Revisions(NamedTuple):
    attributes: int
    categories: int
    workflows: int


def current_revisions() -> Revisions:
    return Revisions(*run_sql("SELECT attributes, categories, workflows FROM tickets_revision")[0])


def fresh_number() -> int:
    """A sequence never repeats a number that was rolled back, under which a process may have cached something."""
    number: int = run_sql("SELECT nextval('tickets_revision_number')")[0][0]
    return number


def advance(subject: Literal["attributes", "categories", "workflows"]) -> int:
    """Start a change to `subject`. Other changes wait until this transaction ends, so keep it short."""
    Revision.objects.select_for_update().get()  # Locking before numbering makes numbers commit in order.
    Revision.objects.update(**{subject: (number := fresh_number())})
    return number
