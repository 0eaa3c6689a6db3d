"""What the workflow pages share."""

from abc import abstractmethod
from functools import cached_property
from typing import Any

from django.contrib import messages
from django.contrib.auth.mixins import PermissionRequiredMixin
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.urls import reverse
from django.views import View

from console.admin.base import AdminPage, show_refusal
from routing.models import Draft, Trigger, Workflow
from routing.workflows.versions import newest_number
from tickets.errors import RouterError

READ = "routing.view_workflow"
EDIT = "routing.change_workflow"


def url_of(page: str, workflow: Workflow) -> str:
    return reverse(f"admin:routing_workflow_{page}", args=[workflow.pk])


class WorkflowView(PermissionRequiredMixin, View):
    permission_required: Any = READ

    def has_permission(self) -> bool:
        """As elsewhere in the admin, whoever may change may also read."""
        needed = set(self.get_permission_required())
        return self.request.user.has_perms(needed - {READ} if self.may_edit else needed)

    @cached_property
    def may_edit(self) -> bool:
        return self.request.user.has_perm(EDIT)

    @cached_property
    def workflow(self) -> Workflow:
        return get_object_or_404(Workflow.objects.select_related("published", "draft"), pk=self.kwargs["pk"])

    @property
    def draft(self) -> Draft | None:
        return getattr(self.workflow, "draft", None)


class WorkflowPage(WorkflowView, AdminPage):
    """One of a workflow's tabs."""

    def get_context_data(self, **kwargs: Any) -> dict[str, Any]:
        return super().get_context_data(
            title=self.workflow.name,
            opts=Workflow._meta,
            original=self.workflow,
            workflow=self.workflow,
            routes_agents=self.workflow.trigger == Trigger.ROUTING,
            newest=newest_number(self.workflow),
            may_edit=self.may_edit,
            **kwargs,
        )


class Action(WorkflowView):
    """A button that calls one service, and says how it went."""

    permission_required = EDIT

    @abstractmethod
    def act(self) -> str:
        """Returns what to tell the user."""

    def next_url(self) -> str:
        return reverse("admin:routing_workflow_changelist")

    def post(self, request: HttpRequest, pk: int) -> HttpResponse:
        try:
            messages.success(request, self.act())
        except RouterError as error:
            show_refusal(request, error)
        return redirect(self.next_url())
