from django.http import HttpRequest


def actor_of(request: HttpRequest) -> str:
    """How events and versions name the person who is logged in."""
    return f"user:{request.user.get_username()}"
