"""The list of workflows, and the actions in its menus."""

from collections import defaultdict
from typing import Any

from django.db.models import Max
from django.http import Http404, HttpRequest, HttpResponse
from django.utils.http import content_disposition_header
from pydantic import BaseModel

from agents.models import Team
from console.actors import actor_of
from console.admin.base import AdminPage
from console.admin.workflows.base import Action, WorkflowView
from routing.models import Trigger, Workflow
from routing.workflows import versions
from routing.workflows.definition import DEFAULT_NAME
from tickets.errors import Invalid, parse


class WorkflowList(WorkflowView, AdminPage):
    title = "Workflows"
    template_name = "console/workflows/list.html"

    def get_context_data(self, **kwargs: Any) -> dict[str, Any]:
        teams = defaultdict(list)
        for team in Team.objects.exclude(workflow=""):
            teams[team.workflow].append(team.name)
        workflows = (
            Workflow.objects.select_related("published", "draft")
            .defer("published__source", "draft__source")
            .annotate(newest=Max("versions__number"))
        )
        ordered = sorted(workflows, key=lambda workflow: (workflow.name != DEFAULT_NAME, workflow.name))
        return super().get_context_data(
            routing=[(each, teams[each.name]) for each in ordered if each.trigger == Trigger.ROUTING],
            ticket=[(each, []) for each in ordered if each.trigger != Trigger.ROUTING],
            default_name=DEFAULT_NAME,
            may_edit=self.may_edit,
        )


class _Which(BaseModel):
    version: int | None = None
    revision: int | None = None


class Export(WorkflowView):
    def get(self, request: HttpRequest, pk: int) -> HttpResponse:
        """A numbered version, or else the newest, or else the draft."""
        try:
            number = parse(_Which, request.GET.dict()).version
        except Invalid as error:
            raise Http404(str(error)) from None
        all_versions = self.workflow.versions
        saved = (all_versions.first() or self.draft) if number is None else all_versions.filter(number=number).first()
        if saved is None:
            raise Http404("There is no such version.")
        attachment = content_disposition_header(as_attachment=True, filename=f"{self.workflow.name}.json")
        return HttpResponse(saved.source, "application/json", headers={"Content-Disposition": attachment})


class SwitchOff(Action):
    def act(self) -> str:
        versions.unpublish(self.workflow.name, actor=actor_of(self.request))
        return f"{self.workflow.name} is switched off. Its versions are kept."


class DiscardDraft(Action):
    def act(self) -> str:
        versions.discard_draft(self.workflow.name, revision=parse(_Which, self.request.POST.dict()).revision)
        return f"The draft of {self.workflow.name} is discarded."
