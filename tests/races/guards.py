"""What keeps each race from going wrong, and how a control takes it out of the live database."""

from typing import NamedTuple

from django.db import connection


class Clause(NamedTuple):
    function: str
    text: str
    replacement: str = ""

    def remove(self):
        """Returns the statement that puts it back."""
        (source,) = run("SELECT pg_get_functiondef(%s::regproc)", [self.function])
        assert source.count(self.text) == 1, f"{self.function} no longer says, just once: {self.text}"
        run(source.replace(self.text, self.replacement))
        return source


class Unique(NamedTuple):
    name: str

    def remove(self):
        table, index, constraint = run(
            """SELECT indrelid::regclass::text, pg_get_indexdef(indexrelid), pg_get_constraintdef(pg_constraint.oid)
            FROM pg_index LEFT JOIN pg_constraint ON conindid = indexrelid WHERE indexrelid = %s::regclass""",
            [self.name],
        )
        run(f"ALTER TABLE {table} DROP CONSTRAINT {self.name}" if constraint else f"DROP INDEX {self.name}")
        again = f"ALTER TABLE {table} ADD CONSTRAINT {self.name} {constraint}" if constraint else index
        return f"TRUNCATE {table} CASCADE; {again}"  # The control has left duplicates.


def run(statement, parameters=None):
    with connection.cursor() as cursor:
        cursor.execute(statement, parameters)
        return cursor.description and cursor.fetchone()


def blind_spot(visible):
    """The fetch sees only the tickets that pass this test, as the fetches of some other routers do."""
    return Clause("routing_open_tickets", "AND id <> ALL(passed)", f"AND id <> ALL(passed) AND {visible}")


TICKET_IS_UNTOUCHED = Clause("routing_claim", "AND status = 'queued' AND revision = wanted_revision")
AGENT_IS_UNTOUCHED = Clause("routing_claim", "AND revision = taker_revision")
AGENT_IS_AVAILABLE = Clause("routing_claim", "status = 'available'", "true")
AGENT_HAS_ROOM = Clause("routing_claim", "AND load < capacity")
LIMITS_ARE_CURRENT = Clause("routing_claim", "AND (limits = '{}' OR claims = taker_claims)")
ASSIGNMENT_IS_LIVE = Clause("routing_end", "AND status = ANY(allowed)")
ENDING_FREES_THE_AGENT = Clause("routing_end", "load = load - 1", "load = load")

ONE_LIVE_ASSIGNMENT = Unique("one_live_assignment_per_ticket")
ONE_ASSIGNMENT_PER_KEY = Unique("one_assignment_per_idempotency_key")
ONE_VERSION_PER_NUMBER = Unique("version_number_once")
