"""The two ways to edit a workflow. Both open the same JSON, and save it through the same calls."""

from collections.abc import Iterable
from typing import Any

from django.db.models import F, Window
from django.db.models.functions import RowNumber
from django.urls import reverse

from agents.models import Agent, Team
from console.admin.workflows.base import WorkflowPage, url_of
from console.admin.workflows.calls import Preview
from routing.models import Trigger
from routing.workflows.diff import OPERATORS
from routing.workflows.schema import workflow_schema
from routing.workflows.validation import fields
from tickets.models import AttributeValue, Status, Ticket
from tickets.vocabulary import current_vocabulary

# A drop-down longer than this is no help. Any other value can still be written in.
VALUES_OFFERED = 1_000
# Keys under `data` are suggested from this many of the newest tickets or agents.
SAMPLE = 100


class _Editing(WorkflowPage):
    """Opens the newest version. It opens the draft only when asked, so that nobody publishes another's by accident."""

    tab: str

    def get_context_data(self, **kwargs: Any) -> dict[str, Any]:
        workflow, version = self.workflow, self.workflow.versions.first()
        draft = self.draft if "draft" in self.request.GET or not version else None
        opened = draft or version
        routing = workflow.trigger == Trigger.ROUTING
        calls = ("review", "changes", "preview", "publish", "draft")
        setup = {
            "name": workflow.name,
            "routing": routing,
            # As text, since the browser must see how each number is written to write it back the same.
            "source": opened.source if opened else "{}",
            "basedOn": draft.based_on if draft else version.number if version else 0,
            "live": workflow.published and workflow.published.number,
            "revision": draft.revision if draft else 0,
            "note": draft.note if draft else "",
            "mayEdit": self.may_edit,
            "urls": {call: url_of(call, workflow) for call in calls}
            | {"agents": reverse("admin:routing_workflow_agents")},
            "schema": workflow_schema(),
            "operators": OPERATORS,
            "triggers": dict(Trigger.choices),
            **self.choices(routing=routing),
        }
        return super().get_context_data(
            tab=self.tab,
            setup=setup,
            other_draft=None if draft else self.draft,
            may_preview=routing and self.request.user.has_perms(Preview.also_needs),
        )

    def choices(self, *, routing: bool) -> dict[str, Any]:
        """What the drop-downs of conditions and attributes offer."""
        vocabulary = current_vocabulary()
        values: dict[str, list[str]] = {name: [] for name in vocabulary.kinds}
        place = Window(RowNumber(), partition_by=F("attribute_id"), order_by="key")
        rows = AttributeValue.objects.filter(alias_of=None).annotate(place=place).filter(place__lte=VALUES_OFFERED)
        for name, label in rows.values_list("attribute__name", "label"):
            values.setdefault(name, []).append(label)
        holders = Agent.objects if routing else Ticket.objects
        return {
            "fields": fields(vocabulary, routing=routing),
            "attributes": {name: kind._asdict() | {"values": values[name]} for name, kind in vocabulary.kinds.items()},
            "fieldValues": {
                "agent.team": list(Team.objects.values_list("name", flat=True)[:VALUES_OFFERED]),
                "ticket.status": Status.values,
            },
            "dataKeys": _keys(holders.order_by("-pk").values_list("data", flat=True)[:SAMPLE]) if self.may_edit else [],
        }


def _keys(samples: Iterable[dict[str, Any]]) -> list[str]:
    return sorted({key for data in samples for key in data})[:VALUES_OFFERED]


class Lists(_Editing):
    tab = "lists"
    template_name = "console/workflows/lists.html"


class Editor(_Editing):
    tab = "editor"
    template_name = "console/workflows/editor.html"
    # The canvas needs the room. The trail at the top leads back.
    extra_context = {"is_nav_sidebar_enabled": False, "is_fullwidth": "1"}
