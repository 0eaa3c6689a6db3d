"""Holds what clients were told against what the database ended with. It uses none of the router's code."""

from collections import Counter, defaultdict
from dataclasses import dataclass
from itertools import pairwise
from math import inf

SERVICES = ("intake", "next", "queued next", "remote scorer", "push", "complete", "transfer", "feed")
LIVE = ("offered", "assigned")
OUTCOMES = {"complete": "completed", "release": "released", "decline": "declined"}
ANSWERS = {
    **dict.fromkeys(("create", "bulk"), (200, 201)),
    **dict.fromkeys((*OUTCOMES, "accept", "transfer"), (200, 409)),
    **dict.fromkeys(("look", "poll", "feed", "repeat"), (200,)),
    "next": (200, 204, 409),
    "queued next": (202, 409),
}


@dataclass
class History:
    log: list[dict]
    rounds: list[dict]
    capacity: int
    tickets: list
    assignments: list
    events: list[int]

    def entries(self, *ops, status=None):
        return [e for e in self.log if e["op"] in ops and (status is None or e["status"] in status)]

    def feed(self):
        return [event for page in self.entries("feed", status=[200]) for event in page["answer"]["results"]]

    def recovery_seconds(self):
        """For each round and service, how long after the last fault it first worked, before the next round."""
        worked = self.entries("worked")
        for this, following in pairwise([*self.rounds, {"began": inf}]):
            calm = [e for e in worked if this["ended"] < e["asked"] < following["began"]]
            for service in SERVICES:
                yield service, min((e["asked"] for e in calm if e["what"] == service), default=inf) - this["ended"]


def violations(history):
    """By the name of each promise that was broken, the cases."""
    found = {rule.__name__: list(rule(history)) for rule in RULES}
    return {name: cases for name, cases in found.items() if cases}


def every_answer_is_documented(history):
    for entry in history.entries(*ANSWERS):
        if entry["status"] not in ANSWERS[entry["op"]]:
            yield f"{entry['client']}: {entry['op']} ended with {entry['status']}: {entry['answer']}"


def no_ticket_is_lost(history):
    stored = {ticket.id: ticket.subject for ticket in history.tickets}
    for entry in history.entries("create", "bulk", status=(200, 201)):
        yield from (sent["id"] for sent in entry["tickets"] if stored.get(sent["id"]) != sent["subject"])


def no_ticket_is_doubled(history):
    sent = {ticket["id"] for entry in history.entries("create", "bulk") for ticket in entry["tickets"]}
    yield from (Counter(ticket.id for ticket in history.tickets) - Counter(sent))


def no_assignment_is_lost(history):
    stored = {row.id: row for row in history.assignments}
    seen = [entry["answer"] for entry in history.entries("given")]
    seen += [told for entry in history.entries("look", status=[200]) for told in entry["answer"]["results"]]
    for told in seen:
        row = stored.get(told["id"])
        if row is None or (row.ticket, row.agent) != (told["ticket"]["id"], told["agent"]):
            yield f"assignment {told['id']} is stored as {row}"
    transferred = {row.ticket for row in history.assignments if row.manual}
    for entry in history.entries("transfer", status=[200]):
        if entry["ticket"] not in transferred:
            yield f"the transfer of {entry['ticket']}"


def no_outcome_is_lost(history):
    stored = {row.id: row.status for row in history.assignments}
    told = {entry["assignment"]: OUTCOMES[entry["op"]] for entry in history.entries(*OUTCOMES, status=[200])}
    for pk in told.keys() | {pk for pk, status in stored.items() if status in OUTCOMES.values()}:
        if told.get(pk) != stored.get(pk):
            yield f"assignment {pk} was acknowledged as {told.get(pk)}, and is stored as {stored.get(pk)}"


def tickets_agree_with_assignments(history):
    standing = {row.ticket: row.status for row in history.assignments if row.status in (*LIVE, "completed")}
    yield from (ticket for ticket in history.tickets if ticket.status != standing.get(ticket.id, "queued"))


def no_request_assigns_twice(history):
    """Clients retry until they are answered, so an assignment that none was told of is a second one."""
    told = {entry["key"]: entry["answer"]["id"] for entry in history.entries("given")}
    pulled = [row for row in history.assignments if not row.manual and not row.agent.startswith("pushed")]
    yield from (f"nobody was told of {row}" for row in pulled if told.get(row.key) != row.id)
    for entry in history.entries("repeat", status=[200]):
        if entry["answer"]["id"] != told.get(entry["key"]):
            yield f"the key {entry['key']} got a second assignment"


