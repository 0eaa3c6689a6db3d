import subprocess

import psycopg
import pytest

from config.stack.datadir import DataDir
from config.stack.private import PrivateServers, throwaway_environment

WORK = """
from api.models import Token
from tests.helpers import Api
api = Api(Token(name="backup", role="admin").issue("tests"))
api.agent("ana", capacity=9)
api.ticket({ticket!r}, subject="भाड़ा \\\\. 'x'")
print(api.next("ana")["id"], api.events()[-1]["id"])
"""


def work(manage, ticket, **environment):
    """Routes a ticket. Returns the id of its assignment, and that of the last event."""
    script = WORK.format(ticket=ticket)
    result = manage("shell", "-v0", "-c", script, ROUTER_PLAIN_HTTP="true", ALLOWED_HOSTS="testserver", **environment)
    assert result.returncode == 0, result.stderr
    return [int(number) for number in result.stdout.split()]


def contents(url):
    with psycopg.connect(url) as connection:
        tables = connection.execute("SELECT tablename FROM pg_tables WHERE schemaname = 'public'").fetchall()
        return {name: sorted(connection.execute(f"SELECT t::text FROM {name} t").fetchall()) for (name,) in tables}


def refusal(result):
    assert result.returncode == 1
    return result.stderr.decode()


@pytest.fixture
def own(servers):
    """The variables for servers of the user's own."""
    return {name: value for name, value in throwaway_environment(servers).items() if name.endswith("_URL")}


def test_from_the_private_database_to_ones_own_and_back(manage, own, tmp_path):
    file, elsewhere = tmp_path / "router.dump", tmp_path / "elsewhere"
    with (first := PrivateServers(DataDir(tmp_path / "data"))).running():
        work(manage, "T-1")
        saved = contents(first.postgres.url)
        assert manage("backup", file).returncode == 0
    assert file.stat().st_mode & 0o777 == 0o600
    assert "exists" in refusal(manage("backup", file, **own))
    assert "holds no Ticket Router data" in refusal(manage("backup", tmp_path / "nothing", **own))
    assert sorted(path.name for path in tmp_path.iterdir()) == ["data", "router.dump"]

    assert manage("restore", file, **own).stderr == b""
    assert contents(own["DATABASE_URL"]) == saved

    piped = manage("backup", "-", **own).stdout
    assert manage("restore", "-", stdin=piped, ROUTER_DATA_DIR=str(elsewhere)).stderr == b""
    with (second := PrivateServers(DataDir(elsewhere))).running():
        assert contents(second.postgres.url) == saved
        assert manage("doctor", "--only", "data", ROUTER_DATA_DIR=str(elsewhere)).returncode == 0


def test_a_restore_overwrites_only_when_told_to_and_never_by_halves(manage, own, servers, tmp_path):
    url = own["DATABASE_URL"]
    work(manage, "before", **own)
    saved, backup = contents(url), manage("backup", "-", **own).stdout
    lost_numbers = work(manage, "after", **own)
    present = contents(url)
    pg_dump = [servers.postgres.programs / "pg_dump", "--format=custom", "--table=auth_user", url]
    foreign = subprocess.run(pg_dump, capture_output=True, check=True).stdout

    def restore(content, *options):
        return manage("restore", "-", *options, stdin=content, **own)

    assert "add --replace" in refusal(restore(backup))
    assert "pg_restore failed" in refusal(restore(backup[:-200], "--replace"))
    assert "not a backup of Ticket Router" in refusal(restore(foreign, "--replace"))
    with psycopg.connect(url, autocommit=True) as other:
        assert "Stop the service first" in refusal(restore(backup, "--replace"))
        other.execute("CREATE VIEW in_the_way AS SELECT nextval('routing_event_sequence')")
    assert "psql failed" in refusal(restore(backup, "--replace"))
    assert contents(url) == present

    with psycopg.connect(url) as other:
        other.execute("DROP VIEW in_the_way")
    assert restore(backup, "--replace").stderr == b""
    assert contents(url) == saved
    assert all(new > lost for new, lost in zip(work(manage, "after", **own), lost_numbers, strict=True))
