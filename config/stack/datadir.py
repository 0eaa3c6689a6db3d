import os
import secrets
from pathlib import Path

import platformdirs
from filelock import FileLock

from config.stack import StackError


class DataDir:
    """The folder that holds one stack's data, generated secrets and locks."""

    def __init__(self, path: Path) -> None:
        self.path = path.expanduser().resolve()

    @classmethod
    def from_environment(cls) -> "DataDir":
        return cls(Path(os.environ.get("ROUTER_DATA_DIR") or platformdirs.user_data_dir("ticket-router")))

    def folder(self, name: str) -> Path:
        """A sub-folder that only this user can enter, whatever the data directory's own mode."""
        folder = self.path / name
        try:
            folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        except OSError as error:
            raise StackError(f"Cannot keep data in {self.path}: {error}. Set ROUTER_DATA_DIR.") from error
        if folder.stat().st_uid != os.geteuid():
            raise StackError(f"{folder} belongs to another user. Run as that user, or set ROUTER_DATA_DIR.")
        return folder

    def secret(self, name: str) -> str:
        file = self.folder("secrets") / name
        with FileLock(file.with_name(".lock")):
            if not file.exists() or not file.read_text():
                with file.open("w") as stream:
                    file.chmod(0o600)
                    stream.write(secrets.token_hex(32))
                    stream.flush()
                    os.fsync(stream.fileno())  # A database must not outlive its only password.
            return file.read_text().strip()
