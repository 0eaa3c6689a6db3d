import fcntl
import os
import signal
import subprocess
from abc import ABC, abstractmethod
from contextlib import suppress
from pathlib import Path
from typing import IO, Any

from config.stack import StackError
from config.stack.datadir import DataDir
from config.stack.system import wait_until, when_orphaned

STOP_SECONDS = 60


def is_locked(file: Path) -> bool:
    with file.open("a") as stream:
        try:
            fcntl.flock(stream, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            return True
        return False


class Server(ABC):
    """A private server, which any command may start and any other may stop.

    The server inherits a lock on its pid file. So it is running exactly while that lock is held,
    and a pid left behind by a crash or a reboot is never mistaken for it.
    """

    name: str
    variable: str  # The environment variable that carries its URL.
    start_seconds: int

    def __init__(self, data_dir: DataDir, *, durable: bool = True, detached: bool = True) -> None:
        self.data_dir = data_dir
        self.durable = durable
        self.detached = detached  # Whether it may outlive the process that starts it.
        self.folder = data_dir.folder(self.name)
        self.log = self.folder / "server.log"
        self._pid_file = self.folder / "server.pid"
        self._child: subprocess.Popen[bytes] | None = None

    @property
    @abstractmethod
    def url(self) -> str: ...

    @abstractmethod
    def answers(self) -> bool: ...

    @abstractmethod
    def launch(self) -> None:
        """Prepare the server's files and call `spawn`."""

    @abstractmethod
    def forget_address(self) -> None:
        """Give up the address in `url`. Called only while the server is stopped and has no users."""

    @property
    def pid(self) -> int:
        return int(self._pid_file.read_text())

    def is_running(self) -> bool:
        if self._child:
            self._child.poll()  # Reap it, if it has died.
        return is_locked(self._pid_file)

    def start(self) -> None:
        """Return once the server answers, launching it if need be."""
        wait_until(self._has_settled, self.start_seconds)
        if not self.is_running():
            self.launch()
            wait_until(self._has_settled, self.start_seconds)
        if not (self.is_running() and self.answers()):
            last_lines = self.log.read_text(errors="replace").splitlines()[-10:]
            raise StackError("\n".join([f"{self.name} does not answer. From {self.log}:", *last_lines]))

    def stop(self, signum: signal.Signals = signal.SIGINT) -> None:
        """Shut down cleanly or, given SIGKILL, crash."""
        if self.is_running():
            with suppress(ProcessLookupError):
                os.kill(self.pid, signum)
            if not wait_until(lambda: not self.is_running(), STOP_SECONDS):
                raise StackError(f"{self.name} (pid {self.pid}) did not stop. See {self.log}.")
        if self._child:
            self._child.wait()

    def spawn(self, command: list[str | Path], pass_fds: tuple[int, ...] = (), **options: Any) -> None:
        follow_parent = None if self.detached else when_orphaned(signal.SIGINT)

        def in_the_child() -> None:
            # The parent could be killed before it wrote this, leaving a server that nobody can stop.
            os.write(lock.fileno(), b"%d" % os.getpid())
            if follow_parent:
                follow_parent()

        with self._pid_file.open("w") as lock, self._open_log() as log:
            fcntl.flock(lock, fcntl.LOCK_EX)
            self._child = subprocess.Popen(
                command,
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=log,
                pass_fds=(lock.fileno(), *pass_fds),
                start_new_session=True,  # Ctrl-C must not reach a server that other commands are using.
                preexec_fn=in_the_child,  # noqa: PLW1509
                **options,
            )

    def _open_log(self) -> IO[str]:
        if self.log.exists():
            self.log.replace(self.log.with_name("previous.log"))
        return self.log.open("w")

    def _has_settled(self) -> bool:
        return not self.is_running() or self.answers()
