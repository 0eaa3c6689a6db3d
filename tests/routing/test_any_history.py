"""Random sequences of every operation, with the clock moving. Nothing may be lost, doubled or left idle."""

from collections import Counter

import pytest
from django.db import transaction
from django.utils import timezone
from hypothesis import HealthCheck, settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, invariant, rule, run_state_machine_as_test

from agents.models import Agent
from routing.dispatch.dispatcher import Dispatcher
from routing.execution.pull import next_ticket
from routing.models import Assignment, Event
from tests.helpers import ahead, when
from tickets.models import LIVE, Ticket

agents = st.sampled_from(["a", "b", "c"])
tickets = st.sampled_from(["t0", "t1", "t2", "t3", "t4"])
attributes = st.fixed_dictionaries(
    {"language": st.sampled_from(["en", "fr"]), "channel": st.sampled_from(["chat", "email"])}
)
skills = st.sampled_from([["en"], ["fr"], ["*"]]).map(lambda values: [{"language": values}])
WORKFLOWS = [
    [{"name": "all"}],
    [
        {"name": "chat", "when": when("ticket.channel", "is", "chat")},
        {"name": "late", "min_wait_seconds": 60, "relax": ["language"]},
    ],
]


class Floor(RuleBasedStateMachine):
    def __init__(self, api, clock):
        super().__init__()
        self.api, self.clock, self.accepted = api, clock, set()
        self.rollback = transaction.atomic()
        self.rollback.__enter__()
        self.dispatcher = Dispatcher()

    def teardown(self):
        transaction.set_rollback(True)
        self.rollback.__exit__(None, None, None)

    def call(self, method, path, body=None):
        """A refusal must change nothing."""
        before = Event.objects.count(), list(Ticket.objects.order_by("pk").values())
        response = self.api.send(method, path, body)
        assert response.status_code in (200, 201, 204, 400, 404, 409), response.text
        if response.status_code >= 400:
            assert (Event.objects.count(), list(Ticket.objects.order_by("pk").values())) == before
        return response.status_code < 400

    @initialize(first=st.lists(attributes, min_size=3, max_size=3))
    def open(self, first):
        self.api.agent("a", {"language": ["*"]}, capacity=2, push=True, limits={"channel": {"chat": 1}})
        self.api.agent("b", {"language": ["en"]}, push=True)
        self.api.agent("c", {"language": ["*"]}, capacity=2)
        for number, values in enumerate(first):
            self.create(f"t{number}", values)

    @rule(ticket=tickets, values=attributes)
    def create(self, ticket, values):
        if self.call("POST", "/tickets", {"id": ticket, "attributes": values}):
            self.accepted.add(ticket)

    @rule(
        ticket=tickets,
        status=st.sampled_from([None, "queued", "assigned", "paused", "completed", "cancelled"]),
        agent=st.none() | agents,
    )
    def mirror(self, ticket, status, agent):
        if self.call("PUT", f"/tickets/{ticket}", {"status": status, "agent": agent}):
            self.accepted.add(ticket)

    @rule(ticket=tickets, action=st.sampled_from(["complete", "cancel", "reopen", "pause", "resume", "requeue"]))
    def move(self, ticket, action):
        self.call("POST", f"/tickets/{ticket}/{action}")

    @rule(ticket=tickets)
    def snooze(self, ticket):
        self.call("POST", f"/tickets/{ticket}/pause", {"until": ahead(seconds=45)})

    @rule(ticket=tickets, values=attributes)
    def edit(self, ticket, values):
        self.call("PATCH", f"/tickets/{ticket}", {"attributes": values})

    @rule(ticket=tickets, agent=agents)
    def assign(self, ticket, agent):
        self.call("POST", f"/tickets/{ticket}/assign", {"agent": agent})

    @rule(action=st.sampled_from(["pause", "resume", "complete"]), values=attributes)
    def bulk(self, action, values):
        self.call(
            "POST", "/tickets/bulk/actions", {"action": action, "filter": {"attributes": values}, "confirm": True}
        )

    @rule(agent=agents)
    def ask(self, agent):
        self.call("POST", f"/agents/{agent}/next")

    @rule(back=st.integers(0, 3), action=st.sampled_from(["accept", "accept", "decline", "complete", "release"]))
    def answer(self, back, action):
        for pk in Assignment.objects.order_by("-pk").values_list("pk", flat=True)[back : back + 1]:
            self.call("POST", f"/assignments/{pk}/{action}")

    @rule(agent=agents, status=st.sampled_from(["available", "available", "away", "offline"]))
    def set_status(self, agent, status):
        self.call("PATCH", f"/agents/{agent}", {"status": status})

    @rule(
        agent=agents,
        fields=st.fixed_dictionaries(
            {},
            optional={"capacity": st.integers(0, 3), "push": st.booleans(), "active": st.booleans(), "skills": skills},
        ),
    )
    def edit_agent(self, agent, fields):
        self.call("PATCH", f"/agents/{agent}", fields)

    @rule(groups=st.sampled_from(WORKFLOWS), hold=st.sampled_from([None, 100]))
    def publish(self, groups, hold):
        self.api.publish(groups, hold_seconds=hold, offline_grace_seconds=50)
        self.dispatcher.follow_news()
        self.dispatcher.sweep()

    @rule(seconds=st.sampled_from([1, 30, 60, 300]))
    def wait(self, seconds):
        self.clock(seconds)
        self.dispatcher.follow_news()
        self.dispatcher.sweep()

    @invariant()
    def all_is_well(self):
        # Only time and workflows need a sweep. Every other change must wake the right agents by itself.
        while self.dispatcher.follow_news():
            pass
        assert set(Ticket.objects.values_list("external_id", flat=True)) == self.accepted
        live = list(Assignment.objects.filter(ended_at=None).values_list("ticket", "agent", "status"))
        assert sorted(live) == sorted(Ticket.objects.filter(status__in=LIVE).values_list("pk", "agent", "status"))
        loads = Counter(agent for _, agent, _ in live)
        for agent in Agent.objects.all():
            assert agent.load == loads[agent.pk]
            assert agent.active or not agent.load
            if agent.push and agent.status == "available" and agent.load < agent.capacity:
                assert next_ticket(agent.external_id) is None, f"{agent} is idle beside work"
        assert not Assignment.objects.filter(expires_at__lte=timezone.now()).exists()
        assert not Assignment.objects.filter(ended_at=None, agent__status="offline", requeue_at=None).exists()


@pytest.mark.django_db
def test_no_history_loses_doubles_or_strands_a_ticket(api, clock):
    options = settings(max_examples=20, stateful_step_count=35, suppress_health_check=list(HealthCheck))
    run_state_machine_as_test(lambda: Floor(api, clock), settings=options)
