import hashlib
import os
import pwd
import shutil
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import cached_property
from pathlib import Path
from typing import Any
from urllib.parse import quote

from psycopg import pq

from config.stack import StackError, binaries
from config.stack.server import Server

# Knows the letter case of every script, and is on every machine of its kind.
LOCALE = "C.UTF-8" if sys.platform == "linux" else "en_US.UTF-8"


class Postgres(Server):
    """Listens only on a socket in a private folder, and asks for a generated password."""

    name = "postgres"
    variable = "DATABASE_URL"
    start_seconds = 600  # Room for crash recovery of a large database.

    @cached_property
    def url(self) -> str:
        return f"postgresql://router:{self._password}@{quote(str(self._sockets), safe='')}:5432/postgres"

    @property
    def programs(self) -> Path:
        """The folder with postgres, psql and pg_dump of the major version that made this database."""
        return binaries.postgres_folder(int((self.folder / "data" / "PG_VERSION").read_text()))

    def answers(self) -> bool:
        return pq.PGconn.ping(f"{self.url}?connect_timeout=2".encode()) == pq.Ping.OK

    def launch(self) -> None:
        cluster = self.folder / "data"
        if not cluster.exists():
            self._create(cluster)
        program = self.programs / "postgres"
        # Nothing is running, so these are a crash's leftovers, and the pid in them may be in use again.
        (cluster / "postmaster.pid").unlink(missing_ok=True)
        self.forget_address()
        self._make_folder(self._sockets)

        settings = {"listen_addresses": "", "port": "5432", "unix_socket_directories": self._sockets}
        if not self.durable:
            settings |= {"fsync": "off", "full_page_writes": "off"}
        flags = [f"--{name}={value}" for name, value in settings.items()]
        with self._access_to(cluster) as (path, options):
            self.spawn([program, "-D", path, *flags], **options)

    def forget_address(self) -> None:
        shutil.rmtree(self._sockets, ignore_errors=True)

    def _create(self, cluster: Path) -> None:
        initdb = binaries.postgres_folder(None) / "initdb"
        # Built aside and moved into place, so that an interrupted first start leaves no half of a cluster.
        draft = cluster.with_name("draft")
        shutil.rmtree(draft, ignore_errors=True)
        self._make_folder(draft)
        flags = ["--username=router", "--auth=scram-sha-256", "--encoding=UTF8", f"--locale={LOCALE}"]
        if not self.durable:
            flags.append("--no-sync")
        with self._access_to(draft) as (path, options):
            password = draft / "password"
            password.write_text(self._password)
            self._hand_over(password)
            command = [str(initdb), "-D", f"{path}/data", f"--pwfile={path}/password", *flags]
            result = subprocess.run(command, capture_output=True, text=True, check=False, **options)
        if result.returncode:
            raise StackError(f"Could not create a database in {cluster}:\n{result.stderr}")
        (draft / "data").rename(cluster)
        shutil.rmtree(draft)

    @contextmanager
    def _access_to(self, folder: Path) -> Iterator[tuple[str, dict[str, Any]]]:
        """Yield a path to `folder` for a PostgreSQL program, and the `Popen` options to run it with."""
        options: dict[str, Any] = {"cwd": "/", "env": {"PATH": os.defpath, "LC_ALL": LOCALE, "TZ": "UTC"}}
        if self._account is None:
            yield str(folder), options
            return
        # The account cannot pass through root's private folders, but it can use one that root has opened.
        descriptor = os.open(folder, os.O_RDONLY)
        options |= {"user": self._account.pw_uid, "group": self._account.pw_gid, "extra_groups": []}
        path = f"/proc/self/fd/{descriptor}" if sys.platform == "linux" else str(folder)
        try:
            yield path, {**options, "pass_fds": (descriptor,)}
        finally:
            os.close(descriptor)

    def _make_folder(self, folder: Path) -> None:
        try:
            folder.mkdir(mode=0o700)
        except OSError as error:
            raise StackError(f"Cannot make a private folder for PostgreSQL: {error}") from error
        self._hand_over(folder)

    def _hand_over(self, path: Path) -> None:
        if self._account:
            os.chown(path, self._account.pw_uid, self._account.pw_gid)

    @cached_property
    def _account(self) -> pwd.struct_passwd | None:
        """Whom to run PostgreSQL as when we are root, which it refuses."""
        if os.geteuid() != 0:
            return None
        with suppress(FileNotFoundError, KeyError):
            if owner := (self.folder / "data").stat().st_uid:
                return pwd.getpwuid(owner)
        with suppress(KeyError):
            return pwd.getpwnam("postgres")
        return pwd.getpwnam("nobody")

    @cached_property
    def _password(self) -> str:
        return self.data_dir.secret("postgres-password")

    @cached_property
    def _sockets(self) -> Path:
        # A socket's path may have about 100 bytes, so it cannot be under the data directory, or TMPDIR.
        digest = hashlib.sha256(self._password.encode() + bytes(self.folder)).hexdigest()
        return Path(f"/tmp/ticket-router-{digest[:20]}")
