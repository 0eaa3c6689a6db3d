from argparse import ArgumentParser
from functools import partial
from threading import Thread
from typing import Any

from django.contrib.auth.models import User
from django.core.management.base import BaseCommand
from django.db import transaction
from django.utils import timezone

from agents.models import Agent
from api.models import Role, Token
from config.stack.datadir import DataDir
from config.stack.supervisor import DEFAULT_PORT, serve, wait_for_port
from console.demo.activity import Activity
from console.demo.organisation import ACTOR, API_AGENT, DESK_AGENT
from routing import assignments
from routing.execution.pull import next_ticket
from routing.models import Outcome
from routing.run import Request
from routing.tickets.intake import create_tickets
from tickets.errors import Conflict


class Command(BaseCommand):
    help = "Run the service on a generated support organisation, kept apart from your own data."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--port", type=int, default=DEFAULT_PORT, help="default: %(default)s")
        parser.add_argument("--still", action="store_true", help="no arriving tickets and no working agents")

    def handle(self, *args: Any, port: int, still: bool, **options: Any) -> None:
        wait_for_port(port)
        password = DataDir.from_environment().secret("demo-password")[:20]
        if not User.objects.filter(username="admin").exists():
            self.say("Generating a ride-hailing support organisation...")
            self.generate(password)
        self.route_aloud()
        serve(port, on_ready=partial(self.announce, password=password, still=still))

    def say(self, text: str = "") -> None:
        self.stdout.write(text)
        self.stdout.flush()

    @transaction.atomic
    def generate(self, password: str) -> None:
        Activity(seed=1).make_history(timezone.now())
        User.objects.create_superuser("admin", password=password)
        Agent.objects.filter(external_id=DESK_AGENT).update(user=User.objects.create_user("desk", password=password))

    def route_aloud(self) -> None:
        activity, now = Activity(), timezone.now()
        create_tickets([activity.ticket(now) for _ in range(10)], ACTOR)
        self.say(f"\nThe agent {API_AGENT!r} asks for work:")
        for _ in range(4):
            try:
                given = next_ticket(API_AGENT, Request(ACTOR))
            except Conflict:  # Someone has used the demo, and left this agent away or full.
                given = None
            if given is None:
                break
            ticket = given.ticket
            values = ", ".join(
                value if isinstance(value, str) else "+".join(value) for value in ticket.attributes.values()
            )
            waited = (given.created_at - ticket.waiting_since).total_seconds()
            self.say(f"  {ticket.id}  {ticket.subject} ({values})\n    group {given.group!r}, after {waited:.0f} s")
            assignments.conclude(given.id, Outcome.COMPLETED, ACTOR)

    def announce(self, url: str, password: str, still: bool) -> None:
        for old in Token.objects.filter(name=ACTOR):
            old.revoke(ACTOR)
        token = Token(name=ACTOR, role=Role.ADMIN).issue(ACTOR)
        self.say(f"\nTicket Router is running at {url}. Ctrl-C stops it.\n")
        self.say(f"  Admin     {url}/admin/   login: admin   password: {password}")
        self.say(f"  Desk      {url}/desk/    login: desk    password: {password}")
        self.say(f"  API docs  {url}/api/v1/docs")
        self.say(f"  Token     {token}\n")
        self.say(f"  curl -X POST -H 'Authorization: Bearer {token}' {url}/api/v1/agents/{API_AGENT}/next")
        if not still:
            Thread(target=Activity().run_for_ever, daemon=True).start()
