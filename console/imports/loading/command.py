"""What `import_tickets` and `import_agents` share."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from django.core.management.base import BaseCommand, CommandError, CommandParser
from rich.console import Console
from rich.progress import Progress as Bars

from console.imports.loading.summary import Stages, Summary, outcome_of, reading_of
from console.imports.options import add_reading_arguments, options_from
from console.imports.sheet import Progress
from console.imports.table import Table
from tickets.errors import RouterError
from tickets.vocabulary import current_vocabulary

ACTOR = "import"


class ImportCommand(BaseCommand):
    file_type: type
    load: Callable[..., Summary]
    requires_system_checks = []

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("file", type=Path, help="A CSV file or a workbook.")
        add_reading_arguments(parser)
        parser.add_argument("--update", action="store_true", help="Apply changes to those that exist already.")
        parser.add_argument("--dry-run", action="store_true", help="Say what would happen, and change nothing.")

    def handle(self, *args: Any, **options: Any) -> None:
        try:
            file = self.file_type(options["file"], current_vocabulary(), options_from(options))
            with progress_bars() as stages:
                summary = self.load(file, ACTOR, update=options["update"], dry_run=options["dry_run"], stages=stages)
        except RouterError as error:
            raise CommandError(
                "\n".join([outcome_of(error), *(_printable(f"  {fault}") for fault in error.faults)])
            ) from None
        except KeyboardInterrupt:
            raise CommandError("Interrupted. Run the same command again to finish.", returncode=130) from None
        encoding = sys.stdout.encoding or "utf-8"
        text = "\n".join(map(_printable, _lines(file.table, summary)))
        self.stdout.write(text.encode(encoding, "backslashreplace").decode(encoding))


@contextmanager
def progress_bars() -> Iterator[Stages]:
    console = Console(stderr=True)
    with Bars(console=console, transient=True, disable=not console.file.isatty()) as bars:

        def start(name: str) -> Progress:
            for earlier in bars.task_ids:
                bars.update(earlier, completed=1)
            task = bars.add_task(name, total=1)
            return lambda share: bars.update(task, completed=share)

        yield start


def _lines(table: Table, summary: Summary) -> Iterator[str]:
    yield f"The file is {table.format}."
    width = min(40, max(len(column.header) for column in table.columns))
    for column in table.columns:
        yield f"  {column.header:<{width}} -> {reading_of(column)}"
    yield ""
    yield summary.headline
    for label, number in summary.figures:
        yield f"  {number:,} {label}"
    yield from summary.remarks
    if summary.unserved:
        yield f"{summary.unserved_label}: {summary.unserved.tickets:,}"
        for cause in summary.unserved.causes:
            yield f"  nobody has {cause}"


def _printable(text: str) -> str:
    """A file's text must not steer the terminal."""
    return "".join(character if character.isprintable() else ascii(character)[1:-1] for character in text)
