"""The file stays in the browser, which sends it with every step, so the server keeps nothing in between."""

from collections.abc import Callable
from dataclasses import replace
from tempfile import NamedTemporaryFile
from typing import Any

from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, HttpResponse

from console.actors import actor_of
from console.admin.base import AdminPage
from console.admin.imports.forms import UploadForm, reworded
from console.imports import limits
from console.imports.agents import AgentFile
from console.imports.columns import DATA, IGNORE, Column
from console.imports.loading.agents import import_agents
from console.imports.loading.summary import Summary, outcome_of
from console.imports.loading.tickets import import_tickets
from console.imports.table import DATE_ORDER, Table
from console.imports.tickets import TicketFile
from tickets.errors import Invalid, RouterError
from tickets.vocabulary import current_vocabulary


class ImportPage(AdminPage):
    template_name = "console/imports/upload.html"
    file_type: type
    load: Callable[..., Summary]
    update_permission: str
    most_rows: int

    def get_context_data(self, **kwargs: Any) -> dict[str, Any]:
        may_update = self.request.user.has_perm(self.update_permission)
        return super().get_context_data(**{"form": UploadForm(), "may_update": may_update, **kwargs})

    def post(self, request: HttpRequest) -> HttpResponse:
        form = UploadForm(request.POST, request.FILES)
        result: dict[str, Any] = {}
        try:
            if not form.is_valid():
                name, errors = next(iter(form.errors.items()))
                raise Invalid(str(errors[0]), str(form[name].label))
            if form.cleaned_data["update"] and not request.user.has_perm(self.update_permission):
                raise PermissionDenied
            self._import(form, result)
        except RouterError as error:
            result["outcome"] = outcome_of(error)
            result["faults"] = [(reworded(fault.field), reworded(fault.message)) for fault in error.faults]
            result["asks_order"] = error.faults[0].field == DATE_ORDER
        return self.render_to_response(self.get_context_data(form=form, **result))

    def _import(self, form: UploadForm, result: dict[str, Any]) -> None:
        options = replace(form.options(list(filter(None, self.request.POST.getlist("map")))), most_rows=self.most_rows)
        with NamedTemporaryFile(prefix="ticket-router-") as copy:
            copy.writelines(form.cleaned_data["file"].chunks())
            copy.flush()
            file = self.file_type(copy.name, current_vocabulary(), options)
            table = result["table"] = file.table
            result["columns"] = [(column, _choices(table, column)) for column in table.columns]
            dry_run = self.request.POST.get("action") != "import"
            summary = self.load(file, actor_of(self.request), update=form.cleaned_data["update"], dry_run=dry_run)
        result |= {"summary": summary, "remarks": list(map(reworded, summary.remarks))}


def _choices(table: Table, column: Column) -> list[tuple[str, str, bool]]:
    """Value, label and whether it is chosen. What the reader chose itself has no value, so it stays free to change."""
    current = DATA if column.target.startswith(f"{DATA}.") else column.target
    labels = {name: name for name in table.fields} | {DATA: "Keep under data", IGNORE: "Ignore"}
    return [
        (
            "" if name == current and column.header not in table.options.columns else f"{column.header}={name}",
            label,
            name == current,
        )
        for name, label in ({current: "Choose…"} | labels if current not in labels else labels).items()
    ]


class ImportTickets(ImportPage):
    title = "Import tickets"
    permission_required = "tickets.add_ticket"
    update_permission = "tickets.change_ticket"
    most_rows = limits.UPLOAD_TICKET_ROWS
    file_type = TicketFile
    load = staticmethod(import_tickets)
    extra_context = {
        "advice": "One row a ticket, as your helpdesk exports them. Only an id column is required.",
        "list_url": "admin:tickets_ticket_changelist",
    }


class ImportAgents(ImportPage):
    title = "Import agents"
    permission_required = "agents.add_agent"
    update_permission = "agents.change_agent"
    most_rows = limits.UPLOAD_AGENT_ROWS
    file_type = AgentFile
    load = staticmethod(import_agents)
    extra_context = {
        "advice": "An id column, and a column for each attribute with skills such as en:4|hi, or * for any. "
        "Give an agent several rows for several skill sets.",
        "list_url": "admin:agents_agent_changelist",
    }
