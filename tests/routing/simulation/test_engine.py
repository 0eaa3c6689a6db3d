import pytest

from routing.simulation.compare import compare
from routing.simulation.whatif import TeamSkill, WhatIf
from scoring.remote import RemoteFailure, stand_ins
from tests.helpers import AGE, when
from tests.routing.simulation.floor import agent, assignments, at, policy, scenario, summary, ticket
from tests.routing.simulation.generated import generated
from tickets.errors import Invalid, Unavailable

REMOTE = {"scorer": "remote", "task": "eats.score", "queue": "eats", "required": True}


def test_a_slot_that_frees_as_a_ticket_arrives_goes_to_the_older():
    tickets = [ticket("1", 0), ticket("2", 10), ticket("3", 100)]
    assert assignments(scenario(tickets, [agent("a")])) == [("1", "a", 0), ("2", "a", 100), ("3", "a", 200)]


def test_a_ticket_is_finished_after_the_shift_and_no_other_begun():
    given = scenario([ticket("1", 0), ticket("2", 60)], [agent("a", shifts=[(10, 50), (20, 40), (500, 700)])])
    assert assignments(given) == [("1", "a", 10), ("2", "a", 500)]
    assert summary(given).occupancy == 1


def test_a_minimum_wait_wakes_an_idle_agent():
    rules = policy([{"name": "own"}, {"name": "overflow", "min_wait_seconds": 90.5, "relax": ["language"]}])
    assert assignments(scenario([ticket("1", 5, language="hi")], [agent("a")]), rules) == [("1", "a", 95.5)]


def test_a_group_with_two_thresholds_waits_for_both():
    rules = policy([{"name": "late", "min_wait_seconds": 50, "due_within_seconds": 30}])
    tickets = [ticket("old enough last", 0, due=40), ticket("near last", 0, due=500), ticket("no deadline", 0)]
    given = scenario(tickets, [agent("a", capacity=3)])
    assert assignments(given, rules) == [("old enough last", "a", 50), ("near last", "a", 470)]
    assert [row.reason for row in summary(given, rules).unserved] == ["no_group"]


def test_a_ticket_workflow_wakes_an_idle_agent_and_keeps_the_earlier_miss():
    steps = [{"step": "wait", "seconds": 60}, {"step": "set", "attributes": {"language": "en"}, "due_in_seconds": 99}]
    given = scenario([ticket("1", 0, due=30, language="hi")], [agent("a", language="en")])
    assert assignments(given, policy(on_created=steps)) == [("1", "a", 60)]
    run = summary(given, policy(on_created=steps))
    assert (run.missed_targets, run.by_attribute[0].value) == (1, "hi")


def test_limits_bind():
    tickets = [ticket("1", 0, channel="chat"), ticket("2", 1, channel="chat"), ticket("3", 2, channel="email")]
    given = scenario(tickets, [agent("a", capacity=3, limits={"channel": {"chat": 1}})])
    assert assignments(given) == [("1", "a", 0), ("3", "a", 2), ("2", "a", 100)]


def test_every_ticket_is_accounted_for():
    tickets = [
        ticket("at once", 0, patience=0, priority="high"),
        ticket("just in time", 70, priority="high"),
        ticket("late", 71, priority="High"),
        ticket("leaves early", 72, patience=5, priority="high"),
        ticket("leaves late", 73, patience=50, priority="high"),
        ticket("no skill", 74, language="xx", priority="high"),
        ticket("after hours", 2000),
    ]
    run = summary(scenario(tickets, [agent("a", shifts=[(0, 1000)])], {("priority", "high"): 30}))
    assert (run.served, run.abandoned, run.never_served, run.waited) == (3, 2, 2, 2)
    assert (run.with_target, run.missed_targets) == (6, 3)
    assert (run.mean_wait_seconds, run.p50_wait_seconds, run.p90_wait_seconds) == (53, 30, 129)
    assert run.occupancy == 0.3
    assert [(row.attributes.get("language"), row.reason) for row in run.unserved] == [
        ("xx", "no_skill"),
        (None, "nobody_available"),
    ]
    assert [(row.value, row.tickets) for row in run.by_attribute if row.attribute == "priority"] == [
        ("high", 6),
        (None, 1),
    ]
    assert sum(period.tickets for period in run.timeline) == 7


def test_nobody_at_all():
    run = summary(scenario([ticket("1", 0)], []))
    assert (run.never_served, run.mean_wait_seconds, run.occupancy) == (1, None, None)


