"""A workflow's versions, what changed between them, and going back to one."""

from typing import Any

from django.core.paginator import Paginator
from django.http import Http404
from pydantic import BaseModel

from console.actors import actor_of
from console.admin.workflows.base import Action, WorkflowPage, url_of
from routing.workflows import versions
from routing.workflows.diff import Line, diff
from tickets.errors import Invalid, RouterError, parse

VERSIONS_A_PAGE = 20


def shown(lines: list[Line]) -> dict[str, Any]:
    """For `diff.html`."""
    return {
        "changed": any(line.change != "same" for line in lines),
        "lines": [(change, text[: len(text) - len(text.lstrip())], text.lstrip()) for change, text in lines],
    }


class _Comparison(BaseModel):
    version: int | None = None
    against: int | None = None


class History(WorkflowPage):
    template_name = "console/workflows/history.html"

    def get_context_data(self, **kwargs: Any) -> dict[str, Any]:
        page = Paginator(self.workflow.versions.defer("source"), VERSIONS_A_PAGE).get_page(self.request.GET.get("page"))
        if not page:
            return super().get_context_data(tab="history")
        try:
            asked = parse(_Comparison, self.request.GET.dict())
            version = versions.find_version(self.workflow.name, asked.version or page[0].number)
            against = version.number - 1 if asked.against is None else asked.against
            old = versions.find_version(self.workflow.name, against).definition if against else {}
        except RouterError as error:
            raise Http404(str(error)) from None
        changes = shown(diff(old, version.definition))
        return super().get_context_data(tab="history", page=page, version=version, against=against, diff=changes)


class _Rollback(BaseModel):
    version: int
    based_on: int
    note: str = ""


class Rollback(Action):
    """Also switches a workflow on again, which is a rollback to its newest version."""

    def act(self) -> str:
        name, asked = self.workflow.name, parse(_Rollback, self.request.POST.dict())
        try:
            published = versions.rollback(
                name, asked.version, actor=actor_of(self.request), note=asked.note, based_on=asked.based_on
            )
        except Invalid as error:
            reasons = " ".join(fault.message for fault in error.faults)
            raise Invalid(f"Version {asked.version} cannot be published now. {reasons}") from None
        return f"Version {asked.version} of {name} is live again, as version {published.version.number}."

    def next_url(self) -> str:
        return super().next_url() if "from_list" in self.request.POST else url_of("history", self.workflow)
