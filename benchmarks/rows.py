"""The statements that load and tidy a database between timings, far faster than the API could."""

from typing import Any

from psycopg import Connection

from benchmarks.organisation import Shape

Database = Connection[Any]

# Ages are spread evenly up to now. Deadlines fall from one to eleven days ahead, whatever the age.
_ADD_TICKETS = """
    INSERT INTO tickets_ticket (
        id, external_id, subject, category_id, data, status, agent_id, closed_at, ready, revision,
        created_at, waiting_since, due_at, due_from_target, deadline_missed, derived, first_sent, last_sent
    )
    SELECT id, 'T-' || id, 'Question ' || id || ' about a trip', category, '{}',
        CASE WHEN %(finished)s THEN 'completed' ELSE 'queued' END,
        CASE WHEN %(finished)s THEN 1 + id %% %(agents)s END,
        CASE WHEN %(finished)s THEN since + interval '20 minutes' END, true, 0,
        since, since, due, false, false, '{}', md5(id::text)::uuid, md5(id::text)::uuid
    FROM (
        SELECT nextval('tickets_ticket_id_seq') AS id,
            (%(categories)s::bigint[])[1 + floor(random() * cardinality(%(categories)s::bigint[]))] AS category,
            now() - (%(count)s - n) * interval '100 ms' - CASE WHEN %(finished)s THEN interval '2 days' ELSE '0' END
                AS since,
            CASE WHEN %(deadlines)s THEN now() + (1 + 10 * random()) * interval '1 day' END AS due
        FROM generate_series(1, %(count)s::integer) n
    ) generated
"""
_ADD_HISTORY = """
    INSERT INTO routing_assignment (
        ticket_id, agent_id, status, manual, workflow, workflow_version, "group", explanation,
        created_at, waited_seconds, ended_at, reason
    )
    SELECT id, agent_id, 'completed', false, 'default', 1, 'everything else', '{}',
        created_at + interval '5 minutes', 300, closed_at, ''
    FROM tickets_ticket WHERE status = 'completed'
"""
_COMPLETE_ALL = """
    WITH ended AS (
        UPDATE routing_assignment SET status = 'completed', ended_at = now(), expires_at = NULL
        WHERE ended_at IS NULL RETURNING ticket_id
    ), closed AS (
        UPDATE tickets_ticket SET status = 'completed', closed_at = now()
        WHERE id = ANY(ARRAY(SELECT ticket_id FROM ended))
    )
    UPDATE agents_agent SET load = 0 WHERE load > 0
"""


def add_tickets(database: Database, shape: Shape, count: int, categories: list[int], *, finished: bool = False) -> None:
    """Spreads them at random over the categories."""
    facts = {"count": count, "categories": categories, "finished": finished}
    database.execute(_ADD_TICKETS, facts | {"agents": shape.agents, "deadlines": shape.deadlines}, prepare=False)
    if finished:
        database.execute(_ADD_HISTORY)


def add_events(database: Database) -> None:
    """One for each ticket's arrival."""
    database.execute("""
        INSERT INTO routing_event (sequence, type, at, actor, ticket_id, data)
        SELECT nextval('routing_event_sequence'), 'ticket.created', created_at, 'benchmarks', id, '{"status": "queued"}'
        FROM tickets_ticket
    """)
    database.execute("VACUUM ANALYZE routing_event")


def complete_all(database: Database) -> None:
    database.execute(_COMPLETE_ALL, prepare=False)


def category_ids(database: Database, *, ordinary: bool) -> list[int]:
    """All of them, or only those of the default workflow's last group."""
    upper = """labels @> '{"priority": ["urgent"]}' OR labels @> '{"channel": ["chat"]}' OR labels ? 'segment'"""
    found = database.execute(f"SELECT id FROM tickets_category WHERE NOT (%s AND ({upper})) ORDER BY id", [ordinary])
    return [pk for (pk,) in found]
