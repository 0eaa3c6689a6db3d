from pathlib import Path
from typing import Any

from django.core.management.base import BaseCommand, CommandParser
from django.db.models import F

from routing.models import WorkflowVersion


class Command(BaseCommand):
    help = "Write each published workflow to FOLDER/NAME.json, for review in git."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("folder", type=Path)

    def handle(self, *, folder: Path, **options: Any) -> None:
        folder.mkdir(parents=True, exist_ok=True)
        for version in WorkflowVersion.objects.filter(workflow__published=F("pk")).select_related("workflow"):
            (path := folder / f"{version.workflow.name}.json").write_text(version.source, encoding="utf-8")
            self.stdout.write(f"{path}: version {version.number}")
