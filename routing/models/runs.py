import uuid

from django.db import models
from django.db.models import Q

from agents.models import Agent
from routing.models.assignments import Assignment
from routing.models.workflows import WorkflowVersion
from tickets.models import Ticket


class QueuedRun(models.Model):
    """A request for a ticket that is being answered through the broker."""

    class Status(models.TextChoices):
        PENDING = "pending"
        ASSIGNED = "assigned"
        EMPTY = "empty"
        FAILED = "failed"

    id = models.UUIDField(primary_key=True, default=uuid.uuid4)
    agent = models.ForeignKey(Agent, models.CASCADE, related_name="+", db_index=False)
    version = models.ForeignKey(WorkflowVersion, models.PROTECT, related_name="+", db_index=False)
    idempotency_key = models.TextField(null=True, blank=True)  # noqa: DJ001 (null keeps it out of the index)
    status = models.CharField(max_length=10, choices=Status, default=Status.PENDING)
    assignment = models.ForeignKey(Assignment, models.CASCADE, null=True, blank=True, related_name="+")
    error = models.TextField(blank=True)
    created_at = models.DateTimeField()
    give_up_at = models.DateTimeField()

    class Meta:
        constraints = (
            models.UniqueConstraint(
                name="one_run_per_idempotency_key",
                fields=("agent", "idempotency_key"),
                condition=Q(idempotency_key__isnull=False, status__in=("pending", "assigned")),
            ),
        )
        indexes = (models.Index(name="queued_run_timer", fields=("give_up_at",), condition=Q(status="pending")),)

    def __str__(self) -> str:
        return str(self.pk)


class TicketRun(models.Model):
    """One ticket's passage through one ticket workflow. The columns of `routing.tickets.flows.Progress`."""

    ticket = models.ForeignKey(Ticket, models.CASCADE, related_name="runs")
    version = models.ForeignKey(
        WorkflowVersion, models.DO_NOTHING, related_name="+", db_index=False, db_constraint=False
    )
    started_at = models.DateTimeField()
    wake_at = models.DateTimeField(null=True, blank=True, help_text="Empty once it has ended.")
    gates = models.BooleanField(help_text="The ticket cannot be routed yet.")
    calling = models.BooleanField(help_text="It stands at a remote step.")
    todo = models.JSONField()
    history = models.JSONField()

    class Meta:
        indexes = (
            models.Index(name="ticket_run_timer", fields=("calling", "wake_at"), condition=Q(wake_at__isnull=False)),
        )

    def __str__(self) -> str:
        return f"Run {self.pk}"


class Circuit(models.Model):
    """A remote task whose last call failed. In PostgreSQL, so that all processes agree even without Redis."""

    name = models.TextField(primary_key=True)
    failures = models.PositiveIntegerField()
    retry_at = models.DateTimeField()

    def __str__(self) -> str:
        return self.name


class Pulse(models.Model):
    """The one row that says when a scheduler was last at work."""

    at = models.DateTimeField()

    def __str__(self) -> str:
        return str(self.at)
