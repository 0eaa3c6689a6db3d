"""Fills a database. The product caches by revision, so each function runs in a process of its own."""

from django.db import connection
from django.utils import timezone

from agents.models import Agent, SkillSet
from agents.state import active_states
from api.models import Token
from benchmarks import rows
from benchmarks.organisation import Shape
from config.stack.database import migrate
from routing.seats import read_seats
from tickets.categories import category_ids, current_catalog

# Nobody is ever full: their tickets are completed between rounds.
CAPACITY = 10_000


def install() -> str:
    """Returns an admin token."""
    migrate()
    return Token(name="benchmarks", role="admin").issue("benchmarks")


def agent_tokens() -> dict[str, str]:
    agents = Agent.objects.all()
    return {a.external_id: Token(name=a.external_id, role="agent", agent=a).issue("benchmarks") for a in agents}


def populate(shape: Shape) -> None:
    labels = [{name: [value] for name, value in category.items()} for category in shape.categories()]
    category_ids(current_catalog(), labels)
    agents = Agent.objects.bulk_create(
        Agent(external_id=id_, name=id_.title(), capacity=CAPACITY, push=shape.push, idle_since=timezone.now())
        for id_ in shape.agent_ids()
    )
    SkillSet.objects.bulk_create(
        SkillSet(agent=agent, skills={name: dict.fromkeys(values) for name, values in skills.items()})
        for agent, skills in zip(agents, shape.skill_sets(), strict=True)
    )
    record_coverage()

    database = connection.connection
    database.execute("SET session_replication_role = replica")  # Checking foreign keys would double the time.
    database.execute("SELECT setseed(0.5)")
    if shape.finished:
        rows.add_tickets(database, shape, shape.finished, rows.category_ids(database, ordinary=False), finished=True)
    # A backlog builds up in the last group, since the others are served first.
    rows.add_tickets(database, shape, shape.waiting, rows.category_ids(database, ordinary=True))
    database.execute("VACUUM (FREEZE, ANALYZE)")


def record_coverage() -> None:
    """Each agent's categories, for the baselines."""
    seats, catalog = read_seats(active_states())
    with connection.cursor() as cursor:
        cursor.execute("CREATE TABLE benchmark_coverage (external_id text, agent_id bigint, categories bigint[])")
        cursor.executemany(
            "INSERT INTO benchmark_coverage VALUES (%s, %s, %s)",
            [
                (seat.profile.id, seat.state.pk, sorted({c for g in seat.groups(catalog) for c in g.categories}))
                for seat in seats
            ],
        )
