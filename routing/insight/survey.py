"""One look at the queue and the floor, from which the operations view, the API and metrics take their figures."""

from collections import defaultdict
from collections.abc import Iterable
from datetime import datetime
from functools import cached_property
from typing import Literal

from django.utils import timezone

from agents.state import active_states
from routing.backlog.postgres import POSTGRES
from routing.insight.census import Census, Tally, take_census
from routing.insight.skills import Missing, SkillIndex, skill_index
from routing.run import Window
from routing.seats import Seat, read_seats
from tickets.catalog import Categories, union

Reason = Literal["no_skill", "no_group", "nobody_available", "all_full"]
REASONS: tuple[Reason, ...] = ("no_skill", "no_group", "nobody_available", "all_full")


class Survey:
    """Each figure is read when it is first asked for, and then kept."""

    def __init__(self, now: datetime | None = None) -> None:
        self.now = now or timezone.now()
        self.seats, self.catalog = read_seats(active_states())

    @cached_property
    def census(self) -> Census:
        return take_census(self.catalog.everything, self.now)

    @cached_property
    def backlog(self) -> Tally:
        """All the waiting tickets."""
        return self.census.total()

    @cached_property
    def stuck(self) -> dict[Reason, Categories]:
        """The categories with a waiting ticket that nobody can take right now."""
        seats = self.seats
        waiting = POSTGRES.waiting_categories(Window(), self.now) & self.catalog.everything
        stuck = waiting - self._reach((seat for seat in seats if seat.state.has_room), waiting, with_limits=True)
        all_full = self._reach((seat for seat in seats if seat.state.status == "available"), stuck)
        rest = stuck - all_full
        unavailable = self._reach((seat for seat in seats if seat.state.status != "available"), rest)
        rest -= unavailable
        no_group = Categories([category for category in rest if seats and not self.missing_skills(category)])
        return {
            "no_skill": rest - no_group,
            "no_group": no_group,
            "nobody_available": unavailable,
            "all_full": all_full,
        }

    def unroutable_totals(self) -> dict[Reason, Tally]:
        return {reason: self.census.total(categories) for reason, categories in self.stuck.items()}

    def missing_skills(self, category: int) -> Missing:
        return self._skills.missing(category, self.catalog)

    def anyone_holds(self, name: str, value: str) -> bool:
        return bool(self._skills.holding((name, self.catalog.vocabulary.key(name, value))))

    @cached_property
    def _skills(self) -> SkillIndex:
        return skill_index(tuple(sorted((s.profile for s in self.seats), key=lambda p: p.pk)), self.catalog.vocabulary)

    def _reach(self, seats: Iterable[Seat], among: Categories, *, with_limits: bool = False) -> Categories:
        """Those of the categories that have a ticket in a group of one of the seats."""
        by_window = defaultdict(list)
        for seat in seats if among else ():
            for group in seat.groups(self.catalog, with_limits=with_limits):
                by_window[group.window].append(group.categories)
        reached = union(by_window.pop(Window(), ())) & among
        for window, sets in by_window.items():
            reached |= POSTGRES.waiting_categories(window, self.now, union(sets) & (among - reached))
        return reached
