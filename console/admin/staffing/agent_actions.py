"""What can be done to the agents selected in the list, or to one from their page."""

from collections.abc import Callable
from typing import Any

from django import forms
from django.conf import settings
from django.contrib import admin, messages
from django.db import transaction
from django.db.models import QuerySet, Sum
from django.http import HttpRequest, HttpResponse
from django.template.defaultfilters import pluralize
from unfold.widgets import UnfoldAdminSelectWidget

from agents.inputs import AgentInput
from agents.models import Agent, Presence, Team
from console.actors import actor_of
from console.admin.base import show_refusal
from console.admin.staffing.agent_form import team_names
from console.admin.staffing.pages import confirm, confirmed_data, page
from console.desk.invitations import invite
from routing.staffing import locked_agent, save_agent
from tickets.errors import Invalid, RouterError, parse

# Each agent is a transaction of their own, and all must fit well inside a request's time.
MOST_AT_ONCE = 1_000


class TeamChoice(forms.Form):
    team = forms.ModelChoiceField(Team.objects.all(), widget=UnfoldAdminSelectWidget, empty_label="Pick a team")


class StatusChoice(forms.Form):
    status = forms.ChoiceField(choices=Presence.choices, widget=UnfoldAdminSelectWidget)


def _selected(agents: QuerySet[Agent]) -> list[Agent]:
    if len(found := list(agents.prefetch_related(None)[: MOST_AT_ONCE + 1])) > MOST_AT_ONCE:
        raise Invalid(f"Select at most {MOST_AT_ONCE:,} agents at a time, or import a file.")
    return found


def _named(agents: QuerySet[Agent]) -> str:
    found = _selected(agents)
    return str(found[0]) if len(found) == 1 else f"{len(found):,} agents"


def _change_each(request: HttpRequest, agents: QuerySet[Agent], change: Callable[[Agent], dict[str, Any]]) -> None:
    count = 0
    for agent in _selected(agents):
        try:
            with transaction.atomic():
                sent = parse(AgentInput, change(locked_agent(agent.external_id)))
                count += bool(save_agent(agent.external_id, sent, actor_of(request), create=False)[1])
        except RouterError as error:
            messages.error(request, f"{agent} was not changed. {error.faults[0].message}")
    messages.success(request, f"Changed {count:,} agent{pluralize(count)}.")


@admin.action(description="Set status", permissions=["change"])
def set_status(model_admin: admin.ModelAdmin, request: HttpRequest, agents: QuerySet[Agent]) -> HttpResponse | None:
    form = StatusChoice(confirmed_data(request))
    if not form.is_valid():
        text = "Deactivated agents stay offline."
        return confirm(model_admin, request, f"Set the status of {_named(agents)}", text, "Set status", form)
    _change_each(request, agents, lambda agent: form.cleaned_data if agent.active else {})
    return None


@admin.action(description="Add to a team", permissions=["change"])
def join_team(model_admin: admin.ModelAdmin, request: HttpRequest, agents: QuerySet[Agent]) -> HttpResponse | None:
    form = TeamChoice(confirmed_data(request))
    if not form.is_valid():
        text = "It goes last among their teams."
        return confirm(model_admin, request, f"Add {_named(agents)} to a team", text, "Add to team", form)
    _change_each(request, agents, lambda agent: {"teams": [*team_names(agent), form.cleaned_data["team"].name]})
    return None


@admin.action(description="Remove from a team", permissions=["change"])
def leave_team(model_admin: admin.ModelAdmin, request: HttpRequest, agents: QuerySet[Agent]) -> HttpResponse | None:
    form = TeamChoice(confirmed_data(request))
    if not form.is_valid():
        text = "They lose its skills, and keep the tickets that they hold."
        return confirm(model_admin, request, f"Remove {_named(agents)} from a team", text, "Remove from team", form)
    team = form.cleaned_data["team"].name
    _change_each(request, agents, lambda agent: {"teams": [name for name in team_names(agent) if name != team]})
    return None


@admin.action(description="Deactivate", permissions=["change"])
def deactivate(model_admin: admin.ModelAdmin, request: HttpRequest, agents: QuerySet[Agent]) -> HttpResponse | None:
    if not confirmed_data(request):
        held = agents.aggregate(held=Sum("load", default=0))["held"]
        text = "Their tokens and desk login stop working. Their skills and history stay, and you can reactivate them."
        if held:
            text = f"This puts {held:,} ticket{pluralize(held)} back in the queue. {text}"
        return confirm(model_admin, request, f"Deactivate {_named(agents)}?", text, "Deactivate")
    _change_each(request, agents, lambda agent: {"active": False})
    return None


@admin.action(description="Reactivate", permissions=["change"])
def reactivate(model_admin: admin.ModelAdmin, request: HttpRequest, agents: QuerySet[Agent]) -> None:
    _change_each(request, agents, lambda agent: {"active": True})


@admin.action(description="Create desk logins", permissions=["change"])
def create_logins(model_admin: admin.ModelAdmin, request: HttpRequest, agents: QuerySet[Agent]) -> HttpResponse:
    links = []
    for agent in _selected(agents):
        try:
            links.append((agent, invite(agent, request, actor_of(request))))
        except RouterError as error:
            show_refusal(request, error)
    valid_days = settings.PASSWORD_RESET_TIMEOUT // 86_400
    return page(model_admin, request, "logins.html", title="Desk logins", links=links, valid_days=valid_days)


ACTIONS = (create_logins, set_status, join_team, leave_team, deactivate, reactivate)
