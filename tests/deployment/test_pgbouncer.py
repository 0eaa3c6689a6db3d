import os
import pwd
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from django.conf import settings
from django.db import connection
from psycopg import pq
from psycopg.conninfo import conninfo_to_dict, make_conninfo

from config.stack.system import HOST, free_port, wait_until

CONFIGURATION = """
[databases]
{dbname} = host={host} port={port}
[pgbouncer]
listen_addr = {listen_addr}
listen_port = {listen_port}
unix_socket_dir =
auth_type = scram-sha-256
auth_file = {folder}/users
pool_mode = transaction
default_pool_size = 2
server_round_robin = 1
"""


@pytest.fixture
def pooled_url(program, spawn, transactional_db):
    """Fewer server connections than processes, handed out in turn, so that nothing can rely on a session."""
    pgbouncer, port = program("pgbouncer"), free_port()
    direct = conninfo_to_dict(settings.DATABASE_URL, dbname=connection.settings_dict["NAME"])
    # PgBouncer refuses root, so it runs as the account that can reach the database's socket.
    account = pwd.getpwuid(Path(direct["host"]).stat().st_uid)
    with tempfile.TemporaryDirectory() as folder:
        os.chown(folder, account.pw_uid, -1)
        Path(folder, "users").write_text('"{user}" "{password}"\n'.format(**direct))
        Path(folder, "ini").write_text(
            CONFIGURATION.format(**direct, listen_addr=HOST, listen_port=port, folder=folder)
        )
        spawn([pgbouncer, *(["--user", account.pw_name] if os.geteuid() == 0 else []), f"{folder}/ini"])
        url = make_conninfo(**direct | {"host": HOST, "port": port})
        assert wait_until(lambda: pq.PGconn.ping(url.encode()) == pq.Ping.OK, 30)
        yield url


def test_pull_push_and_queued_runs_work_in_transaction_mode(api, start_process, pooled_url):
    pooled = {"DATABASE_URL": pooled_url, "ROUTER_PREPARED_STATEMENTS": "false"}
    api = api.over(start_process("web", **pooled).url)
    start_process("worker", **pooled)
    start_process("scheduler", **pooled)
    agents = [api.agent(f"agent-{number}")["id"] for number in range(4)]
    tickets = [{"id": f"T-{number:02}"} for number in range(40)]
    api.ok("POST", "/tickets/bulk", tickets)

    with ThreadPoolExecutor(4) as threads:
        taken = [{"id": ticket} for drained in threads.map(api.drain, agents) for ticket in drained]
    assert sorted(taken, key=str) == tickets

    api.ticket("queued")
    run = api.post("/agents/agent-0/next", headers={"Prefer": "respond-async"}).json()
    assert wait_until(lambda: api.read(run["url"])["status"] == "assigned", 30)
    api.agent("pushed", push=True)
    api.ticket("offered")
    assert wait_until(lambda: api.holder("offered") == ("offered", "pushed"), 30)
    assert len(api.events("type=ticket.completed")) == len(tickets)


def test_prepared_statements_do_not_pass_a_pool_that_does_not_track_them(api, start_process, pooled_url):
    """The control: the test above would notice anything that relied on a session."""
    api = api.over(start_process("web", DATABASE_URL=pooled_url).url)

    assert any(api.get("/agents").status_code >= 500 for _ in range(200))
