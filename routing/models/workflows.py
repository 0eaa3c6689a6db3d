import json
from typing import Any

from django.db import models
from django.db.models import Q


class Trigger(models.TextChoices):
    ROUTING = "agent_requests_ticket", "An agent asks for a ticket"
    CREATED = "ticket_created", "A ticket is created"
    REOPENED = "ticket_reopened", "A ticket is reopened"


class Workflow(models.Model):
    name = models.CharField(max_length=100, unique=True, db_collation="C")
    trigger = models.CharField(max_length=30, choices=Trigger, default=Trigger.ROUTING)
    published = models.OneToOneField("WorkflowVersion", models.PROTECT, null=True, blank=True, related_name="+")

    class Meta:
        ordering = ("name",)

    def __str__(self) -> str:
        return self.name


class Authored(models.Model):
    # Text, because jsonb would reorder the keys of a file that people review in git.
    source = models.TextField()
    author = models.TextField()
    note = models.TextField(blank=True)
    saved_at = models.DateTimeField()

    class Meta:
        abstract = True

    @property
    def definition(self) -> Any:
        return json.loads(self.source)


class WorkflowVersion(Authored):
    """Never edited: the database refuses to change its source."""

    workflow = models.ForeignKey(Workflow, models.PROTECT, related_name="versions", db_index=False)
    number = models.PositiveIntegerField()

    class Meta:
        ordering = ("-number",)
        constraints = (
            models.UniqueConstraint(name="version_number_once", fields=("workflow", "number")),
            models.CheckConstraint(name="versions_start_at_one", condition=Q(number__gte=1)),
        )

    def __str__(self) -> str:
        return f"{self.workflow} v{self.number}"


class Draft(Authored):
    """Unpublished work on a workflow. It may still have faults."""

    workflow = models.OneToOneField(Workflow, models.CASCADE, related_name="draft")
    based_on = models.PositiveIntegerField(help_text="The newest version when it was begun, or 0.")
    revision = models.PositiveIntegerField(default=0)

    def __str__(self) -> str:
        return f"{self.workflow} (draft)"
