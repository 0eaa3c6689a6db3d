"""Addresses of filtered ticket lists."""

from collections.abc import Mapping, Sequence

from django.urls import reverse

ATTRIBUTE_PREFIX = "attributes."
# Values are stored without surrounding spaces, so none can be this.
NO_VALUE = " "


def waiting_tickets_url(values: Mapping[str, Sequence[str]]) -> str:
    query = {f"{ATTRIBUTE_PREFIX}{name}": labels[0] or NO_VALUE for name, labels in values.items()}
    return reverse("admin:tickets_ticket_changelist", query={"status": "queued", "order": "oldest", **query})
