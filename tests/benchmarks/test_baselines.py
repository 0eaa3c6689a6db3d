"""A ratio means something only if the baseline really routes, and the organisation is as described."""

import pytest
from django.db import connection
from django.db.models import Sum

from agents.models import Agent
from benchmarks import client, rows, seed
from benchmarks.baselines import views
from benchmarks.organisation import Shape
from benchmarks.site import FLOOR, ORM, SCORE_EVERYTHING
from config.stack import StackError
from routing.models import Assignment
from tickets.models import Ticket

SHAPE = Shape(waiting=100, agents=4, languages=3, countries=2, types=2)


@pytest.fixture
def organisation(transactional_db, settings):
    settings.ROOT_URLCONF = "benchmarks.baselines.urls"
    views.coverage.cache_clear()
    seed.populate(SHAPE)
    yield
    connection.connection.execute("DROP TABLE benchmark_coverage; RESET session_replication_role")


@pytest.mark.parametrize("path", [FLOOR, ORM, SCORE_EVERYTHING])
def test_a_baseline_gives_the_eligible_tickets_oldest_first_within_capacity(organisation, api, path):
    skills = next(SHAPE.skill_sets())
    eligible = [
        ticket.external_id
        for ticket in Ticket.objects.select_related("category").order_by("waiting_since")
        if all(ticket.category.labels[name][0] in held for name, held in skills.items())
    ]
    assert 10 < len(eligible) < SHAPE.waiting
    url = path.format("agent-0")

    Agent.objects.update(capacity=5)
    given = [api.post(url).json()["ticket"]["id"] for _ in range(5)]
    assert api.post(url).status_code == 409
    Agent.objects.update(capacity=1_000)
    given += [api.post(url).json()["ticket"]["id"] for _ in eligible[5:]]

    assert (given, api.post(url).status_code) == (eligible, 204)
    assert Assignment.objects.count() == Agent.objects.get(external_id="agent-0").load == len(eligible)


def test_arrivals_use_every_default_group_and_completing_frees_the_agents(organisation, api):
    database = connection.connection
    rows.add_tickets(database, SHAPE, 150, rows.category_ids(database, ordinary=False))
    groups = [assignment["group"] for assignment in iter(lambda: api.next("agent-1"), None)]
    assert list(dict.fromkeys(groups)) == ["urgent", "chat", "specialist", "everything else"]

    rows.complete_all(database)
    assert Ticket.objects.filter(status="completed").count() == len(groups)
    assert (api.live("agent-1"), Agent.objects.aggregate(held=Sum("load"))) == ([], {"held": 0})


def test_the_ordinary_organisation_has_2000_categories_and_about_40_an_agent():
    categories = Shape().categories()
    covered = {
        sum(all(c[name] in skills.get(name, ()) for name in c.keys() - {"priority", "channel"}) for c in categories)
        for skills in Shape(agents=10).skill_sets()
    }
    assert (len(categories), covered) == (2_000, {36, 40})


def test_the_client_reads_whole_answers_and_stops_at_an_unexpected_one(api, start_process):
    port = start_process("web").port
    api.ok("POST", "/tickets/bulk", [{"id": f"t{n}", "subject": "x" * 1_000} for n in range(500)])
    large = client.encode("GET", "/api/v1/tickets?limit=500", {"Authorization": f"Bearer {api.token}"})
    for clients in (1, 4):
        responses = client.send_all(port, [large] * 6, clients, expected=[200])
        assert [len(response.json()["results"]) for response in responses] == [500] * 6
    with pytest.raises(StackError, match="not 401"):
        client.send_all(port, [client.encode("GET", "/api/v1/tickets", {})], 1, expected=[200])