def test_work_that_outlasts_the_calendar_is_refused():
    with pytest.raises(Invalid, match="year 9999"):
        summary(scenario([ticket(str(n), 0, takes=3e9) for n in range(100)], [agent("a")]))


@pytest.fixture
def remote_tasks():
    token = stand_ins.set(tasks := {})
    yield tasks
    stand_ins.reset(token)


def test_remote_scorers_and_steps_run_only_when_asked_for(remote_tasks):
    remote_tasks["eats.score"] = lambda agent, tickets, params: [{"id": t["id"], "score": -t["score"]} for t in tickets]
    remote_tasks["classify"] = lambda ticket, params: {"attributes": {"priority": ticket["subject"]}}
    steps = [
        {
            "step": "if",
            "when": when("ticket.subject", "exists"),
            "then": [{"step": "remote", "task": "classify", "queue": "ml"}],
        }
    ]
    groups = [{"name": "urgent", "when": when("ticket.priority", "is", "urgent")}, {"name": "all"}]
    given = scenario([ticket("1", 0), ticket("2", 1), ticket("3", 2, subject="urgent"), ticket("4", 3)], [agent("a")])
    left_out, called = (policy(groups, [AGE, REMOTE], steps, call_remote) for call_remote in (False, True))

    assert [row[0] for row in assignments(given, left_out)] == ["1", "2", "3", "4"]
    assert compare(given, [left_out]).notes == ["test: remote scorers and steps were left out (classify, eats.score)."]
    assert [row[0] for row in assignments(given, called)] == ["1", "3", "4", "2"]
    assert compare(given, [called]).notes == []


def test_a_failing_remote_scorer_is_reported_and_then_stops_the_run(remote_tasks):
    def down(*arguments):
        raise RemoteFailure("timeout", "No answer.")

    remote_tasks["eats.score"] = down
    optional = policy(scorers=[AGE, REMOTE | {"required": False}], call_remote=True)
    few, many = (scenario([ticket(str(n), n) for n in range(count)], [agent("a")]) for count in (3, 30))
    assert compare(few, [optional]).notes == ["test: remote:eats.score failed 3 times and was skipped."]
    with pytest.raises(Unavailable, match="10 times in a row"):
        summary(many, optional)
    with pytest.raises(Invalid, match="required scorer"):
        summary(few, policy(scorers=[REMOTE], call_remote=True))


@pytest.mark.parametrize("factor", [0.4, 1.3, 2.5])
def test_scaled_arrivals_keep_their_quarter_hour_and_follow_the_seed(factor):
    given = scenario([ticket(str(n), n % 900, due=n % 900 + 60) for n in range(4000)], [agent("a")])
    first, again, other = (WhatIf(scale_arrivals=factor).apply(given, seed).arrivals for seed in (1, 1, 2))
    assert first == again != other
    assert len(first) == pytest.approx(4000 * factor, abs=100)
    assert all(at(0) <= a.created_at <= at(900) and (a.due_at - a.created_at).seconds == 60 for a in first)


def test_agents_added_removed_and_taught():
    tickets = [ticket(str(n), 0, language="hi", country="IN") for n in range(3)]
    staff = [agent("a", teams=["Asia"], language="en", country="IN"), agent("b", language="hi", country="IN")]
    skill = TeamSkill(team="asia", attribute="language", value="HI")
    what_if = WhatIf(add_agents={"a": 1}, remove_agents=["b"], give_skills=[skill])
    before, after = compare(scenario(tickets, staff), [policy()], what_if, baseline=True).runs
    assert [(row.agent, row.served) for row in before.by_agent] == [("a", 0), ("b", 3)]
    assert [(row.agent, row.served) for row in after.by_agent] == [("a", 2), ("a+1", 1)]


@pytest.mark.parametrize(
    ("what_if", "cause"),
    [
        (WhatIf(remove_agents=["z"]), "no agent 'z'"),
        (WhatIf(give_skills=[TeamSkill(team="z", attribute="type", value="x")]), "team 'z'"),
        (WhatIf(give_skills=[TeamSkill(team="t", attribute="priority", value="x")]), "not a skill"),
    ],
)
def test_a_what_if_that_names_nothing_is_refused(what_if, cause):
    with pytest.raises(Invalid, match=cause):
        what_if.apply(scenario([ticket("1", 0)], [agent("a", teams=["t"])]), 0)


def test_progress_rises_to_one_and_runs_do_not_affect_each_other():
    shares = []
    first, second = compare(generated(600), [policy(), policy()], on_progress=shares.append).runs
    assert first == second
    assert shares == sorted(shares)
    assert (len(shares) > 4, shares[-1]) == (True, 1)
