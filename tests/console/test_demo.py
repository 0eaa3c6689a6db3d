from django.utils import timezone

from console.demo import activity, organisation
from routing.models import Assignment


def test_the_generated_floor_routes_by_every_kind_of_priority(api, monkeypatch):
    monkeypatch.setattr(activity, "HISTORY", activity.HISTORY / 4)
    organisation.set_up()
    activity.Activity(seed=1).make_history(timezone.now())

    groups = set(Assignment.objects.values_list("group", flat=True))
    assert groups >= {"safety", "escalated", "chat", "new drivers", "everything else"}
    assert api.read("/unroutable")["results"][0]["missing"] == {"language": ["fr"]}
