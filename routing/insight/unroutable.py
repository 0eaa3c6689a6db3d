"""The waiting tickets that nobody can take right now, and why."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from datetime import datetime
from typing import Literal

from django.utils import timezone
from pydantic import BaseModel

from agents.profile import ANY, Profile
from agents.state import active_states
from routing.backlog.postgres import POSTGRES
from routing.run import Window
from routing.seats import Seat, read_seats
from tickets.catalog import Catalog, Categories, per_catalog, union
from tickets.sql import run_sql
from tickets.vocabulary import Shown

Reason = Literal["no_skill", "no_group", "nobody_available", "all_full"]
REASONS: tuple[Reason, ...] = ("no_skill", "no_group", "nobody_available", "all_full")

_COUNTS = """
    SELECT category, waiting, oldest FROM unnest($1::bigint[]) category, LATERAL (
        SELECT count(*) AS waiting, min(waiting_since) AS oldest FROM tickets_ticket
        WHERE category_id = category AND status = 'queued' AND ready
    ) counted WHERE waiting > 0
"""


class Unroutable(BaseModel):
    attributes: Shown
    reason: Reason
    waiting: int
    oldest: datetime
    missing: dict[str, list[str]]
    """For `no_skill`: the values that nobody holds or, failing that, those that the closest agent lacks."""


@per_catalog
def _eligible(catalog: Catalog, agent: Profile) -> Categories:
    return agent.eligible(catalog)


def stuck_categories(seats: Sequence[Seat], catalog: Catalog, now: datetime) -> dict[Reason, Categories]:
    waiting = POSTGRES.waiting_categories(Window(), now) & catalog.everything

    def reach(some: Iterable[Seat], among: Categories, *, with_limits: bool = False) -> Categories:
        by_window = defaultdict(list)
        for seat in some if among else ():
            for group in seat.groups(catalog, with_limits=with_limits):
                by_window[group.window].append(group.categories)
        return union(
            union(sets) & among if window == Window() else POSTGRES.waiting_categories(window, now, union(sets) & among)
            for window, sets in by_window.items()
        )

    stuck = waiting - reach((seat for seat in seats if seat.state.has_room), waiting, with_limits=True)
    all_full = reach((seat for seat in seats if seat.state.status == "available"), stuck)
    unavailable = reach((seat for seat in seats if seat.state.status != "available"), rest := stuck - all_full)
    rest -= unavailable
    no_group = rest and rest & union(_eligible(catalog, seat.profile) for seat in seats)
    return {
        "no_skill": rest - no_group,
        "no_group": no_group,
        "nobody_available": unavailable,
        "all_full": all_full,
    }


def unroutable(
    now: datetime | None = None, *, start: int = 0, limit: int = 1_000, reasons: Sequence[Reason] = REASONS
) -> tuple[list[Unroutable], bool]:
    """A page of categories, those that need a person's action first, and whether there are more."""
    seats, catalog = read_seats(active_states())
    stuck = stuck_categories(seats, catalog, now or timezone.now())
    ordered = [(category, reason) for reason in reasons for category in stuck[reason]]
    page = dict(ordered[start : start + limit])
    profiles = [seat.profile for seat in seats]
    held = frozenset().union(*(profile.skills for profile in profiles)) if stuck["no_skill"] else frozenset()
    rows = [
        Unroutable(
            attributes=catalog.shown[category],
            reason=page[category],
            waiting=waiting,
            oldest=oldest,
            missing=missing_skills(category, catalog, profiles, held) if page[category] == "no_skill" else {},
        )
        for category, waiting, oldest in run_sql(_COUNTS, list(page))
    ]
    rows.sort(key=lambda row: (REASONS.index(row.reason), -row.waiting))
    return rows, len(ordered) > start + limit


def missing_skills(
    category: int, catalog: Catalog, profiles: Sequence[Profile], held: frozenset[tuple[str, str]]
) -> dict[str, list[str]]:
    """`held` is every (attribute, value) that anyone holds."""
    vocabulary, labels = catalog.vocabulary, catalog.labels[category]
    unheld = {
        name: [v for v in labels[name] if (name, vocabulary.key(name, v)) not in held]
        for name in labels
        if name in vocabulary.matched and (name, ANY) not in held
    }
    if any(unheld.values()):
        return {name: values for name, values in unheld.items() if values}
    closest = list(vocabulary.matched & labels.keys())
    for profile in profiles:
        if len(closest := min(closest, profile.lacks(catalog.attributes[category]), key=len)) <= 1:
            break
    return {name: list(labels[name]) for name in closest}
