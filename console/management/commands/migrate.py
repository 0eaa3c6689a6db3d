from typing import Any

from django.core.management.commands import migrate

from console.permissions import install_groups


class Command(migrate.Command):
    """Django creates permissions only after the last migration, so no migration can hand them out."""

    def handle(self, *args: Any, **options: Any) -> None:
        super().handle(*args, **options)
        if not any(options[name] for name in ("app_label", "plan", "check_unapplied", "prune", "fake")):
            install_groups()
