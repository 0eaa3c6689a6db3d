"""One-time links, with which agents choose their own password for the desk."""

import re
from itertools import count

from django.contrib.auth.models import User
from django.contrib.auth.tokens import PasswordResetTokenGenerator
from django.db import transaction
from django.http import HttpRequest
from django.urls import reverse
from django.utils import timezone
from django.utils.http import urlsafe_base64_encode

from agents.models import Agent
from routing.events.log import record
from routing.staffing import locked_agent
from tickets.errors import Conflict

# Leaves room for a suffix within Django's 150 characters.
USERNAME_LENGTH = 140


def agent_of(user: object) -> Agent | None:
    """The agent whose desk this user may open."""
    agent: Agent | None = getattr(user, "agent", None)
    return agent if agent and agent.active else None


def _is_privileged(user: User) -> bool:
    return user.is_staff or user.is_superuser


class InvitationTokens(PasswordResetTokenGenerator):
    """Django's tokens expire, and die when the password changes or the user logs in."""

    key_salt = "console.desk.invitations"

    def check_token(self, user: User | None, token: str | None) -> bool:
        # Asked again when the link is used, since the user may have been promoted or disabled meanwhile.
        if user is None or _is_privileged(user) or not user.is_active or not agent_of(user):
            return False
        return super().check_token(user, token)


TOKENS = InvitationTokens()


@transaction.atomic
def invite(agent: Agent, request: HttpRequest, actor: str) -> str:
    """Gives the agent a login if they have none, and returns the link that sets its password."""
    agent = locked_agent(agent.external_id)
    if not agent.active:
        raise Conflict(f"{agent} is deactivated, so they cannot be invited.")
    user = agent.user or User(username=_free_username(agent))
    if _is_privileged(user):
        raise Conflict(f"{agent} has a staff login, whose password only the Users page can set.")
    # This ends earlier links. A password in use is kept, so that inviting a whole team locks nobody out.
    if not (user.is_active and user.password and user.has_usable_password()):
        user.set_unusable_password()
        user.is_active = True
        user.save()
    Agent.objects.filter(pk=agent.pk).update(user=user)
    record("agent.invited", actor, timezone.now(), agent_id=agent.pk, username=user.username)
    arguments = [urlsafe_base64_encode(str(user.pk).encode()), TOKENS.make_token(user)]
    return request.build_absolute_uri(reverse("desk:join", args=arguments))


def _free_username(agent: Agent) -> str:
    """Their id where possible. A user who has that name already may be someone else, and is never taken over."""
    wanted = re.sub(r"[^\w.@+-]", "-", User.normalize_username(agent.external_id))[:USERNAME_LENGTH]
    names = (wanted if number == 1 else f"{wanted}-{number}" for number in count(1))
    return next(name for name in names if not User.objects.filter(username__iexact=name).exists())