def no_ticket_has_two_holders(history):
    standing = Counter(row.ticket for row in history.assignments if row.status in (*LIVE, "completed"))
    yield from (f"{ticket} ended with {count} holders" for ticket, count in standing.items() if count > 1)
    yield from _overlaps(history, lambda told: told["ticket"]["id"], 1)
    yield from _replay(history, "ticket", 1)


def no_capacity_is_exceeded(history):
    yield from _overlaps(history, lambda told: told["agent"], history.capacity)
    yield from _replay(history, "agent", history.capacity)


def _overlaps(history, owner_of, most):
    """By clients' clocks alone: an assignment is surely live from its answer until someone first asks to end it."""
    ended, transfers, steps = defaultdict(lambda: inf), defaultdict(list), []
    for entry in history.entries(*OUTCOMES):
        ended[entry["assignment"]] = min(ended[entry["assignment"]], entry["asked"])
    for entry in history.entries("transfer"):
        transfers[entry["ticket"]].append(entry["asked"])
    for entry in history.entries("given"):
        told = entry["answer"]
        until = min([ended[told["id"]], *transfers[told["ticket"]["id"]]])
        if entry["answered"] < until:
            steps += [(entry["answered"], 1, owner_of(told)), (until, -1, owner_of(told))]
    held = Counter()
    for _, step, owner in sorted(steps):
        held[owner] += step
        if step > 0 and held[owner] > most:
            yield f"clients saw {owner} with {held[owner]} assignments at once"


def _replay(history, owner, most):
    held = defaultdict(set)
    for event in history.feed():
        kind, _, status = event["type"].partition(".")
        if kind == "assignment" and status in LIVE:
            held[event[owner]].add(event["assignment"])
            if len(held[event[owner]]) > most and not (owner == "agent" and event["data"].get("manual")):
                yield f"event {event['id']} gave {event[owner]} {len(held[event[owner]])} assignments at once"
        elif kind == "assignment":
            held[event[owner]].discard(event["assignment"])


def no_event_is_missing(history):
    feed = history.feed()
    yield from (f"event {number} was never read" for number in set(history.events) - {event["id"] for event in feed})
    heard = {(event["type"], event["assignment"] or event["ticket"]) for event in feed}
    due = [("ticket.created", ticket.id) for ticket in history.tickets]
    due += [(f"assignment.{row.status}", row.id) for row in history.assignments]
    due += [("ticket.completed", row.id) for row in history.assignments if row.status == "completed"]
    due += [("assignment.assigned", entry["answer"]["id"]) for entry in history.entries("given")]
    due += [("assignment.offered", row.id) for row in history.assignments if row.agent.startswith("pushed")]
    yield from (f"no {kind} for {subject}" for kind, subject in due if (kind, subject) not in heard)


def no_event_is_doubled_or_undone(history):
    feed, stored = history.feed(), set(history.events)
    yield from (f"event {b['id']} came after {a['id']}" for a, b in pairwise(feed) if b["id"] <= a["id"])
    yield from (f"event {event['id']} was read, and is gone" for event in feed if event["id"] not in stored)
    heard = Counter((event["type"], event["ticket"], event["assignment"]) for event in feed if event["ticket"])
    yield from (f"{event} came {count} times" for event, count in heard.items() if count > 1)


def everything_recovers(history):
    worked = {entry["what"] for entry in history.entries("worked")}
    yield from (f"{service} never worked" for service in SERVICES if service not in worked)
    yield from (f"{service} did not come back" for service, seconds in history.recovery_seconds() if seconds == inf)
    yield from (f"the run for {entry['key']} never ended" for entry in history.entries("stuck"))


RULES = [
    every_answer_is_documented,
    no_ticket_is_lost,
    no_ticket_is_doubled,
    no_assignment_is_lost,
    no_outcome_is_lost,
    tickets_agree_with_assignments,
    no_request_assigns_twice,
    no_ticket_has_two_holders,
    no_capacity_is_exceeded,
    no_event_is_missing,
    no_event_is_doubled_or_undone,
    everything_recovers,
]
