import fcntl
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import ClassVar

from filelock import FileLock

from config.stack.datadir import DataDir
from config.stack.postgres import Postgres
from config.stack.redis import Redis
from config.stack.server import Server, is_locked


class PrivateServers:
    """The servers of one data directory, which run while any command uses them.

    Each user holds a shared lock, which the kernel drops however the user ends. The last to leave
    stops the servers. A second lock makes arriving, leaving and restarting take turns.
    """

    # Set by the entry point: the servers that this process's settings point at.
    in_use: ClassVar["PrivateServers | None"] = None

    def __init__(self, data_dir: DataDir, *, durable: bool = True, detached: bool = True) -> None:
        self.data_dir = data_dir
        self.postgres = Postgres(data_dir, durable=durable, detached=detached)
        self.redis = Redis(data_dir, durable=durable, detached=detached)
        self._all: list[Server] = [self.postgres, self.redis]
        self._turn = FileLock(data_dir.folder("locks") / "turn")
        self._users = data_dir.folder("locks") / "users"
        self._needed: list[Server] = []

    @contextmanager
    def running(self, variables: Sequence[str] = ("DATABASE_URL", "REDIS_URL")) -> Iterator[None]:
        """Keep up the servers that stand in for these environment variables."""
        self._needed = [server for server in self._all if server.variable in variables]
        with ExitStack() as leaving:
            leaving.callback(self._stop_if_unused)
            with self._turn:
                if not is_locked(self._users):
                    for server in self._all:
                        if not server.is_running():
                            server.forget_address()  # After a crash, its port may be someone else's.
                fcntl.flock(leaving.enter_context(self._users.open("a")), fcntl.LOCK_SH)
                for server in self._needed:
                    server.start()
            yield

    @property
    def environment(self) -> dict[str, str]:
        """The variables that aim a process at the running servers."""
        urls = {server.variable: server.url for server in self._needed}
        return {**urls, "ROUTER_DATA_DIR": str(self.data_dir.path)}

    def revive(self) -> None:
        """Restart any server that has died."""
        with self._turn:
            for server in self._needed:
                if not server.is_running():
                    server.start()

    def _stop_if_unused(self) -> None:
        with self._turn:
            if not is_locked(self._users):
                for server in self._all:
                    server.stop()
                    server.forget_address()


@contextmanager
def throwaway_servers(*, durable: bool = False) -> Iterator[PrivateServers]:
    """An empty PostgreSQL and Redis, deleted afterwards. `durable` turns fsync on, as in production."""
    with tempfile.TemporaryDirectory(prefix="ticket-router-") as folder:
        servers = PrivateServers(DataDir(Path(folder)), durable=durable, detached=False)
        with servers.running():
            yield servers


def throwaway_environment(servers: PrivateServers) -> dict[str, str]:
    """All that a process needs to run on these servers and on nothing of the user's."""
    return {
        **servers.environment,
        "SECRET_KEY": servers.data_dir.secret("secret-key"),
        "ROUTER_PLAIN_HTTP": "true",
        "ROUTER_PLUGINS": "",
    }
