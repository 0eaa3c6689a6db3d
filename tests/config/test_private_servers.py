import signal
import socket
from urllib.parse import urlsplit

import psycopg
import pytest
import redis

from config.stack import StackError, binaries
from config.stack.datadir import DataDir
from config.stack.private import PrivateServers, throwaway_servers


def query(servers, sql):
    with psycopg.connect(servers.postgres.url, autocommit=True) as connection:
        cursor = connection.execute(sql)
        return cursor.fetchone()[0] if cursor.description else None


@pytest.fixture(scope="module")
def data_dir(tmp_path_factory):
    """Too long for a socket, awkwardly named, and inside a folder that only this user can enter."""
    private = tmp_path_factory.mktemp("private")
    private.chmod(0o700)
    yield DataDir(private / ("données d'été " * 10))
    assert private.stat().st_mode & 0o777 == 0o700


@pytest.fixture
def servers(data_dir):
    servers = PrivateServers(data_dir, detached=False)
    with servers.running():
        yield servers


def test_the_database_is_durable_unicode_and_off_the_network(servers):
    assert query(servers, "SHOW fsync") == "on"
    assert query(servers, "SHOW listen_addresses") == ""
    assert query(servers, "SELECT lower('ÉЖ')") == "éж"


def test_both_servers_demand_their_password(servers):
    with pytest.raises(psycopg.OperationalError, match="password authentication failed"):
        psycopg.connect(servers.postgres.url, password="wrong")
    with pytest.raises(redis.AuthenticationError):
        redis.Redis("127.0.0.1", urlsplit(servers.redis.url).port, retry=None).ping()


def test_servers_run_until_the_last_user_leaves(data_dir):
    first, second = PrivateServers(data_dir, detached=False), PrivateServers(data_dir)
    starter = first.running()
    starter.__enter__()
    with second.running():
        starter.__exit__(None, None, None)
        assert second.postgres.answers()
        assert second.redis.answers()

    assert not first.postgres.is_running()
    assert not first.redis.is_running()


def test_crashed_servers_come_back_at_the_same_address_with_their_data(servers):
    query(servers, "CREATE TABLE kept AS SELECT 42")
    before = servers.environment
    servers.postgres.stop(signal.SIGKILL)
    servers.redis.stop(signal.SIGKILL)

    servers.revive()

    assert servers.environment == before
    assert query(servers, "TABLE kept") == 42
    assert servers.redis.answers()


def test_a_port_taken_since_a_crash_is_given_up(data_dir):
    servers = PrivateServers(data_dir, detached=False)
    with socket.create_server(("127.0.0.1", 0)) as other_program:
        (servers.redis.folder / "port").write_text(str(other_program.getsockname()[1]))
        with servers.running(["REDIS_URL"]):
            assert servers.redis.answers()
            assert not servers.postgres.is_running()


def test_stacks_run_side_by_side(servers):
    query(servers, "CREATE TABLE mine ()")
    with throwaway_servers() as other:
        assert query(other, "SELECT to_regclass('mine')") is None
        assert other.redis.url != servers.redis.url

    assert not other.data_dir.path.exists()
    assert servers.postgres.answers()


@pytest.mark.parametrize(
    ("recorded", "installed", "expected"),
    [
        (None, [14, 16], "installed-16"),
        (None, [14], "fetched-18"),
        ("15", [17, 15], "installed-15"),
        ("15", [17], "fetched-15"),
    ],
)
def test_a_database_keeps_its_major_version(monkeypatch, tmp_path, recorded, installed, expected):
    monkeypatch.setattr(binaries, "installed_postgres", lambda: [(f"installed-{n}", n) for n in installed])
    monkeypatch.setattr(binaries, "fetch", lambda package, major: f"fetched-{major}")
    postgres = PrivateServers(DataDir(tmp_path)).postgres
    if recorded:
        (postgres.folder / "data").mkdir()
        (postgres.folder / "data" / "PG_VERSION").write_text(recorded)

    assert (postgres.programs if recorded else binaries.postgres_folder(None)) == expected


def test_secrets_are_stable_and_private(tmp_path):
    secret = DataDir(tmp_path).secret("key")

    assert DataDir(tmp_path).secret("key") == secret != DataDir(tmp_path / "other").secret("key")
    assert (tmp_path / "secrets" / "key").stat().st_mode & 0o077 == 0


def test_an_unusable_data_directory_is_named(tmp_path):
    (tmp_path / "file").touch()
    with pytest.raises(StackError, match="Set ROUTER_DATA_DIR"):
        DataDir(tmp_path / "file").secret("key")
