from django.db import models
from django.db.models import Q

from agents.models import Agent
from tickets.models import Ticket


class Event(models.Model):
    """Its links have no constraints, which would cost every claim two more checks."""

    sequence = models.BigIntegerField(null=True, blank=True, help_text="Given after commit, in feed order.")
    type = models.TextField()
    at = models.DateTimeField()
    actor = models.TextField()
    ticket = models.ForeignKey(
        Ticket, models.DO_NOTHING, null=True, blank=True, db_constraint=False, related_name="events"
    )
    agent = models.ForeignKey(
        Agent,
        models.DO_NOTHING,
        null=True,
        blank=True,
        db_constraint=False,
        db_index=False,
        related_name="events",
    )
    assignment_id = models.BigIntegerField(null=True, blank=True)
    data = models.JSONField(default=dict)

    class Meta:
        constraints = (
            models.UniqueConstraint(
                name="event_sequence_once", fields=("sequence",), condition=Q(sequence__isnull=False)
            ),
        )
        indexes = (
            models.Index(name="event_unnumbered", fields=("id",), condition=Q(sequence__isnull=True)),
            models.Index(
                name="event_by_agent",
                fields=("agent", "sequence"),
                condition=Q(sequence__isnull=False, agent__isnull=False),
            ),
        )

    def __str__(self) -> str:
        return self.type
