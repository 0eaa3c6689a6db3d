"""The demo's agents, teams and workflows."""

from collections.abc import Iterator
from datetime import datetime
from typing import Any

from agents.inputs import AgentInput, TeamInput
from routing import staffing
from routing.attributes import AttributeInput, save_attribute
from routing.workflows.versions import publish
from tickets.errors import parse

ACTOR = "demo"
MARKETS = {
    "India": ("IN", ["hi", "en"]),
    "Brazil": ("BR", ["pt"]),
    "Mexico": ("MX", ["es"]),
    "US": ("US", ["en", "es"]),
}
EVERYDAY_TYPES = ["fare", "payments", "documents", "account", "lost_item"]
# These two are left for a person to drive. Every other agent works by themselves.
DESK_AGENT, API_AGENT = "desk", "api"


def _is(field: str, value: str) -> dict[str, str]:
    return {"field": field, "op": "is", "value": value}


ROUTING = {
    "steps": [
        {
            "step": "prioritize",
            "groups": [
                {"name": "safety", "when": _is("ticket.type", "safety")},
                {"name": "escalated", "when": _is("ticket.priority", "urgent")},
                {"name": "chat", "when": _is("ticket.channel", "chat")},
                {"name": "new drivers", "when": _is("ticket.segment", "new_driver")},
                {"name": "everything else"},
                {"name": "overflow from other countries", "min_wait_seconds": 1800, "relax": ["country"]},
            ],
        },
        {"step": "fetch"},
        {
            "step": "score",
            "scorers": [
                {"scorer": "age"},
                {"scorer": "multiply", "factor": 1.5, "when": _is("ticket.type", "payments")},
                {"scorer": "add", "ms": 600_000, "when": _is("ticket.priority", "high")},
                {"scorer": "proficiency", "ms_per_level": 20_000},
                {"scorer": "deadline", "within_seconds": 120, "ms": 900_000, "only_if_meetable": True},
            ],
        },
        {"step": "assign"},
    ]
}
ESCALATION = {
    "trigger": "ticket_created",
    "steps": [
        {
            "step": "if",
            "when": {"field": "ticket.data.fare", "op": "gt", "value": 90},
            "then": [
                {"step": "set", "attributes": {"priority": "high"}},
                {"step": "wait", "seconds": 120},
                {
                    "step": "if",
                    "when": _is("ticket.status", "queued"),
                    "then": [{"step": "set", "attributes": {"priority": "urgent"}}],
                },
            ],
        }
    ],
}


def _agents() -> Iterator[tuple[str, dict[str, Any]]]:
    for market, (country, languages) in MARKETS.items():
        for number in range(1, 6):
            fields = {"name": f"{market} support {number}", "teams": [market], "push": number > 3}
            limits = {"limits": {"channel": {"chat": 1}}, "capacity": 2}
            yield f"{country.lower()}-{number}", fields | limits | {"status": "away" if number == 3 else "available"}
        spoken = [{"value": languages[0], "level": 5}, *languages[1:]]
        onboarding = {"language": spoken, "country": [country], "type": EVERYDAY_TYPES, "segment": ["new_driver"]}
        yield f"{country.lower()}-new-drivers", {"name": f"{market} new-driver specialist", "skills": [onboarding]}
    for number in (1, 2):
        yield f"safety-{number}", {"name": f"Safety response {number}", "teams": ["Safety"], "push": True}
    yield DESK_AGENT, {"name": "Demo desk", "teams": ["India", "US"], "push": True, "capacity": 2, "status": "offline"}
    yield API_AGENT, {"name": "Demo API caller", "teams": list(MARKETS), "capacity": 10}


AGENTS = dict(_agents())


def set_up(now: datetime) -> None:
    save_attribute("channel", AttributeInput(response_seconds={"chat": 90, "app": 900, "email": 3600}), ACTOR)
    save_attribute("language", AttributeInput(aliases={"pt-BR": "pt"}), ACTOR)
    teams = {
        market: {"language": languages, "country": [country], "type": EVERYDAY_TYPES}
        for market, (country, languages) in MARKETS.items()
    }
    teams["Safety"] = {"language": ["en", "es", "hi", "pt"], "country": ["*"], "type": ["safety"], "segment": ["*"]}
    for name, skills in teams.items():
        staffing.save_team(name, parse(TeamInput, {"skills": [skills]}), ACTOR)
    for agent_id, fields in AGENTS.items():
        staffing.save_agent(agent_id, parse(AgentInput, fields), ACTOR, now)
    publish("default", ROUTING, actor=ACTOR, note="Safety first, then escalations, chats and new drivers")
    publish("escalate-large-fares", ESCALATION, actor=ACTOR, note="Large fares must not wait")
