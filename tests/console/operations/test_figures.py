from datetime import timedelta
from random import Random

import pytest
import time_machine
from django.utils import timezone
from hypothesis import given
from hypothesis import strategies as st

from console.operations.wording import about, duration
from routing.insight import activity, backlog, census, floor
from routing.insight.skills import SkillIndex
from routing.insight.survey import Survey
from routing.insight.unroutable import shortfalls
from tests.helpers import when
from tickets.catalog import Catalog
from tickets.vocabulary import DEFAULT_VOCABULARY


def counts(shares):
    return {share.name: share.tally.waiting for share in shares}


def test_groups_count_what_each_can_hand_out(api):
    api.agent("a", teams=["night"])
    api.publish(
        [
            {"name": "due", "due_within_seconds": 60},
            {"name": "off", "enabled": False},
            {"name": "day shift", "when": when("agent.team", "is", "day")},
            {"name": "safety", "when": when("ticket.type", "is", "safety")},
            {"name": "rest"},
            {"name": "overflow", "min_wait_seconds": 100, "relax": ["country"]},
        ]
    )
    api.ticket("safety", age=500, type="safety")
    api.ticket("due", due_in=30)
    api.ticket("plain", due_in=3000)
    (groups,) = backlog.by_group(Survey())
    assert counts(groups.shares) == {"due": 1, "day shift": 0, "safety": 1, "rest": 2, "overflow": 1}
    assert groups.shares[2].tally.oldest.isoformat()[:19] == api.read("/tickets/safety")["waiting_since"][:19]


def test_attributes_and_deadlines_count_only_waiting_tickets(api):
    api.ticket("both", due_in=-5, segment=["VIP", "new"])
    api.ticket("one", due_in=900, segment=["vip"])
    api.ticket("none", due_in=60)
    api.ticket("far", due_in=9000)
    api.ticket("paused", due_in=-5, segment=["vip"])
    api.ok("POST", "/tickets/paused/pause")
    assert counts(backlog.by_attribute(Survey(), "segment")) == {"VIP": 2, "new": 1, "": 2}
    overdue, at_risk, next_due = backlog.deadlines(Survey(), 1)
    assert (overdue.waiting, at_risk, [ticket.external_id for ticket in next_due]) == (1, 2, ["none"])


def test_a_large_backlog_is_estimated_but_rare_categories_and_ages_stay_exact(api, monkeypatch):
    api.ticket("rare", age=900, language="sw")
    api.ok("POST", "/tickets/bulk", [{"id": f"t{n}", "attributes": {"language": "en"}} for n in range(3000)])
    exact = Survey().backlog
    assert (exact.waiting, exact.estimated) == (3001, False)
    monkeypatch.setattr(census, "EXACT_UP_TO", 100)
    monkeypatch.setattr(census, "SAMPLED_PAGES", 40)
    common, rare = (share.tally for share in backlog.by_attribute(Survey(), "language"))
    assert rare == (1, exact.oldest, False)
    assert common.estimated
    assert common.waiting == pytest.approx(3000, rel=0.4)
    assert sorted(row["waiting"] for row in api.read("/unroutable")["results"]) == [1, 3000]


def test_shortfalls_gather_the_tickets_that_one_skill_would_free(api):
    api.agent("hindi", {"language": ["hi"], "country": ["IN"]})
    api.agent("english", {"language": ["en"], "country": ["US"]}, status="away")
    for number, values in enumerate([("sw", "IN"), ("sw", "US"), ("hi", "US"), ("en", "US"), ("hi", "IN")]):
        api.ticket(f"t{number}", language=values[0], country=values[1])
    assert [(r.reason, r.tally.waiting, r.missing, r.held_by_nobody, r.shared) for r in shortfalls(Survey(), 5)] == [
        ("no_skill", 2, (("language", "sw"),), True, {"language": ["sw"]}),
        ("no_skill", 1, (("country", "US"),), False, {"language": ["hi"], "country": ["US"]}),
        ("nobody_available", 1, (), False, {"language": ["en"], "country": ["US"]}),
    ]


@given(st.randoms(use_true_random=False))
def test_the_missing_skills_are_those_of_a_closest_skill_set(random: Random):
    names = ("language", "country", "segment")
    skill_sets = [{name: dict.fromkeys(random.sample("abc*", 1)) for name in names} for _ in range(5)]
    labels = {name: random.sample("abc", 2 if name == "segment" else 1) for name in names}
    index = SkillIndex([(skills, [1]) for skills in skill_sets], DEFAULT_VOCABULARY)
    missing = index.missing(1, Catalog(DEFAULT_VOCABULARY).extended([(1, labels)]))
    lacks = [{(n, v) for n in names for v in labels[n] if not {v, "*"} & skills[n].keys()} for skills in skill_sets]
    closest = [lack for lack in lacks if len(lack) == min(map(len, lacks))]
    found = {(name, value) for name, values in missing.items() for value in values}
    assert found in ([unheld] if (unheld := set.intersection(*lacks)) else closest)


def test_agents_are_counted_by_status_and_load(api):
    for name, fields in {"idle": {}, "busy": {"capacity": 3}, "full": {}, "away": {}}.items():
        api.agent(name, teams=["rides"] if name != "idle" else [], **fields)
        if name != "idle":
            api.ticket(name)
            api.next(name)
    api.ok("PATCH", "/agents/away", {"status": "away"})
    api.agent("gone", active=False)
    assert floor.staff(Survey().seats) == floor.Staff("", 1, 1, 1, 1, 0, held=3, load=2, capacity=5)
    assert floor.staff_by_team(Survey().seats) == [floor.Staff("rides", 0, 1, 1, 1, 0, held=3, load=2, capacity=4)]


def test_activity_falls_into_its_periods(api, monkeypatch):
    monkeypatch.setattr(activity, "_MARGIN", 0)
    now = timezone.now().replace(minute=30)
    with time_machine.travel(now - timedelta(hours=9), tick=False) as clock:
        api.agent("a")
        api.ok("POST", "/tickets/bulk", [{"id": f"old{n}"} for n in range(40)])
        api.ok("POST", "/tickets/bulk/actions", {"action": "cancel", "filter": {}, "confirm": True})
        clock.move_to(now - timedelta(hours=2))
        for age in (10, 20, 60):
            api.ticket(f"t{age}", age=age)
        api.drain("a")
        clock.move_to(now)
        api.ticket("new")
    periods, estimated = activity.activity(now, timedelta(hours=1), 3)
    assert [period[1:] for period in periods] == [(3, 3, 20, 52), (0, 0, None, None), (1, 0, None, None)]
    assert not estimated


def test_heavy_activity_is_estimated(api, monkeypatch):
    monkeypatch.setattr(activity, "_MARGIN", 0)
    monkeypatch.setattr(activity, "EXACT_UP_TO", 500)
    api.ok("POST", "/tickets/bulk", [{"id": f"t{n}"} for n in range(2000)])
    periods, estimated = activity.activity(timezone.now(), timedelta(hours=1), 2)
    assert estimated
    assert sum(period.arrivals for period in periods) == pytest.approx(2000, rel=0.1)


@pytest.mark.parametrize(
    ("seconds", "words"),
    [(0, "0 s"), (0.00025, "0.25 ms"), (59.7, "1 min"), (3605, "1 h"), (-90, "−1 min 30 s"), (90_000, "1 d 1 h")],
)
def test_durations(seconds, words):
    assert duration(seconds) == words


def test_an_estimate_keeps_two_digits():
    assert about(412_345) == "≈ 410,000"
