from django.http import HttpRequest


def may_view(request: HttpRequest, model: str) -> bool:
    """For a model such as `tickets.ticket`. As everywhere in the admin, whoever may change a thing may view it."""
    return any(request.user.has_perm(model.replace(".", f".{verb}_")) for verb in ("view", "change"))


def viewable(request: HttpRequest) -> dict[str, bool]:
    """For templates: `may.ticket` and the like."""
    models = ("tickets.ticket", "agents.agent", "routing.assignment", "routing.event", "routing.workflow")
    return {model.partition(".")[2]: may_view(request, model) for model in models}
