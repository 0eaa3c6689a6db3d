from redis import Redis as Client
from redis import RedisError
from redis.backoff import NoBackoff
from redis.retry import Retry

from config.stack import binaries
from config.stack.server import Server
from config.stack.system import HOST, free_port


class Redis(Server):
    """Asks for a generated password. On TCP, because Celery and redis-py spell socket URLs differently."""

    name = "redis"
    variable = "REDIS_URL"
    start_seconds = 15

    @property
    def url(self) -> str:
        return f"redis://:{self._password}@{HOST}:{self._port}/0"

    def answers(self) -> bool:
        try:
            with Client.from_url(self.url, socket_timeout=2, retry=Retry(NoBackoff(), 0)) as client:
                return bool(client.ping())
        except RedisError:
            return False

    def launch(self) -> None:
        # In a file, since anyone can read a command line. Nothing is saved: PostgreSQL holds all state.
        settings = self.folder / "redis.conf"
        settings.write_text(f'bind {HOST}\nport {self._port}\nrequirepass {self._password}\nsave ""\n')
        self.spawn([binaries.redis_program(), settings], cwd=self.folder, env={"LC_ALL": "C"})

    def forget_address(self) -> None:
        (self.folder / "port").unlink(missing_ok=True)

    @property
    def _password(self) -> str:
        return self.data_dir.secret("redis-password")

    @property
    def _port(self) -> int:
        """Kept on disk, so that a restarted server comes back where its users expect it."""
        file = self.folder / "port"
        if not file.exists():
            file.write_text(str(free_port()))
        return int(file.read_text())
