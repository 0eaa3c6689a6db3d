from typing import Any

from django.core.exceptions import ValidationError
from django.core.management.base import BaseCommand, CommandError, CommandParser

from agents.models import Agent
from api.models import Role, Token


class Command(BaseCommand):
    help = "Create an API token and print it. It cannot be shown again."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("name", help="what the token is for")
        parser.add_argument("--role", required=True, choices=Role.values)
        parser.add_argument("--agent", metavar="ID", help="whose token it is, for the role 'agent'")

    def handle(self, *, name: str, role: str, agent: str | None, **options: Any) -> None:
        owner = Agent.objects.filter(external_id=agent, active=True).first()
        if agent and not owner:
            raise CommandError(f"There is no active agent {agent!r}.")
        try:
            self.stdout.write(Token(name=name, role=role, agent=owner).issue("command"))
        except ValidationError as error:
            raise CommandError(" ".join(error.messages)) from None
