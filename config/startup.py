import os

from django.core.exceptions import ImproperlyConfigured


def require_environment() -> None:
    """Stop a server at start, rather than at its first request, when it lacks a vital setting."""
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "config.settings")
    if missing := [name for name in ("SECRET_KEY", "DATABASE_URL", "REDIS_URL") if not os.environ.get(name)]:
        raise ImproperlyConfigured(f"Set {', '.join(missing)} in the environment.")
