"""No ticket hides behind others, whichever process is asked."""

import pytest

from tests.helpers import AGE, ago, when
from tests.races import guards

OLDEST_THOUSAND = guards.blind_spot("id IN (SELECT id FROM tickets_ticket ORDER BY waiting_since LIMIT 1000)")
FIRST_CATEGORY = guards.blind_spot("category_id = (SELECT min(category_id) FROM tickets_ticket)")


def five_thousand_old(api, **attributes):
    since = ago(hours=1)
    api.ok(
        "POST",
        "/tickets/bulk",
        [{"id": f"old-{n}", "created_at": since, "attributes": attributes} for n in range(5000)],
    )


def behind_tickets_that_they_cannot_handle(api):
    five_thousand_old(api, language="fr")
    api.ticket("wanted", language="hi")


def older_but_in_their_second_category(api):
    api.ticket("newer", age=60, language="hi")
    api.ticket("wanted", age=120, language="en")


def new_but_boosted(api):
    api.publish(scorers=[AGE, {"scorer": "add", "ms": 7_200_000, "when": when("ticket.priority", "is", "high")}])
    five_thousand_old(api, language="hi")
    api.ticket("wanted", language="hi", priority="high")


@pytest.mark.parametrize(
    ("backlog", "shortcut"),
    [
        (behind_tickets_that_they_cannot_handle, OLDEST_THOUSAND),
        (older_but_in_their_second_category, FIRST_CATEGORY),
        (new_but_boosted, OLDEST_THOUSAND),
    ],
    ids=["behind other skills", "in the second category", "boosted"],
)
class TestTheBestTicket:
    @pytest.fixture
    def three_agents_ask(self, live, behind, backlog):
        """Returns what each got. All have fetched before the first claims."""

        def run():
            backlog(live)
            for n in range(3):
                live.agent(f"a{n}", {"language": ["hi", "en"]})
            with behind("SELECT FROM tickets_ticket WHERE external_id = 'wanted' FOR UPDATE", all_wait=False) as race:
                for n in range(3):
                    race.enter(live.post, f"/agents/a{n}/next")
            assert set(race.statuses) <= {200, 204}
            return [response.json()["ticket"]["id"] if response.content else None for response in race.responses]

        return run

    def test_goes_to_the_first_who_asks(self, three_agents_ask, shortcut):
        first, *others = three_agents_ask()
        assert first == "wanted"
        assert "wanted" not in others

    def test_control_a_shortcut_misses_it(self, three_agents_ask, remove, shortcut):
        remove(shortcut)
        assert "wanted" not in three_agents_ask()
