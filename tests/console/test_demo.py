from django.utils import timezone

from console.demo import activity
from routing.models import Assignment
from routing.simulation.history import scenario_of
from routing.simulation.policy import Policy
from routing.simulation.scenario import Shift
from routing.workflows.published import current_workflows


def test_the_generated_floor_routes_by_every_kind_of_priority(api, monkeypatch):
    monkeypatch.setattr(activity, "HISTORY", activity.HISTORY / 4)
    activity.Activity(seed=1).make_history(timezone.now())

    groups = set(Assignment.objects.values_list("group", flat=True))
    assert groups >= {"safety", "escalated", "chat", "new drivers", "everything else"}
    assert api.read("/unroutable")["results"][0]["missing"] == {"language": ["fr"]}


def test_a_simulation_finds_the_agents_present_for_the_generated_past(db, monkeypatch):
    monkeypatch.setattr(activity, "HISTORY", activity.HISTORY / 45)
    activity.Activity(seed=1).make_history(now := timezone.now())

    live = Policy("live", [current_workflows().default])
    period = Shift(now - activity.HISTORY, now)
    given = scenario_of(period, live, always_present=False, handle_seconds=300, with_content=False)

    assert {member.shifts[0].start <= given.start for member in given.staff if member.shifts} == {True}
