from django.contrib.postgres.fields import ArrayField
from django.db import models
from django.db.models import Q


class Simulation(models.Model):
    """A request to replay this install's tickets, and its result. Written by `routing.simulation.jobs`."""

    class Status(models.TextChoices):
        QUEUED = "queued"
        RUNNING = "running"
        DONE = "done"
        FAILED = "failed"

    workflow = models.CharField(max_length=100)
    # Both as they were when it was asked for, so that later edits cannot change what the report is about.
    draft = models.JSONField(null=True, blank=True)
    live_versions = ArrayField(models.BigIntegerField())
    first_day = models.DateField()
    last_day = models.DateField()
    always_present = models.BooleanField(default=False)
    handle_seconds = models.PositiveIntegerField(default=300)
    call_remote = models.BooleanField(default=False)
    what_if = models.JSONField(default=dict, blank=True)
    author = models.TextField()
    created_at = models.DateTimeField()

    status = models.CharField(max_length=10, choices=Status, default=Status.QUEUED)
    progress = models.FloatField(default=0)
    heard_at = models.DateTimeField(help_text="When its worker last reported, or it was last sent to one.")
    error = models.TextField(blank=True)
    result = models.JSONField(null=True, blank=True)

    class Meta:
        ordering = ("-id",)
        constraints = (
            # A worker has at least two processes, so this leaves one free for routing steps and webhooks.
            models.UniqueConstraint(name="one_simulation_runs", fields=("status",), condition=Q(status="running")),
        )

    def __str__(self) -> str:
        return f"Simulation {self.pk} of {self.workflow}"

    @property
    def is_over(self) -> bool:
        return self.status in (self.Status.DONE, self.Status.FAILED)
