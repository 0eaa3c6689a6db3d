"""What the pickers offer as someone types. No page carries a whole list, so thousands of values cost nothing."""

from django.core.exceptions import BadRequest, PermissionDenied
from django.db.models import BooleanField, ExpressionWrapper, Q, QuerySet
from django.http import HttpRequest, JsonResponse

from agents.models import Agent, Team
from console.access import may
from tickets.models import AttributeValue
from tickets.text import fold_text

SHOWN = 40
_FOR_AGENTS = ("agents.view_agent", "agents.add_agent")
_FOR_TEAMS = ("agents.view_team", "agents.add_team")
_FOR_ATTRIBUTES = ("tickets.view_attribute", "tickets.add_attribute")


def parameter(request: HttpRequest, name: str) -> str:
    if "\x00" in (text := request.GET.get(name, "")):
        raise BadRequest(f"{name} contains the NUL character.")
    return text.strip()


def _require_any(request: HttpRequest, *permissions: str) -> None:
    if not any(may(request, permission) for permission in permissions):
        raise PermissionDenied


def _best_first(rows: QuerySet, typed: str) -> QuerySet:
    # By key, an exact match sorts before everything else that starts with it.
    starts = ExpressionWrapper(Q(key__startswith=typed), BooleanField())
    return rows.filter(key__contains=typed).order_by(starts.desc(), "key")


def suggest_values(request: HttpRequest) -> JsonResponse:
    _require_any(request, *_FOR_AGENTS, *_FOR_TEAMS, *_FOR_ATTRIBUTES)
    typed = fold_text(parameter(request, "q"))
    values = AttributeValue.objects.filter(attribute__name=parameter(request, "attribute"))
    found = _best_first(values if typed else values.filter(alias_of=None), typed)
    rows = list(found.values_list("key", "label", "alias_of__label")[:SHOWN])
    return JsonResponse(
        {
            "options": [
                {"value": meaning or label, "note": f"also written {label}" if meaning else ""}
                for _, label, meaning in rows
            ],
            "total": found.count(),
            "known": any(key == typed for key, _, _ in rows),
        }
    )


def suggest_teams(request: HttpRequest) -> JsonResponse:
    _require_any(request, *_FOR_AGENTS, *_FOR_TEAMS)
    found = _best_first(Team.objects.all(), fold_text(parameter(request, "q")))
    return JsonResponse({"options": [{"value": team.name} for team in found[:SHOWN]], "total": found.count()})


def suggest_agents(request: HttpRequest) -> JsonResponse:
    _require_any(request, *_FOR_AGENTS, "api.add_token")
    found = agents_matching(parameter(request, "q")).order_by("external_id")
    options = [{"value": agent_id, "note": name} for agent_id, name in found.values_list("external_id", "name")[:SHOWN]]
    return JsonResponse({"options": options, "total": found.count()})


def agents_matching(typed: str) -> QuerySet[Agent]:
    return Agent.objects.filter(Q(name__icontains=typed) | Q(external_id__icontains=typed), active=True)
