"""Events and workflow steps, in words."""

from collections.abc import Iterator, Mapping
from datetime import datetime
from typing import Any, NamedTuple

from console.admin.base import Tone
from console.operations.wording import duration, moment
from routing.models import Event
from routing.run import ROUTER
from routing.steps.contract import If, Step
from routing.steps.ticket import Emit, Remote, Set, Wait
from routing.workflows.diff import describe_condition
from scoring.conditions import Condition

# Title, icon and tone, by type.
KINDS: dict[str, tuple[str, str, Tone]] = {
    "ticket.created": ("Ticket arrived", "move_to_inbox", "neutral"),
    "ticket.updated": ("Ticket edited", "edit", "neutral"),
    "ticket.ready": ("Ready to be routed", "flag", "neutral"),
    "ticket.paused": ("Ticket paused", "pause", "warn"),
    "ticket.resumed": ("Ticket resumed", "play_arrow", "neutral"),
    "ticket.completed": ("Ticket completed", "check", "good"),
    "ticket.cancelled": ("Ticket cancelled", "block", "neutral"),
    "ticket.reopened": ("Ticket reopened", "restart_alt", "warn"),
    "ticket.deadline_missed": ("Deadline missed", "alarm", "bad"),
    "assignment.offered": ("Offered", "notifications", "accent"),
    "assignment.assigned": ("Assigned", "person", "accent"),
    "assignment.declined": ("Offer declined", "close", "warn"),
    "assignment.expired": ("Assignment expired", "timer_off", "warn"),
    "assignment.released": ("Released", "undo", "warn"),
    "assignment.requeued": ("Requeued", "undo", "warn"),
    "assignment.transferred": ("Transferred away", "swap_horiz", "neutral"),
    "assignment.paused": ("Assignment ended by a pause", "pause", "neutral"),
    "assignment.completed": ("Assignment completed", "check", "good"),
    "assignment.cancelled": ("Assignment cancelled", "block", "neutral"),
    "agent.created": ("Agent added", "person_add", "neutral"),
    "agent.updated": ("Agent edited", "manage_accounts", "neutral"),
    "agent.status_changed": ("Status changed", "toggle_on", "neutral"),
}
_REASONS = {
    "offer_expired": "the offer was not answered in time",
    "hold_limit": "it was held for too long",
    "agent_offline": "the agent stayed offline",
    "agent_unavailable": "the agent became unavailable",
    "agent_deactivated": "the agent was deactivated",
    "pause_ended": "the pause ran out",
    "missed_offers": "too many offers went unanswered",
    "no_heartbeat": "their connection went silent",
    "mirrored": "it changed in the helpdesk",
}
_LONGEST_DETAIL = 1_000


class Told(NamedTuple):
    event: Event
    title: str
    icon: str
    tone: Tone
    actor: str
    details: list[tuple[str, str]]


def plain(value: object) -> str:
    """Any JSON, without its punctuation."""
    if isinstance(value, dict):
        nested = {key: f"({plain(item)})" if isinstance(item, dict) else plain(item) for key, item in value.items()}
        return "; ".join(f"{key}: {item}" if item else key for key, item in nested.items())
    if isinstance(value, list):
        return ", ".join(f"({plain(item)})" if isinstance(item, dict) else plain(item) for item in value)
    if isinstance(value, bool):
        return "yes" if value else "no"
    return "" if value is None else str(value)


def reason_in_words(reason: str) -> str:
    return _REASONS.get(reason, reason)


def actor_in_words(actor: str) -> str:
    kind, _, name = actor.partition(":")
    return "the router" if actor == ROUTER else {"user": name, "token": f"{name} (API)"}.get(kind, actor)


def tell(event: Event) -> Told:
    own_title = event.type.replace(".", " ").replace("_", " ").capitalize()
    title, icon, tone = KINDS.get(event.type, (own_title, "bolt", "neutral"))
    return Told(event, title, icon, tone, actor_in_words(event.actor), list(_details(event)))


def _details(event: Event) -> Iterator[tuple[str, str]]:
    for key, value in event.data.items():
        goes_without_saying = (key, value) in (("manual", False), ("status", "queued"))
        if (text := plain(value)) and not goes_without_saying:
            if key in ("expires_at", "until") and event.type in KINDS:
                text = moment(datetime.fromisoformat(text))
            text = reason_in_words(text) if key == "reason" else text
            yield key.replace("_", " "), text if len(text) <= _LONGEST_DETAIL else f"{text[:_LONGEST_DETAIL]}…"


def condition_in_words(condition: Condition) -> str:
    return describe_condition(condition.model_dump(by_alias=True))


def step_in_words(step: Step | None, entry: Mapping[str, Any]) -> str:
    """For one entry in the history of a ticket workflow's run."""
    result = entry.get("result", "")
    if entry["step"] == "stopped":
        return f"Stopped. {result}"
    match step:
        case If():
            return f"Checked whether {condition_in_words(step.when)}: {'yes' if result == 'then' else 'no'}"
        case Set():
            changes = [f"Set {name} to {plain(values) or 'nothing'}" for name, values in step.attributes.items()]
            changes += [f"Added {plain(values)} to {name}" for name, values in step.add.items()]
            if step.due_in_seconds is not None:
                changes.append(f"Set the deadline {duration(step.due_in_seconds)} ahead")
            return ". ".join(changes) or "Set nothing"
        case Wait():
            return f"Began to wait {duration(step.seconds)}"
        case Remote():
            return f"Called {step.task}"
        case Emit():
            return f"Announced {step.event}"
    return f"{entry['step']}: {result}" if result else str(entry["step"])
