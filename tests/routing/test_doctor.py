from datetime import timedelta
from io import StringIO

import pytest
from django.core.management import CommandError, call_command
from django.db import connection
from django.utils import timezone

from routing import doctor
from routing.dispatch.contract import rankers
from routing.events.feed import number_events
from routing.pulse import beat
from scoring.contract import scorers
from tests.helpers import AGE

LONG_AGO = "now() - interval '1 hour'"
DAMAGE = [
    ("loads", "UPDATE agents_agent SET load = 2 WHERE load = 1", "'ana' is counted as holding 2, but has 1 live"),
    ("loads", "UPDATE agents_agent SET load = 1", "'idle' is counted as holding 1, but has 0 live"),
    ("tickets", "DELETE FROM routing_assignment", "'held' is assigned to 'ana', but it has no live assignment"),
    ("tickets", "UPDATE tickets_ticket SET status = 'queued', agent_id = NULL", "queued, but its live assignment is"),
    ("functions", "DROP FUNCTION routing_end", "routing_end is missing, or is not the one in routing/sql/claim.sql"),
    (
        "functions",
        """CREATE OR REPLACE FUNCTION routing_waiting_categories(
            clock timestamptz, min_wait interval, due_within interval, among bigint[]
        ) RETURNS bigint[] LANGUAGE sql AS 'SELECT among'""",
        "routing_waiting_categories is missing, or is not",
    ),
    ("migrations", "DELETE FROM django_migrations WHERE app = 'api'", "not applied, starting with api.0001"),
    ("migrations", "INSERT INTO django_migrations VALUES (-1, 'api', '0099_new', now())", "by a newer version"),
    ("workflows", "UPDATE routing_workflow SET published_id = NULL", "'default' is not published"),
    ("timers", f"UPDATE routing_assignment SET expires_at = {LONG_AGO}", "hold limits to end, over 30 seconds late: 2"),
    ("timers", f"UPDATE tickets_ticket SET due_at = {LONG_AGO}", "Missed deadlines to report"),
    ("events", f"UPDATE routing_event SET sequence = NULL, at = {LONG_AGO}", "not yet in the feed"),
    ("scheduler", f"UPDATE routing_pulse SET at = {LONG_AGO}", "None is running"),
]


@pytest.fixture(autouse=True)
def floor(api):
    api.agent("ana")
    api.agent("idle")
    api.ticket("done", age=9)
    api.drain("ana")
    api.ticket("held", age=5)
    api.ticket("waiting")
    api.next("ana")
    number_events()
    beat(timezone.now() + timedelta(minutes=5))


def passes(check):
    call_command("doctor", only=check, stdout=(output := StringIO()))
    return output.getvalue().split() == [check, "ok"]


def complaint(check):
    with pytest.raises(CommandError, match=f"These checks failed: {check}"):
        call_command("doctor", only=check, stdout=(output := StringIO()))
    return output.getvalue()


@pytest.mark.parametrize(("check", "damage", "words"), DAMAGE)
def test_damage_is_named(check, damage, words):
    assert passes(check)
    with connection.cursor() as cursor:
        cursor.execute(damage)

    assert words in complaint(check)


@pytest.mark.parametrize(("registry", "name"), [(scorers, "proficiency"), (rankers, "highest_proficiency")])
def test_a_workflow_whose_plugin_is_gone_is_named(api, monkeypatch, registry, name):
    api.publish(scorers=[AGE, {"scorer": "proficiency"}], rankers=[{"ranker": "highest_proficiency"}])
    assert passes("workflows")
    monkeypatch.delitem(registry.classes, name)

    assert "default v2" in complaint("workflows")
    assert name in complaint("workflows")


def test_a_database_that_can_lose_commits_is_named():
    assert "fsync is off" in complaint("postgres")  # As it is for tests.


def test_queues_without_a_worker_are_named(monkeypatch):
    monkeypatch.setattr(doctor, "WORKER_REPLY_SECONDS", 0.1)

    assert "No worker reads these queues: prioritize, fetch" in complaint("workers")
