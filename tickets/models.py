from django.db import models
from django.db.models import F, Q
from django.db.models.expressions import RawSQL
from django.db.models.functions import Coalesce

from tickets import limits

ATTRIBUTE_NAME = r"^[a-z][a-z0-9_]*$"


class Revision(models.Model):
    """The one row that says when each process's caches are out of date."""

    attributes = models.BigIntegerField(default=0)
    categories = models.BigIntegerField(default=0)
    workflows = models.BigIntegerField(default=0)

    class Meta:
        constraints = (models.CheckConstraint(name="revision_is_one_row", condition=Q(id=1)),)

    def __str__(self) -> str:
        return f"{self.attributes}/{self.categories}/{self.workflows}"


class Attribute(models.Model):
    name = models.CharField(max_length=50, unique=True)
    multiple = models.BooleanField("several values", default=False, help_text="A ticket may have more than one value.")
    matched = models.BooleanField(
        "matched against skills",
        default=True,
        help_text="Only agents who hold the ticket's values get it. Otherwise it only informs the workflow.",
    )

    class Meta:
        ordering = ("id",)
        constraints = (
            models.CheckConstraint(name="attribute_name_is_a_word", condition=Q(name__regex=ATTRIBUTE_NAME)),
        )

    def __str__(self) -> str:
        return self.name


class AttributeValue(models.Model):
    """A value that a ticket, a skill or an operator has used, as it was first written."""

    attribute = models.ForeignKey(Attribute, models.CASCADE, related_name="values", db_index=False)
    key = models.CharField(max_length=limits.VALUE_LENGTH, editable=False)
    label = models.CharField(max_length=limits.VALUE_LENGTH)
    alias_of = models.ForeignKey("self", models.CASCADE, null=True, blank=True, related_name="aliases")
    response_seconds = models.PositiveBigIntegerField(
        null=True, blank=True, help_text="Sets the deadline of a ticket that arrives without one."
    )

    class Meta:
        ordering = ("attribute_id", "key")
        constraints = (
            models.UniqueConstraint(name="value_once_per_attribute", fields=("attribute", "key")),
            models.CheckConstraint(name="value_is_not_its_own_alias", condition=~Q(alias_of=F("id"))),
        )

    def __str__(self) -> str:
        return self.label


class Category(models.Model):
    """One combination of attribute values that a ticket has had. Never edited or deleted."""

    digest = models.UUIDField(unique=True)
    labels = models.JSONField()
    revision = models.BigIntegerField(db_index=True)

    class Meta:
        verbose_name_plural = "categories"

    def __str__(self) -> str:
        return "; ".join(f"{name}: {', '.join(values)}" for name, values in self.labels.items())


class Status(models.TextChoices):
    QUEUED = "queued"
    OFFERED = "offered"
    ASSIGNED = "assigned"
    PAUSED = "paused"
    COMPLETED = "completed"
    CANCELLED = "cancelled"


LIVE = ("offered", "assigned")
CLOSED = ("completed", "cancelled")
ROUTABLE = Q(status="queued", ready=True)
# Always true. A query must say it to get the age index, so the planner cannot pick that index for one category.
ROUTABLE_BY_AGE = ROUTABLE & Q(category__gt=0)
AWAITING_DEADLINE = Q(status__in=("queued", "offered"), deadline_missed=False, due_at__isnull=False)


class Ticket(models.Model):
    """Written only by `routing.tickets` and `routing/sql`. The primary key is the order of arrival."""

    external_id = models.CharField("id", max_length=limits.ID_LENGTH, unique=True, db_collation="C")
    subject = models.TextField(blank=True)
    category = models.ForeignKey(Category, models.PROTECT, related_name="tickets")
    data = models.JSONField(default=dict, blank=True)
    status = models.CharField(max_length=10, choices=Status, default=Status.QUEUED)
    agent = models.ForeignKey(
        "agents.Agent", models.PROTECT, null=True, blank=True, related_name="tickets", db_index=False
    )
    ready = models.BooleanField(default=True, help_text="Its ticket workflows allow it to be routed.")
    revision = models.IntegerField(default=0, help_text="Rises with every change, so that a claim notices one.")

    created_at = models.DateTimeField()
    waiting_since = models.DateTimeField(help_text="Age counts from here. Pausing and reopening move it.")
    due_at = models.DateTimeField(null=True, blank=True)
    due_from_target = models.BooleanField(default=False)
    deadline_missed = models.BooleanField(default=False)
    paused_at = models.DateTimeField(null=True, blank=True)
    paused_until = models.DateTimeField(null=True, blank=True)
    closed_at = models.DateTimeField(null=True, blank=True)
    previous_agent = models.ForeignKey(
        "agents.Agent", models.SET_NULL, null=True, blank=True, related_name="+", db_index=False
    )
    held_until = models.DateTimeField(null=True, blank=True, help_text="Kept for the previous agent.")

    derived = models.JSONField(default=dict, blank=True, help_text="What a workflow set, and what stood there before.")
    first_sent = models.UUIDField(help_text="A digest, to tell a repeated request from a clashing one.")
    last_sent = models.UUIDField(help_text="A digest, so that importing a row again changes nothing.")
    source_updated_at = models.DateTimeField(null=True, blank=True)

    class Meta:
        constraints = (
            models.CheckConstraint(
                name="ticket_agent_fits_status",
                condition=Q(status__in=LIVE, agent__isnull=False)
                | Q(status__in=("queued", "paused"), agent__isnull=True)
                | Q(status__in=CLOSED),
            ),
            models.CheckConstraint(
                name="ticket_paused_has_a_start", condition=~Q(status="paused") | Q(paused_at__isnull=False)
            ),
        )
        indexes = (
            # The deadline is a trailing key so that deadline windows are tested inside the index.
            models.Index(
                "category",
                "waiting_since",
                "id",
                Coalesce("due_at", RawSQL("'infinity'", (), models.DateTimeField())),
                name="ticket_queue_by_category",
                condition=ROUTABLE,
            ),
            models.Index(
                name="ticket_queue_by_deadline",
                fields=("category", "due_at"),
                condition=ROUTABLE & Q(due_at__isnull=False),
            ),
            models.Index(name="ticket_queue_by_age", fields=("waiting_since", "id"), condition=ROUTABLE_BY_AGE),
            models.Index(name="ticket_by_agent", fields=("agent", "status"), condition=Q(agent__isnull=False)),
            models.Index(name="ticket_deadline_timer", fields=("due_at",), condition=AWAITING_DEADLINE),
            models.Index(name="ticket_pause_timer", fields=("paused_until",), condition=Q(status="paused")),
            models.Index(name="ticket_held", fields=("held_until",), condition=Q(held_until__isnull=False)),
        )

    def __str__(self) -> str:
        return self.external_id
