"""The waiting tickets, divided by priority group, by attribute and by deadline."""

from collections import defaultdict
from collections.abc import Iterator
from datetime import timedelta
from typing import NamedTuple

from agents.profile import Profile
from routing.insight.census import Tally, take_census
from routing.insight.survey import Survey
from routing.run import Window
from routing.steps.prioritize import Prioritize, PriorityGroup
from routing.workflows.published import current_workflows
from scoring.conditions import Comparison, select
from tickets.catalog import NO_CATEGORIES, Categories, union
from tickets.models import AWAITING_DEADLINE, AttributeValue, Ticket

AT_RISK_WITHIN = timedelta(hours=1)
MOST_AT_RISK = 10_000
_NOBODY = Profile(0, "")


class Share(NamedTuple):
    name: str
    """Empty for the tickets that lack an attribute."""
    tally: Tally


class Groups(NamedTuple):
    workflow: str
    branch: int | None
    """Which of the workflow's lists of groups this is, from 1, if it has several."""
    shares: list[Share]


class Deadlines(NamedTuple):
    overdue: Tally
    at_risk: int
    """Counted up to `MOST_AT_RISK`."""
    next_due: list[Ticket]


def by_group(survey: Survey) -> list[Groups]:
    """For the default workflow, and any other that routes an agent."""
    workflows = current_workflows()
    agents: defaultdict[Prioritize, list[Profile]] = defaultdict(list)
    for seat in survey.seats:
        agents[seat.route.prioritize].append(seat.profile)
    found = []
    for version in workflows.routing.values():
        steps = [step for step in version.definition.step_at.values() if isinstance(step, Prioritize)]
        for branch, step in enumerate(steps, 1):
            if step in agents or version is workflows.default:
                shares = list(_shares(survey, step, agents[step]))
                found.append(Groups(version.name, branch if len(steps) > 1 else None, shares))
    return sorted(found, key=lambda groups: groups.workflow != workflows.default.name)


def _shares(survey: Survey, step: Prioritize, agents: list[Profile]) -> Iterator[Share]:
    """A group leaves out what an earlier one takes whole from the same agents, since it never hands that out."""
    waiting = Categories(survey.census)
    taken: list[tuple[PriorityGroup, Categories]] = []
    for group in filter(lambda group: group.enabled, step.groups):
        askers = agents if _reads_agent(group) else [_NOBODY]
        categories = waiting & union(select(group.when, survey.catalog, agent) for agent in askers)
        categories -= union(whole for earlier, whole in taken if set(earlier.relax) >= set(group.relax))
        window = Window(group.min_wait_seconds, group.due_within_seconds)
        census = survey.census if window == Window() else take_census(categories, survey.now, window)
        taken.append((group, categories if window == Window() and not _reads_agent(group) else NO_CATEGORIES))
        yield Share(group.name, census.total(categories))


def _reads_agent(group: PriorityGroup) -> bool:
    subjects = set()

    def note(leaf: Comparison) -> bool:
        subjects.add(leaf.subject)
        return True

    if group.when:
        group.when.evaluate(note, True)
    return "agent" in subjects


def by_attribute(survey: Survey, name: str) -> list[Share]:
    """The largest first. A ticket with several values counts under each."""
    members: defaultdict[str, list[int]] = defaultdict(list)
    for values, categories in survey.catalog.by_values.get(name, {}).items():
        for key in values or [""]:
            members[key] += categories
    tallies = {key: tally for key in members if (tally := survey.census.total(members[key])).waiting}
    labels = dict(AttributeValue.objects.filter(attribute__name=name).values_list("key", "label"))
    shares = [Share(labels.get(key, key), tally) for key, tally in tallies.items()]
    return sorted(shares, key=lambda share: (-share.tally.waiting, share.name))


def deadlines(survey: Survey, shown: int) -> Deadlines:
    now = survey.now
    soon = Ticket.objects.filter(AWAITING_DEADLINE, due_at__gt=now, due_at__lte=now + AT_RISK_WITHIN).order_by("due_at")
    return Deadlines(
        overdue=take_census(Categories(survey.census), now, Window(due_within=0)).total(),
        at_risk=soon.values("due_at")[:MOST_AT_RISK].count(),
        next_due=list(soon.only("external_id", "subject", "due_at")[:shown]),
    )
