"""Whether a scheduler is running. Without one, no offer is made and no timer fires."""

from datetime import datetime, timedelta

from routing.models import Pulse
from tickets.sql import run_sql

EVERY = timedelta(seconds=3)
SILENT_AFTER = timedelta(seconds=15)


def beat(now: datetime) -> int:
    """A timer that never has more to do."""
    run_sql(
        """INSERT INTO routing_pulse (id, at) SELECT 1, $1 WHERE NOT EXISTS (SELECT FROM routing_pulse WHERE at > $2)
        ON CONFLICT (id) DO UPDATE SET at = $1 RETURNING id""",
        now,
        now - EVERY,
    )
    return 0


def scheduler_is_running(now: datetime) -> bool:
    return Pulse.objects.filter(at__gt=now - SILENT_AFTER).exists()
