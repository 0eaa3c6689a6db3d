"""The router against an oracle that scores every ticket. The oracle shares no code with the product."""

from datetime import timedelta

import pytest
from django.db import transaction
from django.utils import timezone
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from routing.backlog import postgres
from routing.testing import Floor
from scoring.contract import Scorer
from tests import strategies
from tests.helpers import routing_steps
from tests.strategies import MATCHED


def values_of(ticket, name):
    found = ticket["attributes"].get(name, [])
    return {value.strip().lower() for value in ([found] if isinstance(found, str) else found)}


def levels_of(skills, name):
    return {skill["value"].lower(): skill["level"] or 3 for skill in skills.get(name, [])}


def covers(skills, ticket, relax=()):
    return all(
        "*" in levels_of(skills, name) or values_of(ticket, name) <= levels_of(skills, name).keys()
        for name in MATCHED
        if name not in relax
    )


def holds(condition, ticket, skill_sets):
    match condition:
        case None:
            return True
        case {"all": parts}:
            return all(holds(part, ticket, skill_sets) for part in parts)
        case {"any": parts}:
            return any(holds(part, ticket, skill_sets) for part in parts)
        case {"not": part}:
            return not holds(part, ticket, skill_sets)
    subject, name = condition["field"].split(".")
    had = values_of(ticket, name) if subject == "ticket" else {v for s in skill_sets for v in levels_of(s, name)}
    if condition["op"] == "exists":
        return bool(had)
    wanted = condition["value"] if condition["op"] == "in" else [condition["value"]]
    return any(value.strip().lower() in had or "*" in had for value in wanted)


def level(ticket, skill_sets):
    demands = [(name, value) for name in MATCHED for value in values_of(ticket, name)]
    totals = [
        sum(levels_of(skills, name).get(value) or levels_of(skills, name).get("*", 0) for name, value in demands)
        for skills in [s for s in skill_sets if covers(s, ticket)] or skill_sets
    ]
    return max(totals) / len(demands) if demands else 3


def score_of(ticket, scorers, skill_sets):
    score, due_in = 0.0, ticket["due_in"]
    for scorer in scorers:
        if scorer.get("enabled", True) and holds(scorer.get("when"), ticket, skill_sets):
            match scorer:
                case {"scorer": "age"}:
                    score += ticket["age"] * 1000
                case {"scorer": "add", "ms": ms}:
                    score += ms
                case {"scorer": "multiply", "factor": factor}:
                    score *= factor
                case {"scorer": "proficiency", "ms_per_level": ms}:
                    score += ms * level(ticket, skill_sets)
                case {"scorer": "deadline", "within_seconds": within, "ms": ms, "only_if_meetable": meetable}:
                    score += ms * (due_in is not None and due_in <= within and (due_in > 0 or not meetable))
                case {"scorer": "by_value"}:
                    score += ticket["data"]["value"] * 40_000
    return score


def is_in(group, ticket, skill_sets):
    due_within = group.get("due_within_seconds")
    return (
        group.get("enabled", True)
        and any(covers(skills, ticket, group.get("relax", ())) for skills in skill_sets)
        and holds(group.get("when"), ticket, skill_sets)
        and ticket["age"] >= group.get("min_wait_seconds", 0)
        and (due_within is None or (ticket["due_in"] is not None and ticket["due_in"] <= due_within))
    )


def oracle(tickets, skill_sets, groups, scorers):
    """(ticket, group, runners-up) for each ticket given out, until none is left."""
    waiting = dict(enumerate(tickets))
    for group in groups:
        members = [n for n, ticket in waiting.items() if is_in(group, ticket, skill_sets)]
        members.sort(key=lambda n: (-score_of(waiting[n], scorers, skill_sets), -waiting[n]["age"], n))
        for place, number in enumerate(members):
            del waiting[number]
            yield str(number), group["name"], [str(n) for n in members[place + 1 : place + 3]]


def as_sent(ticket, now):
    due_at = None if ticket["due_in"] is None else (now + timedelta(seconds=ticket["due_in"])).isoformat()
    created_at = (now - timedelta(seconds=ticket["age"])).isoformat()
    return {"created_at": created_at, "due_at": due_at, "attributes": ticket["attributes"], "data": ticket["data"]}


class ByValue(Scorer):
    """Not oldest-first, so it must be shown every ticket."""

    name = "by_value"

    def score(self, agent, candidates, now):
        return [c.score + c.data["value"] * 40_000 for c in candidates]


floors = given(
    tickets=st.lists(strategies.tickets, min_size=8, max_size=20),
    skill_sets=strategies.skill_sets,
    groups=strategies.groups,
    scorers=st.lists(st.one_of(*[strategies.built_in_scorers] * 3, strategies.scorer("by_value")), max_size=4),
)


@pytest.mark.parametrize("wide_from", [postgres.WIDE, 2], ids=["by category", "by age"])
@settings(max_examples=40, suppress_health_check=list(HealthCheck))
@floors
def test_postgres_picks_what_scoring_everything_picks(
    api, clock, plugin, monkeypatch, wide_from, tickets, skill_sets, groups, scorers
):
    plugin(ByValue)
    monkeypatch.setattr(postgres, "WIDE", wide_from)
    with transaction.atomic():
        api.agent("a", *skill_sets, capacity=100)
        api.publish(groups, scorers)
        api.ok("POST", "/tickets/bulk", [{"id": str(n), **as_sent(t, timezone.now())} for n, t in enumerate(tickets)])
        picked = []
        while assignment := api.next("a"):
            why = api.read(f"/assignments/{assignment['id']}/explanation")
            picked.append((why["ticket"], why["group"], [other["ticket"] for other in why["runners_up"]]))
        transaction.set_rollback(True)
    assert picked == list(oracle(tickets, skill_sets, groups, scorers))


@settings(max_examples=150, suppress_health_check=list(HealthCheck))
@floors
def test_memory_picks_what_scoring_everything_picks(plugin, tickets, skill_sets, groups, scorers):
    plugin(ByValue)
    floor = Floor({"steps": routing_steps(groups, scorers)})
    floor.add_agent("a", skills=skill_sets)
    for number, ticket in enumerate(tickets):
        floor.add_ticket(str(number), **as_sent(ticket, floor.now))
    picked = [
        (decision.ticket, decision.group, [other["ticket"] for other in decision.explanation["runners_up"]])
        for decision in iter(lambda: floor.next("a"), None)
    ]
    assert picked == list(oracle(tickets, skill_sets, groups, scorers))
