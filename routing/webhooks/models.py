import secrets
from base64 import b64encode

from django.db import models
from django.db.models import Q
from django.utils import timezone

URL_LENGTH = 2_000


def new_secret() -> str:
    return f"whsec_{b64encode(secrets.token_bytes(32)).decode()}"


class Endpoint(models.Model):
    """Written through `routing.webhooks.endpoints`. Whoever adds or finishes a delivery holds its endpoint's lock."""

    name = models.CharField(max_length=100, unique=True)
    url = models.CharField("URL", max_length=URL_LENGTH)
    event_types = models.JSONField(default=list, blank=True)
    active = models.BooleanField(default=True)
    secret = models.CharField(max_length=60, default=new_secret, editable=False)
    previous_secret = models.CharField(max_length=60, blank=True, editable=False)
    previous_secret_until = models.DateTimeField(null=True, editable=False)
    cursor = models.BigIntegerField(editable=False, help_text="Events up to this number have their deliveries.")
    created_at = models.DateTimeField(default=timezone.now, editable=False)

    class Meta:
        ordering = ("name",)
        verbose_name = "webhook"

    def __str__(self) -> str:
        return self.name


class Status(models.TextChoices):
    PENDING = "pending"
    DELIVERED = "delivered"
    FAILED = "failed"


class Delivery(models.Model):
    """One event for one endpoint. It keeps its own body, so every attempt sends the same and events can be pruned."""

    endpoint = models.ForeignKey(Endpoint, models.CASCADE, "deliveries", db_index=False, verbose_name="webhook")
    event = models.BigIntegerField(help_text="The event's number in the feed.")
    event_type = models.TextField()
    lane = models.TextField(db_collation="C", help_text="Deliveries in one lane go one after another.")
    body = models.TextField()
    status = models.CharField(max_length=10, choices=Status, default=Status.PENDING)
    created_at = models.DateTimeField()
    due_at = models.DateTimeField(null=True, blank=True, help_text="Set only on the first pending one of a lane.")
    leased_until = models.DateTimeField(null=True, blank=True, help_text="A sender is at work on it until then.")
    finished_at = models.DateTimeField(null=True, blank=True)
    attempts = models.PositiveIntegerField(default=0)
    log = models.JSONField(default=list, help_text="The latest attempts, oldest first.")

    class Meta:
        verbose_name_plural = "deliveries"
        default_permissions = ("view", "change")
        constraints = (
            models.UniqueConstraint(
                name="delivery_one_due_per_lane", fields=("endpoint", "lane"), condition=Q(due_at__isnull=False)
            ),
        )
        indexes = (
            models.Index(name="delivery_due", fields=("endpoint", "due_at", "id"), condition=Q(due_at__isnull=False)),
            models.Index(name="delivery_by_status", fields=("endpoint", "status", "id")),
            models.Index(name="delivery_waiting", fields=("endpoint", "created_at"), condition=Q(status="pending")),
            models.Index(name="delivery_by_lane", fields=("lane", "endpoint", "status", "id")),
            models.Index(name="delivery_finished", fields=("finished_at",), condition=Q(finished_at__isnull=False)),
        )

    def __str__(self) -> str:
        return f"Delivery {self.pk}"
