from django.core.management import call_command
from django.db import connection
from django.db.migrations.executor import MigrationExecutor
from django.db.migrations.recorder import MigrationRecorder

MIGRATION_LOCK = 0x7469636B6574  # "ticket"


def is_empty() -> bool:
    return not MigrationRecorder(connection).has_table()


def migrate() -> None:
    """Apply any missing migrations, quietly. Commands that start together take turns."""
    executor = MigrationExecutor(connection)
    if not executor.migration_plan(executor.loader.graph.leaf_nodes()):
        return
    try:
        with connection.cursor() as cursor:
            cursor.execute("SELECT pg_advisory_lock(%s)", [MIGRATION_LOCK])
        call_command("migrate", interactive=False, verbosity=0)
    finally:
        connection.close()  # Releases the lock.
