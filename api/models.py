import secrets
from hashlib import sha256

from django.db import models, transaction
from django.db.models import Q
from django.utils import timezone

from agents.models import Agent
from routing.events.log import record
from tickets import limits


class Role(models.TextChoices):
    ADMIN = "admin", "Admin: everything"
    INTEGRATION = "integration", "Integration: tickets and agents"
    AGENT = "agent", "Agent: their own status and work"


def digest_of(secret: str) -> str:
    # A slow hash guards guessable passwords. These secrets are 256 random bits.
    return sha256(secret.encode()).hexdigest()


class Token(models.Model):
    name = models.CharField(max_length=limits.NAME_LENGTH, help_text="Events name it as their actor.")
    role = models.CharField(max_length=12, choices=Role)
    agent = models.ForeignKey(Agent, models.CASCADE, null=True, blank=True, related_name="tokens")
    digest = models.CharField(max_length=64, unique=True, editable=False, db_collation="C")
    hint = models.CharField("starts with", max_length=8, editable=False)
    created_at = models.DateTimeField(default=timezone.now, editable=False)
    revoked_at = models.DateTimeField(null=True, blank=True, editable=False)

    class Meta:
        constraints = (
            models.CheckConstraint(
                name="token_has_agent_for_agent_role",
                condition=Q(role="agent", agent__isnull=False)
                | Q(role__in=("admin", "integration"), agent__isnull=True),
                violation_error_message="An agent token needs an agent, and no other role takes one.",
            ),
        )

    def __str__(self) -> str:
        return self.name

    @transaction.atomic
    def issue(self, actor: str) -> str:
        """Saves a new token and returns its secret, which cannot be read again."""
        secret = f"tr_{secrets.token_urlsafe(32)}"
        self.digest, self.hint = digest_of(secret), secret[:8]
        self.full_clean()
        self.save()
        record("token.created", actor, self.created_at, token=self.name, role=self.role)
        return secret

    @transaction.atomic
    def revoke(self, actor: str) -> None:
        if self.revoked_at is None:
            self.revoked_at = timezone.now()
            self.save(update_fields=["revoked_at"])
            record("token.revoked", actor, self.revoked_at, token=self.name, role=self.role)
