"""Starting and stopping the heartbeat clocks of agents who were already online when their workflow or team changed.

The scheduler does this, and not whoever publishes, who would hold up the whole floor until their transaction ended.
"""

from collections import defaultdict
from datetime import datetime, timedelta

from django.db import transaction

from agents.models import Agent, Presence
from agents.state import active_states
from routing.seats import read_seats
from routing.tickets.change import lock_agents
from routing.workflows.published import current_workflows
from tickets.sql import run_sql

_SETUP = "SELECT workflows, (SELECT sum(revision) FROM agents_agent) FROM tickets_revision"
_followed: dict[str, object] = {}


def follow_heartbeat_settings(now: datetime) -> int:
    """A timer that never has more to do. It costs one statement while no workflow or agent has changed."""
    if (setup := run_sql(_SETUP)[0]) != _followed.get("setup"):
        _set_clocks(now)
        _followed["setup"] = setup
    return 0


@transaction.atomic
def _set_clocks(now: datetime) -> None:
    seconds = _seconds_by_agent()
    online = Agent.objects.exclude(status=Presence.OFFLINE)
    agents_by_due: dict[datetime | None, list[int]] = defaultdict(list)
    for pk, due_at, has_desk in online.values_list("pk", "heartbeat_due_at", "user"):
        if (wanted := seconds.get(pk)) and not due_at:
            agents_by_due[now + timedelta(seconds=wanted)].append(pk)
        elif due_at and not wanted and not has_desk:  # A desk keeps a clock of its own.
            agents_by_due[None].append(pk)
    lock_agents(pk for pks in agents_by_due.values() for pk in pks)
    for due_at, pks in agents_by_due.items():
        online.filter(pk__in=pks).update(heartbeat_due_at=due_at)


def _seconds_by_agent() -> dict[int, float | None]:
    if not current_workflows().any_heartbeats:
        return {}
    seats, _ = read_seats(active_states())
    return {seat.state.pk: seat.route.settings.heartbeat_seconds for seat in seats}
