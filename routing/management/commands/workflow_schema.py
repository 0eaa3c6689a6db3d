from typing import Any

from django.core.management.base import BaseCommand

from routing.workflows.schema import workflow_schema
from routing.workflows.versions import to_source


class Command(BaseCommand):
    help = "Print the JSON Schema of a workflow, with the plugins that are installed."

    def handle(self, **options: Any) -> None:
        self.stdout.write(to_source(workflow_schema()), ending="")
