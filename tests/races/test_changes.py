"""Something changes while another request relies on it."""

import pytest

from routing.models import WorkflowVersion
from routing.workflows import versions
from tests.helpers import routing_steps
from tests.races import guards

AGENTS = "SELECT FROM agents_agent FOR UPDATE"
TICKETS = "SELECT FROM tickets_ticket FOR UPDATE"
FRENCH = {"language": ["fr"]}

# The lock that holds both requests, the change, the guard, and the answer that the agent should then get.
CHANGES = {
    "their skill is removed": (AGENTS, ("PATCH", "/agents/asha", {"skills": []}), guards.AGENT_IS_UNTOUCHED, 204),
    "their team's skill is removed": (AGENTS, ("PUT", "/teams/india", {"skills": []}), guards.AGENT_IS_UNTOUCHED, 204),
    "they step away": (AGENTS, ("PATCH", "/agents/asha", {"status": "away"}), guards.AGENT_IS_AVAILABLE, 409),
    "the ticket is edited": (TICKETS, ("PATCH", "/tickets/t", {"attributes": FRENCH}), guards.TICKET_IS_UNTOUCHED, 204),
    "the ticket is cancelled": (TICKETS, ("POST", "/tickets/t/cancel"), guards.TICKET_IS_UNTOUCHED, 204),
}


@pytest.mark.parametrize(("lock", "change", "guard", "status"), CHANGES.values(), ids=CHANGES)
class TestAChangeBetweenFetchAndClaim:
    @pytest.fixture
    def ask(self, live, behind, lock, change):
        def run():
            hindi = {"skills": [{"language": ["hi"]}]}
            through_team = change[1].startswith("/teams")
            live.ok("PUT", "/teams/india", hindi if through_team else {})
            live.ok("PUT", "/agents/asha", {"teams": ["india"]} if through_team else hindi)
            live.ticket("t", language="hi")
            with behind(lock) as race:
                race.enter(live.send, *change)
                race.enter(live.post, "/agents/asha/next")
            return race.statuses

        return run

    def test_is_honoured(self, ask, live, guard, status):
        assert ask() == [200, status]
        assert live.live("asha") == []

    def test_control(self, ask, live, remove, guard, status):
        remove(guard)
        assert ask() == [200, 200]
        assert live.holder("t") == ("assigned", "asha")


class TestTwoPublishesAtOnce:
    @pytest.fixture
    def publish_twice(self, behind):
        def run(api, **envelope):
            with behind("LOCK routing_workflowversion IN SHARE MODE") as race:
                for name in ("first", "second"):
                    race.enter(api.put, "/workflows/default", {"steps": routing_steps([{"name": name}]), **envelope})
            return race.statuses, sorted(WorkflowVersion.objects.values_list("number", flat=True))

        return run

    def published_group(self, api):
        return api.read("/workflows/default")["steps"][0]["groups"][0]["name"]

    def test_from_the_same_version_the_second_is_refused(self, publish_twice, live):
        assert publish_twice(live, version=1) == ([200, 409], [1, 2])
        assert self.published_group(live) == "first"

    def test_naming_no_version_both_are_kept_in_order(self, publish_twice, live):
        assert publish_twice(live) == ([200, 200], [1, 2, 3])
        assert self.published_group(live) == "second"

    def test_control_one_silently_overwrites_the_other(self, publish_twice, api, remove, monkeypatch):
        # This lock is taken in Python, so the control runs on threads of this process, where it can be taken out.
        monkeypatch.setattr(versions, "advance", lambda subject: None)
        remove(guards.ONE_VERSION_PER_NUMBER)
        assert publish_twice(api, version=1) == ([200, 200], [1, 2, 2])
