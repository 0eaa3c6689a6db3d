import os
import sys
from argparse import ArgumentParser
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from django.core.management.base import BaseCommand, CommandError

from config.stack.backup import back_up


class Command(BaseCommand):
    help = "Save the whole database to a new file. The service may keep running."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", type=Path, help="- for standard output")

    def handle(self, *args: Any, file: Path, **options: Any) -> None:
        if file == Path("-"):
            back_up(sys.stdout.buffer)
            return
        if file.exists():
            raise CommandError(f"{file} exists. Choose a new name.")
        try:
            # Only its owner can read it, and it gets its name once it is whole.
            with TemporaryDirectory(dir=file.parent, prefix=".backup-") as folder:
                draft = Path(folder, file.name)
                draft.touch(mode=0o600)
                with draft.open("wb") as stream:
                    back_up(stream)
                    os.fsync(stream.fileno())
                draft.rename(file)
        except OSError as error:
            raise CommandError(f"Cannot write {file}: {error.strerror}.") from error
        self.stdout.write(f"Saved {file} ({file.stat().st_size:,} bytes).")
