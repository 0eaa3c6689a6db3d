"""The production backlog. The statements that it calls are in `routing/sql`."""

from collections.abc import Sequence
from datetime import datetime, timedelta
from typing import Any

from agents.state import STATE_COLUMNS, AgentState
from routing.backlog import circuits
from routing.explanation import explain
from routing.run import PASSED_FOR, Claim, Fetched, Plan, Probe, Run, Taken, WaitingTicket, Window
from scoring.contract import Candidate
from tickets.catalog import Catalog, Categories, per_catalog
from tickets.sql import jsonb, run_sql

# From this many categories, a class is first looked for by age alone: a probe costs about as much as that walk.
WIDE = 150

_CLAIM = "SELECT * FROM routing_claim($1, $2, $3, $4, $5, $6, $7, $8, $9, $10, $11, $12, $13, $14, $15, $16)"
_FETCH = "SELECT * FROM routing_fetch($1, $2, $3, $4, $5, $6)"
_STATE = f"SELECT {STATE_COLUMNS} FROM agents_agent agent WHERE id = $1::bigint"  # noqa: S608
_WAITING = """
    SELECT id, category_id, waiting_since, due_at, CASE WHEN held_until > $2 THEN previous_agent_id END, ARRAY(
        SELECT agent_id FROM routing_assignment
        WHERE ticket_id = ticket.id AND status IN ('released', 'declined', 'expired') AND ended_at > $3
    )
    FROM (SELECT * FROM tickets_ticket WHERE id = ANY($1::bigint[]) OFFSET 0) ticket
    WHERE status = 'queued' AND ready ORDER BY waiting_since, id
"""


def claim_ticket(
    agent: AgentState,
    ticket: int,
    ticket_revision: int,
    *,
    now: datetime,
    actor: str,
    explanation: dict[str, Any],
    manual: bool = False,
    status: str = "assigned",
    expires_at: datetime | None = None,
    idempotency_key: str | None = None,
    workflow: str = "",
    workflow_version: int | None = None,
    group: str = "",
    score: float | None = None,
) -> Claim | None:
    """Calls `routing_claim`. None if the agent is no longer as they were read; raises Taken if the ticket is not."""
    who = (agent.pk, agent.revision, agent.claims, ticket, ticket_revision)
    how = (status, manual, now, expires_at, actor, idempotency_key)
    why = (workflow, workflow_version, group, score, jsonb(explanation))
    for assignment, subject, data in run_sql(_CLAIM, *who, *how, *why):
        if assignment is None:
            raise Taken
        return Claim(assignment, expires_at, subject, data)
    return None


class PostgresBacklog:
    def oldest(self, run: Run, plan: Plan) -> Fetched:
        catalog, now = run.catalog, run.now
        rows = self.fetch(run.agent.pk, now, now - PASSED_FOR, _encoded(catalog, plan), plan.depth, plan.with_data)
        revision, group, first_ticket = rows[0][:3]
        if first_ticket is None:
            return Fetched(None, [], revision != catalog.revision)
        candidates = [
            Candidate(
                pk,
                id_,
                rev,
                category,
                created,
                since,
                due,
                data,
                catalog.attributes[category],
                catalog.shown[category],
            )
            for _, _, pk, id_, rev, category, created, since, due, data in rows
        ]
        return Fetched(group, candidates, revision != catalog.revision)

    def fetch(self, *arguments: object) -> Sequence[Any]:
        return run_sql(_FETCH, *arguments)

    def claim(self, run: Run, expires_at: datetime | None) -> Claim | None:
        winner, request, version = run.candidates[0], run.request, run.route.version
        return claim_ticket(
            run.state,
            winner.pk,
            winner.revision,
            now=run.now,
            actor=request.actor,
            explanation=explain(run),
            status="offered" if request.offer else "assigned",
            expires_at=expires_at,
            idempotency_key=request.idempotency_key,
            workflow=version.name,
            workflow_version=version.number,
            group=run.group_name,
            score=winner.score,
        )

    circuit_allows = staticmethod(circuits.allows)
    circuit_report = staticmethod(circuits.report)

    def agent_state(self, agent: int) -> AgentState:
        return AgentState(*run_sql(_STATE, agent)[0])

    def waiting(self, tickets: Sequence[int], now: datetime) -> list[WaitingTicket]:
        rows = run_sql(_WAITING, list(tickets), now, now - PASSED_FOR, batch=len(tickets))
        return [WaitingTicket(*row) for row in rows]

    def waiting_categories(self, window: Window, now: datetime, among: Categories | None = None) -> Categories:
        spans = (None if s is None else timedelta(seconds=s) for s in (window.min_wait, window.due_within))
        ids = None if among is None else _array(among)
        return Categories(run_sql("SELECT routing_waiting_categories($1, $2, $3, $4)", now, *spans, ids)[0][0])

    def holders(self, now: datetime) -> set[int]:
        held = "SELECT DISTINCT previous_agent_id FROM tickets_ticket WHERE held_until > $1"
        return {agent for (agent,) in run_sql(held, now)}


POSTGRES = PostgresBacklog()


@per_catalog
def _encoded(catalog: Catalog, plan: Plan) -> str:
    entries = []
    for position, probes in enumerate(plan.groups):
        entry: dict[str, Any] = {"position": position, "narrow": []}
        for probe in probes:
            kind, described = _encoded_probe(probe, plan.depth)
            entry.setdefault(kind, []).append(described)
        if probes:
            entries.append(entry)
    return jsonb(entries)


def _encoded_probe(probe: Probe, depth: int | None) -> tuple[str, dict[str, Any]]:
    size = len(probe.categories)
    window = {name: f"{span:.6f} seconds" for name, span in probe.window._asdict().items() if span is not None}
    if depth is None or size < WIDE:
        per_category = -(-(depth or 1) // size)
        return "narrow", {"categories": _array(probe.categories), "per_category": per_category, **window}
    members = bytearray(probe.categories.max() // 8 + 1)
    for category in probe.categories:
        members[category >> 3] |= 1 << (category & 7)
    return "wide", {"members": rf"\x{members.hex()}", "categories": _array(probe.categories), **window}


def _array(categories: Categories) -> str:
    return f"{{{','.join(map(str, categories))}}}"
