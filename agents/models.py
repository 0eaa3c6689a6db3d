from typing import Any

from django.conf import settings
from django.db import models
from django.db.models import Q

from tickets import limits


class Team(models.Model):
    name = models.CharField(max_length=limits.NAME_LENGTH)
    key = models.CharField(max_length=limits.NAME_LENGTH, unique=True, editable=False)
    workflow = models.CharField(
        max_length=100, blank=True, help_text="The routing workflow for its members. Empty means the default."
    )

    class Meta:
        ordering = ("key",)

    def __str__(self) -> str:
        return self.name


class Presence(models.TextChoices):
    AVAILABLE = "available"
    AWAY = "away"
    OFFLINE = "offline"


class Agent(models.Model):
    """Written only by `routing.staffing` and `routing/sql`: a plain save() would overwrite the counters."""

    external_id = models.CharField("id", max_length=limits.ID_LENGTH, unique=True, db_collation="C")
    name = models.CharField(max_length=limits.NAME_LENGTH, blank=True)
    status = models.CharField(max_length=10, choices=Presence, default=Presence.AVAILABLE)
    capacity = models.PositiveIntegerField(default=1, help_text="How many tickets they hold at once.")
    limits = models.JSONField(default=dict, blank=True, help_text="Caps within the capacity, by value.")
    push = models.BooleanField(default=False, help_text="Offer them work without their asking.")
    active = models.BooleanField(default=True)
    data = models.JSONField(default=dict, blank=True)
    teams = models.ManyToManyField(Team, through="Membership", related_name="agents", blank=True)
    user = models.OneToOneField(settings.AUTH_USER_MODEL, models.SET_NULL, null=True, blank=True, related_name="agent")

    # Every claim writes some of these. None is indexed, so that PostgreSQL can update the row in place.
    revision = models.BigIntegerField(default=0, help_text="Rises when what they may be given changes.")
    load = models.PositiveIntegerField(default=0, help_text="Their live assignments.")
    claims = models.BigIntegerField(default=0, help_text="All their assignments, ever.")
    idle_since = models.DateTimeField(help_text="When they last took or ended work, or became available.")
    missed_offers = models.PositiveIntegerField(default=0, help_text="Offers that expired in a row.")
    heartbeat_due_at = models.DateTimeField(null=True, blank=True)
    deactivated_at = models.DateTimeField(null=True, blank=True, help_text="Older tokens no longer work.")

    class Meta:
        constraints = (
            models.CheckConstraint(name="agent_status_is_known", condition=Q(status__in=Presence.values)),
            models.CheckConstraint(name="agent_inactive_is_offline", condition=Q(active=True) | Q(status="offline")),
        )

    def __str__(self) -> str:
        return self.name or self.external_id


class Membership(models.Model):
    """The primary key keeps the order in which an agent's teams were listed."""

    agent = models.ForeignKey(Agent, models.CASCADE, related_name="memberships", db_index=False)
    team = models.ForeignKey(Team, models.CASCADE, related_name="memberships")

    class Meta:
        ordering = ("id",)
        constraints = (models.UniqueConstraint(name="membership_once", fields=("agent", "team")),)

    def __str__(self) -> str:
        return f"{self.agent} in {self.team}"


class SkillsField(models.JSONField):
    """Level or None, by value, by attribute. Values are stored as pairs, since jsonb would reorder them as keys."""

    def get_prep_value(self, value: Any) -> Any:
        return {name: list(held.items()) for name, held in value.items()} if isinstance(value, dict) else value

    def from_db_value(self, value: Any, expression: Any, connection: Any) -> Any:
        return from_pairs(super().from_db_value(value, expression, connection))


def from_pairs(skills: dict[str, Any] | None) -> Any:
    return skills and {name: dict(held) for name, held in skills.items()}


class SkillSet(models.Model):
    agent = models.ForeignKey(Agent, models.CASCADE, null=True, blank=True, related_name="skill_sets")
    team = models.ForeignKey(Team, models.CASCADE, null=True, blank=True, related_name="skill_sets")
    skills = SkillsField()

    class Meta:
        ordering = ("id",)
        constraints = (
            models.CheckConstraint(
                name="skill_set_has_one_owner", condition=Q(agent__isnull=True) ^ Q(team__isnull=True)
            ),
        )

    def __str__(self) -> str:
        return "; ".join(f"{name}: {', '.join(values)}" for name, values in self.skills.items())
