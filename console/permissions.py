"""The ready-made permission groups. They are rules, not lists, so they take in a new model by themselves."""

from typing import NamedTuple

from django.contrib.auth.models import Group, Permission
from django.db import transaction
from django.db.models import Q

# Tokens, users and webhook endpoints are left out on purpose: each is a way to more access.
_ROUTING = Q(content_type__app_label__in=("tickets", "agents", "routing", "simulation"))
_DELIVERIES = Q(content_type__app_label="webhooks", content_type__model="delivery")
_READING = _ROUTING & Q(codename__startswith="view_")


class ReadyMade(NamedTuple):
    purpose: str
    permissions: Q


GROUPS = {
    "Operations lead": ReadyMade(
        "Runs routing: workflows, attributes, agents, tickets, imports and simulations.", _ROUTING | _DELIVERIES
    ),
    "Supervisor": ReadyMade(
        "Sees the work and reassigns tickets. Does not edit workflows or skills.",
        _READING | Q(content_type__app_label="tickets", codename="change_ticket"),
    ),
    "Viewer": ReadyMade("Sees the work and changes nothing.", _READING),
}


@transaction.atomic
def install_groups() -> None:
    for name, ready_made in GROUPS.items():
        group, _ = Group.objects.get_or_create(name=name)
        group.permissions.set(Permission.objects.filter(ready_made.permissions))
