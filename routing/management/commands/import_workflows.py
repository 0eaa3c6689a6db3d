from pathlib import Path
from typing import Any

from django.core.management.base import BaseCommand, CommandError, CommandParser
from django.db import transaction

from routing.models import Workflow
from routing.workflows.diff import as_text, diff
from routing.workflows.validation import read_json
from routing.workflows.versions import publish
from tickets.errors import RouterError


class Command(BaseCommand):
    help = "Publish workflow files, each under its file's name: all of them, or none. Unchanged ones are skipped."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("paths", nargs="+", type=Path, metavar="FILE_OR_FOLDER")
        parser.add_argument("--note", default="", help="shown in the history")
        parser.add_argument("--dry-run", action="store_true", help="check the files and show what would change")

    @transaction.atomic
    def handle(self, *, paths: list[Path], note: str, dry_run: bool, **options: Any) -> None:
        files = [file for path in paths for file in (sorted(path.glob("*.json")) if path.is_dir() else [path])]
        if not files:
            raise CommandError("There is no .json file there.")
        report = []
        for file in files:
            try:
                report.append(self._import(file, note, "would be" if dry_run else "is"))
            except (OSError, RouterError) as error:
                raise CommandError(f"{file}: {error} Nothing was published.") from None
        self.stdout.write("".join(report), ending="")
        transaction.set_rollback(dry_run)

    def _import(self, file: Path, note: str, verb: str) -> str:
        new = read_json(file.read_bytes())
        workflow = Workflow.objects.filter(name=file.stem).first()
        old = workflow.published.definition if workflow and workflow.published else {}
        if new == old != {}:
            return f"{file.stem} is unchanged.\n"
        version, warnings = publish(file.stem, new, actor="command", note=note)
        lines = [f"{file.stem} {verb} published as version {version.number}:\n", as_text(diff(old, new))]
        return "".join(lines + [f"Warning: {warning}\n" for warning in warnings])
