from argparse import ArgumentParser, FileType
from typing import IO, Any

from django.core.management.base import BaseCommand

from config.cli import program_name
from config.stack.backup import restore


class Command(BaseCommand):
    help = "Load a backup into an empty database, all or nothing. Stop the service first."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", type=FileType("rb"), help="made by `backup`; - for standard input")
        parser.add_argument("--replace", action="store_true", help="discard what the database holds now")

    def handle(self, *args: Any, file: IO[bytes], replace: bool, **options: Any) -> None:
        with file:
            restore(file, replace=replace)
        self.stdout.write(f"Restored. If an older version made the backup, run: {program_name()} migrate")
