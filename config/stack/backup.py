"""Saving and restoring the whole database, with PostgreSQL's own programs."""

import os
import subprocess
from tempfile import TemporaryFile
from typing import IO

from django.conf import settings
from django.db import connection
from psycopg.conninfo import conninfo_to_dict, make_conninfo

from config.stack import StackError, binaries
from config.stack.system import wait_until
from tickets.sql import run_sql

_OTHER_CONNECTIONS = """
    SELECT count(*) FROM pg_stat_activity
    WHERE datname = current_database() AND usename IS NOT NULL AND pid <> pg_backend_pid()
"""
CLOSING_SECONDS = 2

# Callers still hold event cursors and assignment ids from after the backup. Were those numbers given out again, a
# reader would skip new events, and a late `complete` would close a stranger's ticket. The clock is past them all.
_SKIP_USED_NUMBERS = """
    RESET search_path;
    SELECT setval(name, greatest(nextval(name), (date_part('epoch', clock_timestamp()) * 1000)::bigint))
    FROM unnest(ARRAY['routing_event_sequence', pg_get_serial_sequence('routing_assignment', 'id')]) name;
"""


def back_up(file: IO[bytes]) -> None:
    """One consistent moment, taken while the service runs."""
    if not _our_tables():
        raise StackError("This database holds no Ticket Router data. Check DATABASE_URL or ROUTER_DATA_DIR.")
    _run("pg_dump", "--format=custom", connect=True, stdout=file)


def restore(file: IO[bytes], *, replace: bool) -> None:
    """All or nothing."""
    if connection.introspection.table_names() and not replace:
        raise StackError("The database is not empty, so nothing was restored. To discard what it holds, add --replace.")
    with TemporaryFile() as script:
        # Unpacked in full first: piped into psql, a file that is cut short would commit the part before the cut.
        _run("pg_restore", "--clean", "--if-exists", "--no-owner", "--no-acl", "--file=-", stdin=file, stdout=script)
        script.seek(0)
        if not any(line.endswith(b".tickets_ticket (\n") for line in script):
            raise StackError("This is not a backup of Ticket Router, so nothing was restored.")
        # A running process would go on using what it has cached of the old data.
        if not wait_until(lambda: run_sql(_OTHER_CONNECTIONS)[0][0] == 0, CLOSING_SECONDS):
            raise StackError("Others are connected to the database, so nothing was restored. Stop the service first.")
        # The script drops only what it holds, and the backup may be older than some of the tables.
        drops = [f"--command=DROP TABLE {connection.ops.quote_name(table)} CASCADE" for table in _our_tables()]
        steps = [*drops, "--file=-", f"--command={_SKIP_USED_NUMBERS}", "--command=ANALYZE"]
        os.lseek(script.fileno(), 0, os.SEEK_SET)  # seek() might move only within Python's buffer.
        _run("psql", "--no-psqlrc", "--single-transaction", "--set=ON_ERROR_STOP=1", *steps, connect=True, stdin=script)


def _our_tables() -> list[str]:
    return connection.introspection.django_table_names(only_existing=True)


def _run(
    program: str,
    *arguments: str,
    connect: bool = False,
    stdin: IO[bytes] | int = subprocess.DEVNULL,
    stdout: IO[bytes] | int = subprocess.DEVNULL,
) -> None:
    major = int(run_sql("SELECT current_setting('server_version_num')")[0][0]) // 10_000
    command = [str(binaries.postgres_clients(major) / program), *arguments]
    environment = dict(os.environ)
    if connect:
        address = conninfo_to_dict(settings.DATABASE_URL)
        if password := address.pop("password", None):  # Anyone can read a command line.
            environment["PGPASSWORD"] = str(password)
        command += ["--no-password", f"--dbname={make_conninfo('', **address)}"]
    result = subprocess.run(command, stdin=stdin, stdout=stdout, stderr=subprocess.PIPE, env=environment, check=False)
    if result.returncode:
        cause = result.stderr.decode(errors="replace").splitlines()[-5:]
        raise StackError("\n".join([f"{program} failed, and the database is as it was:", *cause]))
