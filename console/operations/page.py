"""What the operations view shows. A part that the reader may not view is not even read."""

from collections.abc import Sequence
from datetime import datetime, timedelta
from typing import Any, NamedTuple

from django.http import HttpRequest
from django.utils import timezone

from agents.models import Agent
from console.access import viewable
from console.operations.first_steps import first_steps
from console.operations.links import waiting_tickets_url
from console.operations.wording import about
from routing.insight import backlog, floor
from routing.insight.activity import activity
from routing.insight.health import health, open_circuits
from routing.insight.survey import Survey
from routing.insight.unroutable import shortfalls
from tickets.models import Ticket

SHORTFALLS_SHOWN = 5
ROWS_SHOWN = 12
DEADLINES_SHOWN = 6


class Span(NamedTuple):
    label: str
    step: timedelta
    periods: int


SPANS = {
    "hour": Span("Last hour", timedelta(minutes=2), 30),
    "day": Span("Last 24 hours", timedelta(hours=1), 24),
    "week": Span("Last 7 days", timedelta(hours=6), 28),
}


def operations(request: HttpRequest) -> dict[str, Any]:
    may, now, steps = viewable(request), timezone.now(), first_steps(request)
    context: dict[str, Any] = {"may": may, "now": now, "first_steps": steps}
    if steps and not (Agent.objects.exists() or Ticket.objects.exists()):
        return context
    if may["ticket"] or may["agent"]:
        survey = Survey(now)
        if may["ticket"]:
            context["queue"] = _queue(survey, request.GET.get("by", ""))
        if may["agent"]:
            teams = floor.staff_by_team(survey.seats)
            context |= {"staff": floor.staff(survey.seats), "teams": teams[:ROWS_SHOWN], "team_count": len(teams)}
    if may["ticket"] or may["assignment"]:
        context["activity"] = _activity(now, request.GET.get("span", ""), may)
    if may["workflow"]:
        context |= {"health": health(), "circuits": open_circuits()}
    return context


def _queue(survey: Survey, by: str) -> dict[str, Any]:
    names = list(survey.catalog.vocabulary.kinds)
    by = by if by in names else next(iter(names), "")
    values = backlog.by_attribute(survey, by)
    rows = [
        {**row._asdict(), "shared": list(row.shared.items()), "url": waiting_tickets_url(row.shared)}
        for row in shortfalls(survey, SHORTFALLS_SHOWN)
    ]
    stuck = survey.stuck
    return {
        "backlog": survey.backlog,
        "stranded": survey.census.total(stuck["no_skill"] | stuck["no_group"]),
        "stranded_rows": [row for row in rows if row["reason"] in ("no_skill", "no_group")],
        "delayed": survey.census.total(stuck["nobody_available"] | stuck["all_full"]),
        "delayed_rows": [row for row in rows if row["reason"] in ("nobody_available", "all_full")],
        "totals": survey.unroutable_totals(),
        "groups": [{**groups._asdict(), "shares": _with_bars(groups.shares)} for groups in backlog.by_group(survey)],
        "attributes": names,
        "by": by,
        "shares": [row | {"url": waiting_tickets_url({by: [row["name"]]})} for row in _with_bars(values[:ROWS_SHOWN])],
        "more_values": len(values[ROWS_SHOWN:]),
        "deadlines": backlog.deadlines(survey, DEADLINES_SHOWN),
        "most_at_risk": backlog.MOST_AT_RISK,
    }


def _with_bars(shares: Sequence[backlog.Share]) -> list[dict[str, Any]]:
    longest = max((share.tally.waiting for share in shares), default=0) or 1
    return [{**share._asdict(), "percent": -(-100 * share.tally.waiting // longest)} for share in shares]


def _activity(now: datetime, span: str, may: dict[str, bool]) -> dict[str, Any]:
    span = span if span in SPANS else "hour"
    periods, estimated = activity(now, SPANS[span].step, SPANS[span].periods)
    fields = ["arrivals"] * may["ticket"] + ["assignments", "median_wait", "slow_wait"] * may["assignment"]
    series = {field: [getattr(period, field) for period in periods] for field in fields}
    totals = {field: sum(series[field]) for field in ("arrivals", "assignments") if field in series}
    label = "%a %H:%M" if span == "week" else "%H:%M"
    return {
        "spans": SPANS,
        "span": span,
        "totals": {field: about(total) if estimated else f"{total:,}" for field, total in totals.items()},
        "chart": {"labels": [timezone.localtime(period.start).strftime(label) for period in periods], **series},
    }
