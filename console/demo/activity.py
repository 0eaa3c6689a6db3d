"""Keeps the demo alive: tickets arrive, and generated agents work on them."""

import logging
from contextlib import suppress
from datetime import datetime, timedelta
from random import Random
from time import sleep

from django.db import connection
from django.utils import timezone

from agents.models import Agent
from console.demo.organisation import ACTOR, AGENTS, API_AGENT, DESK_AGENT, EVERYDAY_TYPES, MARKETS, set_up
from routing import assignments
from routing.execution.pull import next_ticket
from routing.models import Assignment, Outcome
from routing.run import Request
from routing.tickets.inputs import NewTicket
from routing.tickets.intake import create_tickets
from tickets.errors import RouterError, parse
from tickets.models import Ticket

logger = logging.getLogger(__name__)

# A little more than the floor can handle, until this many wait, so that there is always a queue to look at.
ARRIVALS_PER_SECOND = 0.45
ENOUGH_WAITING = 60
MEAN_HANDLING_SECONDS = 95
HISTORY = timedelta(minutes=45)
SUBJECTS = {
    "fare": ["Charged for a longer route", "Surge price I did not agree to", "Cancellation fee, but nobody came"],
    "payments": ["Weekly payout has not arrived", "Card charged twice", "Tip missing from earnings"],
    "documents": ["Licence upload keeps failing", "Insurance marked as expired", "Vehicle inspection not accepted"],
    "account": ["Cannot sign in on a new phone", "Change the registered number", "Rating dropped suddenly"],
    "lost_item": ["Left a phone on the back seat", "Rider forgot a suitcase"],
    "safety": ["Collision during a trip", "Felt unsafe on a ride", "Driver did not match the photo"],
}
_GENERATED = Agent.objects.filter(external_id__in=AGENTS.keys() - {DESK_AGENT, API_AGENT})


class Activity:
    def __init__(self, seed: int | None = None) -> None:
        self.random = Random(seed)

    def ticket(self, now: datetime) -> NewTicket:
        random = self.random
        country, languages = random.choice(list(MARKETS.values()))
        if random.random() < 0.004:  # Nobody speaks French, so that there is something unroutable to find and fix.
            country, languages = "US", ["fr"]
        (kind,) = random.choices([*EVERYDAY_TYPES, "safety"], [28, 24, 18, 16, 10, 4])
        attributes = {
            "language": random.choice(languages),
            "country": country,
            "type": kind,
            "channel": random.choices(["chat", "app", "email"], [2, 5, 3])[0],
            "priority": random.choices(["normal", "high", "urgent"], [85, 11, 4])[0],
            "segment": "new_driver" if kind in ("documents", "payments") and random.random() < 0.25 else None,
        }
        data = {"fare": round(random.lognormvariate(3.3, 0.8), 2)} if kind == "fare" else {}
        subject = random.choice(SUBJECTS[kind])
        fields = {"subject": subject, "created_at": now, "attributes": attributes, "data": data}
        return parse(NewTicket, {"id": f"RIDE-{random.getrandbits(36):09X}", **fields})

    def make_history(self, now: datetime) -> None:
        """Founds the organisation in the recent past and plays that quickly, so that no chart or queue is empty."""
        set_up(now - HISTORY)
        step = 15
        french = NewTicket(id="RIDE-FRENCH", subject="Objet perdu", attributes={"language": ["fr"], "country": ["US"]})
        create_tickets([french], ACTOR, now - HISTORY)
        for seconds_ago in range(int(HISTORY.total_seconds()), 0, -step):
            self.step(now - timedelta(seconds=seconds_ago), step, everyone_pulls=True)

    def step(self, now: datetime, seconds: float, *, everyone_pulls: bool = False) -> None:
        arrivals = sum(self.random.random() < ARRIVALS_PER_SECOND for _ in range(round(seconds)))
        recent = Ticket.objects.filter(status="queued", waiting_since__gt=now - HISTORY)
        if arrivals and recent.count() < ENOUGH_WAITING:
            create_tickets([self.ticket(now) for _ in range(arrivals)], ACTOR, now)
        live = Assignment.objects.filter(ended_at=None, agent__in=_GENERATED).order_by("pk")
        for pk, status in live.values_list("pk", "status"):
            with suppress(RouterError):  # Someone may have moved the ticket in the admin.
                if status == Outcome.OFFERED and self.random.random() < seconds / 3:
                    assignments.accept(pk, ACTOR, now)
                elif status == Outcome.ASSIGNED and self.random.random() < seconds / MEAN_HANDLING_SECONDS:
                    assignments.conclude(pk, Outcome.COMPLETED, ACTOR, now)
        for agent in _GENERATED.filter(status="available").order_by("pk"):
            if agent.load < agent.capacity and (everyone_pulls or not agent.push):
                with suppress(RouterError):
                    next_ticket(agent.external_id, Request(ACTOR), now=now)

    def run_for_ever(self) -> None:
        while True:
            sleep(2)
            try:
                self.step(timezone.now(), 2)
            except Exception:
                logger.exception("The demo's activity failed, and goes on")
                connection.close()
