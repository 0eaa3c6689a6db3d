"""The waiting tickets that nobody can take right now, and why."""

from collections import defaultdict
from collections.abc import Sequence
from datetime import datetime
from typing import NamedTuple

from pydantic import BaseModel

from routing.insight.census import Tally, take_census
from routing.insight.survey import REASONS, Reason, Survey
from tickets.catalog import Categories
from tickets.vocabulary import Shown


class Unroutable(BaseModel):
    attributes: Shown
    reason: Reason
    waiting: int
    oldest: datetime
    missing: dict[str, list[str]]
    """For `no_skill`: the values that nobody holds or, failing that, those that the closest agent lacks."""


class Shortfall(NamedTuple):
    """Unroutable tickets that one fix would free."""

    reason: Reason
    tally: Tally
    shared: dict[str, list[str]]
    """The values that all of them have."""
    missing: tuple[tuple[str, str], ...] = ()
    held_by_nobody: bool = False
    """Otherwise some agents hold the missing values, but none together with the ticket's other ones."""


def unroutable(
    now: datetime | None = None, *, start: int = 0, limit: int = 1_000, reasons: Sequence[Reason] = REASONS
) -> tuple[list[Unroutable], bool]:
    """A page of categories, those that need a person's action first, and whether there are more."""
    survey = Survey(now)
    ordered = [(category, reason) for reason in reasons for category in survey.stuck[reason]]
    page = dict(ordered[start : start + limit])
    rows = [
        Unroutable(
            attributes=survey.catalog.shown[category],
            reason=page[category],
            waiting=tally.waiting,
            oldest=tally.oldest or survey.now,
            missing=survey.missing_skills(category) if page[category] == "no_skill" else {},
        )
        for category, tally in take_census(Categories(page), survey.now, exact=True).items()
    ]
    rows.sort(key=lambda row: (REASONS.index(row.reason), -row.waiting))
    return rows, len(ordered) > start + limit


def shortfalls(survey: Survey, most: int) -> list[Shortfall]:
    """The largest few for each reason: a row for each missing skill, and for each category of the other reasons."""
    rows = []
    for reason, categories in survey.stuck.items():
        alike: defaultdict[tuple[tuple[tuple[str, str], ...], int], list[int]] = defaultdict(list)
        for category in filter(survey.census.__contains__, categories):
            missing = survey.missing_skills(category) if reason == "no_skill" else {}
            skills = tuple((name, value) for name, values in missing.items() for value in values)
            alike[skills, 0 if skills else category].append(category)
        tallies = {key: survey.census.total(members) for key, members in alike.items()}
        for key in sorted(tallies, key=lambda key: -tallies[key].waiting)[:most]:
            skills = key[0]
            held_by_nobody = bool(skills) and not survey.anyone_holds(*skills[0])
            rows.append(Shortfall(reason, tallies[key], _shared(survey, alike[key]), skills, held_by_nobody))
    return rows


def _shared(survey: Survey, categories: list[int]) -> dict[str, list[str]]:
    vocabulary, attributes = survey.catalog.vocabulary, survey.catalog.attributes
    labels = survey.catalog.labels[categories[0]]
    shared = {
        name: [
            vocabulary.label(name, value)
            for value in labels.get(name, ())
            if all(vocabulary.key(name, value) in attributes[category].get(name, ()) for category in categories)
        ]
        for name in vocabulary.kinds
    }
    return {name: values for name, values in shared.items() if values}
