from argparse import ArgumentParser
from typing import Any

from django.contrib.auth import get_user_model
from django.core.management.base import BaseCommand

from config.cli import program_name
from config.stack.supervisor import DEFAULT_PORT, serve


class Command(BaseCommand):
    help = "Migrate, then run the whole service in the foreground, as plain HTTP on 127.0.0.1."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--port", type=int, default=DEFAULT_PORT, help="default: %(default)s")

    def handle(self, *args: Any, port: int, **options: Any) -> None:
        serve(port, on_ready=self.announce)

    def announce(self, url: str) -> None:
        self.stdout.write(f"Ticket Router is running at {url} (admin: {url}/admin/). Ctrl-C stops it.")
        if not get_user_model().objects.filter(is_superuser=True).exists():
            self.stdout.write(f"To make the first admin login, run: {program_name()} createsuperuser")
        self.stdout.flush()
