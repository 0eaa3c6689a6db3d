"""What the person who is logged in may do."""

from django.http import HttpRequest


def may(request: HttpRequest, permission: str) -> bool:
    """As everywhere in the admin, whoever may change a thing may view it."""
    return any(map(request.user.has_perm, (permission, permission.replace(".view_", ".change_"))))


def viewable(request: HttpRequest) -> dict[str, bool]:
    """For templates: `may.ticket` and the like."""
    apps = {"ticket": "tickets", "agent": "agents", "assignment": "routing", "event": "routing", "workflow": "routing"}
    return {model: may(request, f"{app}.view_{model}") for model, app in apps.items()}
