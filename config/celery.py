import os
from typing import Any

from celery import Celery, signals
from django.core.exceptions import ImproperlyConfigured
from django.db import close_old_connections
from kombu.transport.redis import Channel

from config.startup import require_environment
from tickets.sql import drop_closed_connection

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "config.settings")

app = Celery("ticket_router")
app.config_from_object("django.conf:settings", namespace="CELERY")
app.set_default()  # Celery's current app is per thread; this one serves the others too.
app.autodiscover_tasks()

# When Redis goes away while a worker holds a message, kombu 5.7 tries to hand it back over the connection that it has
# just torn down, and then dumps it into a temporary file. The scheduler fails that run anyway.
Channel.do_restore = property(lambda channel: channel.connection.client is not None)  # type: ignore[assignment]


@signals.celeryd_init.connect
def refuse_to_guess_the_servers(**_: Any) -> None:
    """Without REDIS_URL, Celery would go looking for a RabbitMQ on this machine."""
    try:
        require_environment()
    except ImproperlyConfigured as error:
        raise SystemExit(str(error)) from None  # Celery logs any other exception from a signal, and goes on.


@signals.task_prerun.connect
def drop_broken_connections(task: Any, **_: Any) -> None:
    """Workers keep their database connection, so one that died would fail every later task."""
    if not task.request.is_eager:
        close_old_connections()
        drop_closed_connection()
