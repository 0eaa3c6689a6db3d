"""A scenario from this install's own past: its tickets, how long they took, and who was there."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from datetime import UTC, date, datetime, time, timedelta
from functools import cache
from random import Random

from django.conf import settings
from django.db.models import F, QuerySet, Sum
from django.utils import timezone

from agents.models import Agent, Presence
from agents.state import AgentState, profiles_of
from routing.models import Assignment, Event, Outcome, Trigger
from routing.simulation.policy import Policy
from routing.simulation.scenario import FAR_FUTURE, Arrival, Scenario, Shift, Staff
from routing.steps.ticket import Remote
from routing.tickets.state import own_due_at
from tickets.categories import current_catalog
from tickets.models import CLOSED, Status, Ticket
from tickets.vocabulary import Labels, Vocabulary, current_vocabulary

PAGE = 5_000
_LONG_AGO = datetime(1000, 1, 1, tzinfo=UTC)
_UNKNOWN = -1.0


def period_of(first_day: date, last_day: date) -> Shift:
    zone = timezone.get_default_timezone()
    return Shift(datetime.combine(first_day, time.min, zone), datetime.combine(last_day, time.max, zone))


def tickets_in(period: Shift) -> QuerySet[Ticket]:
    return Ticket.objects.filter(created_at__range=period)


def scenario_of(
    period: Shift, live: Policy, *, always_present: bool, handle_seconds: float, with_content: bool
) -> Scenario:
    """Agents have today's skills and capacity. `handle_seconds` stands in if no ticket of the period was handled."""
    vocabulary = current_vocabulary()
    notes: list[str] = []
    # A remote step may be left out of the simulation, and then nothing would give its values again.
    on_arrival = live.workflows.on(Trigger.CREATED)
    replays = bool(on_arrival) and not any(
        isinstance(s, Remote) for v in on_arrival for s in v.definition.step_at.values()
    )
    arrivals = list(_arrivals(period, notes, with_content=with_content, replays_workflows=replays))
    _guess_handling(arrivals, handle_seconds, notes)
    staff = [] if always_present else _recorded_staff(period, vocabulary)
    if not staff:
        cause = "" if always_present else "Nobody is on record as available in this period. "
        notes.append(f"{cause}Every active agent was taken to be present all the time.")
        staff = _staff(Agent.objects.filter(active=True), vocabulary, None)
    elif period.start < timezone.now() - timedelta(days=(days := settings.ROUTER_HISTORY_DAYS)):
        notes.append(f"Status changes are kept for {days} days. Before that, agents have their earliest known status.")
    return Scenario(vocabulary, arrivals, staff, notes)


def _arrivals(period: Shift, notes: list[str], *, with_content: bool, replays_workflows: bool) -> Iterator[Arrival]:
    @cache
    def as_sent(category: int, own: tuple[tuple[str, tuple[str, ...]], ...]) -> Labels:
        catalog = current_catalog()
        labels = {**catalog.labels[category], **dict(own)}
        return {name: list(values) for name, values in labels.items() if values and name in catalog.vocabulary.kinds}

    columns = ["pk", "external_id", "created_at", "category", "derived", "due_at", "due_from_target", "status"]
    columns += ["closed_at", *(["subject", "data"] if with_content else [])]
    tickets = tickets_in(period).order_by("pk").values(*columns)
    after = undone = 0
    # In pages, because one long query would keep PostgreSQL from cleaning the queue's index.
    while page := list(tickets.filter(pk__gt=after)[:PAGE]):
        after = page[-1]["pk"]
        worked = _seconds_worked([row["pk"] for row in page if row["status"] in CLOSED])
        for row in page:
            derived = row["derived"] if replays_workflows else {}
            labels = as_sent(
                row["category"], tuple((name, tuple(own)) for name, own in derived.items() if name != "due_at")
            )
            undone += bool(derived)
            handle = worked.get(row["pk"]) or _UNKNOWN
            gave_up = row["status"] == Status.CANCELLED and handle == _UNKNOWN and row["closed_at"]
            yield Arrival(
                row["external_id"],
                row["created_at"],
                labels,
                handle,
                max(0, (row["closed_at"] - row["created_at"]).total_seconds()) if gave_up else None,
                own_due_at(row["due_at"], row["due_from_target"], derived),
                row.get("subject", ""),
                row.get("data") or None,
            )
    if undone:
        notes.append(f"Tickets replayed as they were before ticket workflows changed them: {undone:,}.")


