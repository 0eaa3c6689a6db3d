"""The workflow pages. What runs in the browser is in `console/static/console/workflows`."""

from django.contrib import admin
from django.db.models import Model
from django.http import HttpRequest
from django.urls import URLPattern, path

from console.admin.workflows import calls, catalogue, creating, editing, history
from console.admin.workflows.base import EDIT, WorkflowView
from routing.models import Workflow


@admin.register(Workflow)
class WorkflowAdmin(admin.ModelAdmin):
    """A workflow is a series of versions, not a row to edit, so none of the stock pages is used."""

    def get_urls(self) -> list[URLPattern]:
        routes: list[tuple[str, str, type[WorkflowView]]] = [
            ("", "changelist", catalogue.WorkflowList),
            ("add/", "add", creating.Create),
            ("import/", "import", creating.Import),
            ("agents/", "agents", calls.FindAgents),
            ("<int:pk>/export/", "export", catalogue.Export),
            ("<int:pk>/switch-off/", "switch_off", catalogue.SwitchOff),
            ("<int:pk>/change/", "change", editing.Lists),
            ("<int:pk>/editor/", "editor", editing.Editor),
            ("<int:pk>/history/", "history", history.History),
            ("<int:pk>/rollback/", "rollback", history.Rollback),
            ("<int:pk>/review/", "review", calls.Review),
            ("<int:pk>/changes/", "changes", calls.Changes),
            ("<int:pk>/preview/", "preview", calls.Preview),
            ("<int:pk>/publish/", "publish", calls.Publish),
            ("<int:pk>/draft/", "draft", calls.SaveDraft),
            ("<int:pk>/draft/discard/", "discard", catalogue.DiscardDraft),
        ]
        return [
            path(route, self.admin_site.admin_view(view.as_view()), name=f"routing_workflow_{name}")
            for route, name, view in routes
        ]

    def has_add_permission(self, request: HttpRequest) -> bool:
        return request.user.has_perm(EDIT)

    def has_delete_permission(self, request: HttpRequest, obj: Model | None = None) -> bool:
        return False
