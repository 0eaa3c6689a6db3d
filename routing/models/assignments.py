from django.db import models
from django.db.models import Q

from agents.models import Agent
from tickets.models import LIVE, Ticket


class Outcome(models.TextChoices):
    OFFERED = "offered"
    ASSIGNED = "assigned"
    COMPLETED = "completed"
    RELEASED = "released"
    DECLINED = "declined"
    EXPIRED = "expired"
    REQUEUED = "requeued"
    TRANSFERRED = "transferred"
    PAUSED = "paused"
    CANCELLED = "cancelled"


# After one of these, the ticket is not open to that agent for a while.
PASSED = ("released", "declined", "expired")


class Assignment(models.Model):
    """Created by `routing_claim` and ended by `routing_end`, which keep the agent's load in step."""

    ticket = models.ForeignKey(Ticket, models.CASCADE, related_name="assignments")
    agent = models.ForeignKey(Agent, models.PROTECT, related_name="assignments", db_index=False)
    status = models.CharField(max_length=12, choices=Outcome)
    manual = models.BooleanField(default=False)
    # Not a foreign key: every claim would take a share lock on the same version's row.
    workflow = models.CharField(max_length=100, blank=True)
    workflow_version = models.PositiveIntegerField(null=True, blank=True)
    group = models.TextField(blank=True)
    score = models.FloatField(null=True, blank=True)
    explanation = models.JSONField()
    idempotency_key = models.TextField(null=True, blank=True)  # noqa: DJ001 (null keeps it out of the index)

    created_at = models.DateTimeField()
    waited_seconds = models.FloatField()
    expires_at = models.DateTimeField(null=True, blank=True, help_text="The end of the offer or hold limit.")
    requeue_at = models.DateTimeField(null=True, blank=True, help_text="The end of its agent's offline grace.")
    ended_at = models.DateTimeField(null=True, blank=True)
    reason = models.TextField(blank=True)

    class Meta:
        constraints = (
            models.UniqueConstraint(
                name="one_live_assignment_per_ticket", fields=("ticket",), condition=Q(ended_at__isnull=True)
            ),
            models.UniqueConstraint(
                name="one_assignment_per_idempotency_key",
                fields=("agent", "idempotency_key"),
                condition=Q(idempotency_key__isnull=False),
            ),
            models.CheckConstraint(
                name="assignment_ends_when_not_live", condition=Q(status__in=LIVE) ^ Q(ended_at__isnull=False)
            ),
        )
        indexes = (
            models.Index(name="assignment_by_agent", fields=("agent", "id")),
            models.Index(name="assignment_passed", fields=("agent", "ended_at"), condition=Q(status__in=PASSED)),
            models.Index(name="assignment_expiry", fields=("expires_at",), condition=Q(expires_at__isnull=False)),
            models.Index(name="assignment_grace", fields=("requeue_at",), condition=Q(requeue_at__isnull=False)),
        )

    def __str__(self) -> str:
        return f"Assignment {self.pk}"
