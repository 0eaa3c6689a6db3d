"""The desk, and what its buttons do. The agent is always the one who is logged in: no address names one."""

from typing import Any
from urllib.parse import urlencode

from django.http import HttpRequest, HttpResponseBase, JsonResponse
from django.shortcuts import redirect
from django.template.loader import render_to_string
from django.utils import timezone
from django.utils.cache import add_never_cache_headers
from django.views.generic import TemplateView, View

from agents.inputs import AgentInput
from agents.models import Agent, Presence
from console.actors import actor_of
from console.desk.invitations import agent_of
from console.desk.work import work_of
from routing import assignments, run, staffing
from routing.events import passes
from routing.execution.pull import next_ticket
from routing.models import Outcome
from tickets.errors import RouterError, parse

# Browsers slow a background tab's timers to one a minute. Only a desk that is closed stays silent for this long.
SILENCE_SECONDS = 90
BEATS_IN_TIME = 4
"""So that a lost heartbeat or two signs nobody off."""


class AgentView(View):
    agent: Agent

    def dispatch(self, request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponseBase:
        if not (agent := agent_of(request.user)):
            return redirect("desk:login")
        self.agent, self.actor = agent, actor_of(request)
        response = super().dispatch(request, *args, **kwargs)
        add_never_cache_headers(response)
        return response


class Desk(AgentView, TemplateView):
    template_name = "desk/desk.html"

    def get_context_data(self, **kwargs: Any) -> dict[str, Any]:
        return super().get_context_data(work=work_of(self.agent), statuses=Presence.choices, **kwargs)


class StreamAddress(AgentView):
    def post(self, request: HttpRequest) -> JsonResponse:
        signed = passes.sign(passes.Pass(self.agent.external_id, origin=f"{request.scheme}://{request.get_host()}"))
        return JsonResponse({"url": f"{passes.stream_url(self.agent.external_id)}?{urlencode({'pass': signed})}"})


class Refresh(AgentView):
    """Every request from an open desk is a heartbeat, and is answered with the desk as it now stands."""

    def act(self, **arguments: Any) -> str | None:
        """May return something to tell the agent."""
        return None

    def post(self, request: HttpRequest, **arguments: Any) -> JsonResponse:
        try:
            notice, refused = self.act(**arguments), False
        except RouterError as error:
            notice, refused = error.faults[0].message, True
        now = timezone.now()
        due_at = staffing.heartbeat(self.agent.external_id, now, fallback_seconds=SILENCE_SECONDS)
        silence = min((due_at - now).total_seconds(), SILENCE_SECONDS) if due_at else SILENCE_SECONDS
        return JsonResponse(
            {
                "html": render_to_string("desk/work.html", {"work": work_of(self.agent)}),
                "status": self.agent.status,
                "notice": notice,
                "refused": refused,
                "now": timezone.now(),
                "beatSeconds": silence / BEATS_IN_TIME,
            }
        )


class SetStatus(Refresh):
    def act(self, **arguments: Any) -> None:
        sent = parse(AgentInput, {"status": self.request.POST.get("status")})
        staffing.save_agent(self.agent.external_id, sent, self.actor, create=False)


class TakeNext(Refresh):
    def act(self, **arguments: Any) -> str | None:
        assignment = next_ticket(self.agent.external_id, run.Request(self.actor))
        return None if assignment else "Nothing is waiting for you right now."


class Accept(Refresh):
    def act(self, **arguments: Any) -> None:
        assignments.accept(int(arguments["pk"]), self.actor, owner=self.agent.pk)


class Conclude(Refresh):
    outcome = Outcome.COMPLETED

    def act(self, **arguments: Any) -> None:
        assignments.conclude(int(arguments["pk"]), self.outcome, self.actor, owner=self.agent.pk)
