from typing import Any

from django.core.management.base import BaseCommand, CommandError, CommandParser
from django.db import Error as DatabaseFailure

from routing.doctor import DATA, SERVICES, Check

MOST_SHOWN = 10
CHOICES = {"data": DATA, "services": SERVICES, **{check.__name__: [check] for check in (*DATA, *SERVICES)}}


class Command(BaseCommand):
    help = "Check the data and the services, changing nothing. Exits with 1 if anything is wrong."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("--only", choices=CHOICES, help="one check, or those of the data or of the services")

    def handle(self, *, only: str | None, **options: Any) -> None:
        checks = CHOICES[only] if only else [*DATA, *SERVICES]
        if failed := [check.__name__ for check in checks if not self.passes(check)]:
            raise CommandError(f"These checks failed: {', '.join(failed)}.")

    def passes(self, check: Check) -> bool:
        try:
            problems = list(check())
        except DatabaseFailure as error:
            problems = [f"Could not check. PostgreSQL: {str(error).splitlines()[0]}"]
        self.stdout.write(f"{check.__name__:<12}{self.style.ERROR('FAILED') if problems else self.style.SUCCESS('ok')}")
        for problem in problems[:MOST_SHOWN]:
            self.stdout.write(f"  {problem}")
        if len(problems) > MOST_SHOWN:
            self.stdout.write(f"  ... and {len(problems) - MOST_SHOWN:,} more.")
        return not problems
