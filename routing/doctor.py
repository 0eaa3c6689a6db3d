"""Checks of the data and of the services. Each only reads, and yields what is wrong in plain words."""

import re
from collections.abc import Callable, Iterator
from datetime import timedelta
from importlib.resources import files

from django.conf import settings
from django.db import connection
from django.db.migrations.executor import MigrationExecutor
from django.db.models import Count, F, Q, QuerySet
from django.utils import timezone
from kombu.exceptions import OperationalError
from redis import RedisError

from agents.models import Agent
from routing.models import Assignment, Event, QueuedRun, TicketRun, Workflow
from routing.pulse import scheduler_is_running
from routing.workflows.definition import DEFAULT_NAME
from routing.workflows.versions import review
from scoring.remote import impatient_redis, impatient_sender
from tickets.models import AWAITING_DEADLINE, LIVE, Ticket
from tickets.sql import run_sql

Check = Callable[[], Iterator[str]]

# Timers fire within two seconds, so this is no passing delay.
LATE = timedelta(seconds=30)
WORKER_REPLY_SECONDS = 2
_FUNCTION = re.compile(r"FUNCTION (\w+)\([^$]*\$\$(.*?)\$\$", re.DOTALL)

# One statement, so that it sees one moment of a floor that is at work.
_MISMATCHED_TICKETS = """
    SELECT ticket.external_id, ticket.status, holder.external_id, live.status, taker.external_id
    FROM tickets_ticket ticket
    LEFT JOIN routing_assignment live ON live.ticket_id = ticket.id AND live.ended_at IS NULL
    LEFT JOIN agents_agent holder ON holder.id = ticket.agent_id
    LEFT JOIN agents_agent taker ON taker.id = live.agent_id
    WHERE (ticket.status = ANY($1::text[]) OR live.id IS NOT NULL)
      AND (ticket.status, ticket.agent_id) IS DISTINCT FROM (live.status, live.agent_id)
    ORDER BY ticket.id
"""


def postgres() -> Iterator[str]:
    risky = "SELECT name FROM pg_settings WHERE name = ANY($1::text[]) AND setting = 'off'"
    for (name,) in run_sql(risky, ["fsync", "full_page_writes", "synchronous_commit"]):
        yield f"{name} is off, so a crash can lose work that was acknowledged."
    if run_sql("SELECT current_setting('transaction_read_only')::boolean")[0][0]:
        yield "The database is read-only. Point DATABASE_URL at the primary server."


def migrations() -> Iterator[str]:
    executor = MigrationExecutor(connection)
    loader = executor.loader
    if missing := executor.migration_plan(loader.graph.leaf_nodes()):
        yield f"{len(missing)} not applied, starting with {missing[0][0]}. Run the command `migrate`."
    for app, name in sorted(loader.applied_migrations.keys() - loader.disk_migrations.keys()):
        if app in loader.migrated_apps:
            yield f"{app}.{name} was applied by a newer version of Ticket Router than this one."


def functions() -> Iterator[str]:
    stored = "SELECT prosrc FROM pg_proc WHERE proname = $1 AND pg_function_is_visible(oid)"
    for file in sorted((files("routing") / "sql").iterdir(), key=str):
        for name, body in _FUNCTION.findall(file.read_text()):
            if (body,) not in run_sql(stored, name):
                yield f"The database's {name} is missing, or is not the one in routing/sql/{file.name}."


def workflows() -> Iterator[str]:
    published = {w.name: w.published for w in Workflow.objects.select_related("published") if w.published}
    if DEFAULT_NAME not in published:
        yield f"The workflow {DEFAULT_NAME!r} is not published, so nothing can be routed."
    for version in published.values():
        faults, _warnings = review(version.definition)
        yield from (f"{version}: {fault}" for fault in faults)


def loads() -> Iterator[str]:
    agents = Agent.objects.annotate(live=Count("assignments", filter=Q(assignments__status__in=LIVE)))
    for agent, load, live in agents.exclude(load=F("live")).values_list("external_id", "load", "live"):
        yield f"The agent {agent!r} is counted as holding {load}, but has {live} live assignments."


def tickets() -> Iterator[str]:
    for ticket, status, holder, live_status, taker in run_sql(_MISMATCHED_TICKETS, list(LIVE)):
        claimed = f"{status} to {holder!r}" if status in LIVE else status
        actual = f"its live assignment is {live_status} to {taker!r}" if taker else "it has no live assignment"
        yield f"The ticket {ticket!r} is {claimed}, but {actual}."


def redis() -> Iterator[str]:
    try:
        impatient_redis().ping()
    except RedisError as error:
        yield f"It does not answer ({type(error).__name__}). Routing goes on, without workers or remote tasks."


def workers() -> Iterator[str]:
    try:  # `inspect` would keep one reply of workers that share a name.
        replies = impatient_sender().control.broadcast("active_queues", reply=True, timeout=WORKER_REPLY_SECONDS)
    except (OperationalError, RedisError, OSError):
        yield "They cannot be asked without Redis."
        return
    served = {queue["name"] for reply in replies or () for queues in reply.values() for queue in queues}
    if unserved := [queue for queue in settings.ROUTER_QUEUES if queue not in served]:
        yield f"No worker reads these queues: {', '.join(unserved)}."


def scheduler() -> Iterator[str]:
    if not scheduler_is_running(timezone.now()):
        yield "None is running, so offers, timers and webhooks wait."


def timers() -> Iterator[str]:
    late = timezone.now() - LATE
    overdue: dict[str, QuerySet] = {
        "Offers or hold limits to end": Assignment.objects.filter(expires_at__lt=late),
        "Tickets to take from offline agents": Assignment.objects.filter(requeue_at__lt=late),
        "Silent agents to sign off": Agent.objects.filter(heartbeat_due_at__lt=late),
        "Queued runs to give up": QueuedRun.objects.filter(status="pending", give_up_at__lt=late),
        "Paused tickets to resume": Ticket.objects.filter(status="paused", paused_until__lt=late),
        "Missed deadlines to report": Ticket.objects.filter(AWAITING_DEADLINE, due_at__lt=late),
        "Ticket workflows to continue": TicketRun.objects.filter(wake_at__lt=late),
    }
    for what, rows in overdue.items():
        if count := rows.count():
            yield f"{what}, over {LATE.seconds} seconds late: {count:,}."


def events() -> Iterator[str]:
    if count := Event.objects.filter(sequence=None, at__lt=timezone.now() - LATE).count():
        yield f"Over {LATE.seconds} seconds old, and not yet in the feed: {count:,}."


DATA: list[Check] = [postgres, migrations, functions, workflows, loads, tickets]
SERVICES: list[Check] = [redis, workers, scheduler, timers, events]
"""These pass only while the service is running."""
