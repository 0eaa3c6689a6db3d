"""Fetches only the tickets that could win, which takes the same time whatever the backlog."""

from collections import defaultdict
from collections.abc import Hashable, Iterator, Sequence
from itertools import pairwise
from typing import TYPE_CHECKING

from agents.profile import Profile
from routing.run import Backlog, Group, Plan, Probe, Run, Stale, Window
from routing.steps.contract import RoutingStep, register
from scoring.conditions import select
from scoring.contract import Scorer
from scoring.remote import RemoteTask
from tickets.catalog import NO_CATEGORIES, Catalog, Categories, per_catalog

if TYPE_CHECKING:
    from routing.workflows.definition import Route

# Past this many attempts, a stream of new categories must not keep an agent from the work already found.
ATTEMPTS_FOR_NEW_CATEGORIES = 3


@register
class Fetch(RoutingStep):
    """Takes the waiting tickets of the first group that has any."""

    name = "fetch"
    stage = 1
    queue = "fetch"

    def run(self, run: Run, backlog: Backlog) -> None:
        if circuits := {scorer.circuit for scorer in run.route.remote_scorers}:
            run.open_circuits = tuple(name for name in circuits if not backlog.circuit_allows(name, run.now))
        plan = _plan(run.catalog, run.agent, run.groups, run.route, run.open_circuits, run.request.depth)
        run.group, run.candidates, missed_new_categories = backlog.oldest(run, plan)
        if missed_new_categories and (run.request.attempt < ATTEMPTS_FOR_NEW_CATEGORIES or not run.candidates):
            raise Stale


@per_catalog
def _plan(
    catalog: Catalog,
    agent: Profile,
    groups: tuple[Group, ...],
    route: "Route",
    open_circuits: tuple[str, ...],
    depth: int,
) -> Plan:
    scorers = [s for s in route.scorers if not (isinstance(s, RemoteTask) and s.circuit in open_circuits)]
    scopes = {scorer: select(scorer.when, catalog, agent) for scorer in scorers}
    depth = max([depth, *(scorer.shortlist or 0 for scorer in scorers)])
    # Scorers past a shortlist that applies to every ticket see only that shortlist, whatever they prefer.
    cut = next((at for at, s in enumerate(scorers) if s.shortlist and s.when is None), len(scorers))
    needs_all = route.has_plugin_after_fetch or any(not (s.oldest_first or s.shortlist) for s in scorers[:cut])

    probes = []
    drained = NO_CATEGORIES
    for group in groups:
        # A later group is reached only when earlier ones are empty, so what they took whole needs no second look.
        categories = group.categories - drained
        if group.window == Window():
            drained |= categories
        classes = [categories] if needs_all else _classes(categories, scopes, catalog, agent)
        probes.append(
            [
                Probe(members, window)
                for members in filter(None, classes)
                for window in _windows(group.window, [s for s in scorers if scopes[s].intersect(members)])
            ]
        )
    with_data = needs_all or not all(scorer.oldest_first for scorer in scorers)
    return _shared(catalog, tuple(map(tuple, probes)), None if needs_all else depth, with_data)


@per_catalog
def _shared(catalog: Catalog, groups: tuple[tuple[Probe, ...], ...], depth: int | None, with_data: bool) -> Plan:
    """Agents with the same skills get one plan, which a backlog then prepares only once."""
    return Plan(groups, depth, with_data)


def _classes(
    categories: Categories, scopes: dict[Scorer, Categories], catalog: Catalog, agent: Profile
) -> list[Categories]:
    """Splits categories until no oldest-first scorer can tell two in one class apart."""
    classes = [categories]
    for scorer, scope in scopes.items():
        if not scorer.oldest_first:
            continue
        parts = [scope & categories]
        if scorer.reads_attributes:
            alike: defaultdict[Hashable, list[int]] = defaultdict(list)
            for category in parts[0]:
                alike[_trait(scorer, agent, catalog, category)].append(category)
            parts = [Categories(members) for members in alike.values()]
        classes = [split for whole in classes for split in (whole - scope, *(whole & p for p in parts)) if split]
    return classes


def _trait(scorer: Scorer, agent: Profile, catalog: Catalog, category: int) -> Hashable:
    try:
        return "trait", hash(trait := scorer.distinguishes(agent, catalog.attributes[category])), trait
    except Exception:
        return category  # A class of its own is always right, and a broken plugin must not stop routing.


def _windows(window: Window, scorers: Sequence[Scorer]) -> Iterator[Window]:
    """Cuts a group's window wherever a scorer's treatment of a deadline changes."""
    last = window.due_within
    cuts = sorted({cut for scorer in scorers for cut in scorer.deadline_cuts() if last is None or cut < last})
    for after, within in pairwise([None, *cuts, last]):
        yield Window(window.min_wait, within, after)
