"""What the stream process reads from PostgreSQL. All of it runs in one thread, on one connection."""

from collections.abc import Collection
from typing import NamedTuple

from django.db.models import QuerySet

from routing.events.feed import events_after, last_number, number_events
from routing.events.messages import Message, as_messages
from routing.models import Assignment, Event
from tickets.models import LIVE
from tickets.sql import run_sql

NEWS_AT_ONCE = 500
BACKLOG_AT_ONCE = 50

_NEWS = """
    SELECT sequence, agent_id, type = 'token.revoked' OR (type = 'agent.updated' AND data @> '{"active": false}')
    FROM routing_event WHERE sequence > $1::bigint ORDER BY sequence LIMIT $2
"""


class Frame(NamedTuple):
    number: int
    text: bytes


class News(NamedTuple):
    frames: list[tuple[int, Frame]]
    """Each with its agent."""
    ends_access: bool
    more: bool


class Backlog(NamedTuple):
    frames: list[Frame]
    cursor: int
    """The stream has now been told all that it needs of the events up to here."""
    more: bool


def _frames(events: QuerySet[Event], limit: int | None = None) -> list[Frame]:
    # JSON escapes line breaks, and a type is a slug, so nothing that a user wrote can start a field of its own.
    return [
        Frame(message.id, f"id: {message.id}\nevent: {message.type}\ndata: {message.model_dump_json()}\n\n".encode())
        for message in map(Message.seen_by_its_agent, as_messages(events, limit))
    ]


class Reader:
    """A stream joins `listening` before it reads its backlog, so each event is in that or in later news, or both."""

    def __init__(self, listening: Collection[int]) -> None:
        self._listening = listening
        self._cursor: int | None = None

    def news(self) -> News:
        if not self._listening:
            self._cursor = None
        if self._cursor is None:
            return News([], ends_access=False, more=False)
        number_events()  # Sooner than the scheduler would, and also while it is down.
        if not (rows := run_sql(_NEWS, self._cursor, NEWS_AT_ONCE)):
            return News([], ends_access=False, more=False)
        agents = {number: agent for number, agent, _ in rows if agent in self._listening}
        frames = _frames(events_after(self._cursor).filter(sequence__in=agents)) if agents else []
        self._cursor = rows[-1][0]
        return News(
            [(agents[frame.number], frame) for frame in frames],
            ends_access=any(ends for _, _, ends in rows),
            more=len(rows) == NEWS_AT_ONCE,
        )

    def backlog(self, agent: int, after: int | None) -> Backlog:
        number_events()
        head = last_number()
        if self._cursor is None:
            self._cursor = head
        # A number beyond the last comes from before the database was restored, and says nothing.
        if after is None or after > head:
            return Backlog(_live_work(agent, head), head, more=False)
        frames = _frames(events_after(after).filter(agent=agent, sequence__lte=head), BACKLOG_AT_ONCE)
        more = len(frames) == BACKLOG_AT_ONCE
        return Backlog(frames, frames[-1].number if more else head, more)


def _live_work(agent: int, head: int) -> list[Frame]:
    """For each live assignment, the event that last offered or assigned it."""
    if not run_sql("SELECT FROM agents_agent WHERE id = $1 AND load > 0", agent):
        return []
    held = Assignment.objects.filter(ticket__agent=agent, ticket__status__in=LIVE, ended_at=None)
    live = dict(held.values_list("pk", "ticket_id"))
    events = events_after(0).filter(ticket__in=live.values(), assignment_id__in=live, sequence__lte=head)
    latest = dict(events.values_list("assignment_id", "sequence"))
    return _frames(events.filter(sequence__in=latest.values()))