def _seconds_worked(tickets: Sequence[int]) -> dict[int, float]:
    """By everyone who held each ticket, so time spent paused or back in the queue does not count."""
    held = Assignment.objects.filter(ticket__in=tickets, ended_at__isnull=False).exclude(status=Outcome.DECLINED)
    held = held.exclude(reason__in=["offer_expired", "agent_unavailable"])
    totals = held.values_list("ticket").annotate(total=Sum(F("ended_at") - F("created_at")))
    return {ticket: max(total, timedelta(0)).total_seconds() for ticket, total in totals}


def _guess_handling(arrivals: list[Arrival], fallback: float, notes: list[str]) -> None:
    """A ticket that nobody has finished borrows the time of one like it."""
    alike: defaultdict[int, list[float]] = defaultdict(list)
    for arrival in arrivals:
        if arrival.handle_seconds != _UNKNOWN:
            alike[id(arrival.attributes)].append(arrival.handle_seconds)
    known = [seconds for times in alike.values() for seconds in times]
    random = Random(0)
    for place, arrival in enumerate(arrivals):
        if arrival.handle_seconds == _UNKNOWN:
            times = alike.get(id(arrival.attributes)) or known
            seconds = random.choice(times) if times else random.expovariate(1) * fallback
            arrivals[place] = arrival._replace(handle_seconds=seconds)
    if not known:
        notes.append(f"No ticket of this period has been handled, so times were drawn with a mean of {fallback:g} s.")
    elif guessed := len(arrivals) - len(known):
        notes.append(f"Tickets with no handling time of their own, which borrowed another's: {guessed:,}.")


def _recorded_staff(period: Shift, vocabulary: Vocabulary) -> list[Staff]:
    """Everyone who has been available since the period began, if anyone was during it."""
    changes: defaultdict[int, list[tuple[datetime, str | None]]] = defaultdict(list)
    events = Event.objects.filter(type__in=["agent.created", "agent.status_changed"], at__gt=period.start)
    for agent, at, data in events.order_by("at", "pk").values_list("agent", "at", "data"):
        changes[agent].append((at, data.get("previous")))
    shifts = {pk: list(_available(now, changes[pk])) for pk, now in Agent.objects.values_list("pk", "status")}
    if not any(shift.start < period.end for spans in shifts.values() for shift in spans):
        return []
    return _staff(Agent.objects.filter(pk__in=[pk for pk, spans in shifts.items() if spans]), vocabulary, shifts)


def _available(status: str | None, changes: Sequence[tuple[datetime, str | None]]) -> Iterator[Shift]:
    """Works back from the present status, since each change names the one before it, and their creation none."""
    until = FAR_FUTURE
    for at, previous in [*reversed(changes), (_LONG_AGO, None)]:
        if status == Presence.AVAILABLE and at < until:
            yield Shift(at, until)
        status, until = previous, at


def _staff(agents: QuerySet[Agent], vocabulary: Vocabulary, shifts: dict[int, list[Shift]] | None) -> list[Staff]:
    states = [AgentState(*row) for row in agents.order_by("pk").values_list(*AgentState._fields[:-1])]
    return [
        Staff(profile, state.capacity, shifts[state.pk] if shifts else None)
        for profile, state in zip(profiles_of(states, vocabulary), states, strict=True)
    ]
