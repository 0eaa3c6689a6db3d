from collections.abc import Callable
from functools import partial
from typing import Any

from django.contrib import admin, messages
from django.http import Http404, HttpRequest, HttpResponse, HttpResponseBase, HttpResponseRedirect, JsonResponse
from django.template.defaultfilters import pluralize
from django.urls import URLPattern
from django.utils import timezone

from console.actors import actor_of
from console.admin.base import add_refusal, show_refusal
from console.admin.tickets import actions, export, story
from console.admin.tickets.bulk import Scope, count_targets
from console.admin.tickets.filters import TicketFilters
from console.admin.tickets.forms import ArgumentsForm, NewTicketForm, TicketForm
from console.admin.tickets.listing import LargeTableAdmin, search_term
from console.admin.tickets.pickers import agents_for_ticket
from routing.tickets import intake, lifecycle
from routing.tickets.bulk import BulkAction
from routing.tickets.change import ticket_pk
from routing.tickets.inputs import NewTicket, TicketEdit
from tickets import limits
from tickets.categories import current_catalog
from tickets.errors import Conflict, RouterError, parse
from tickets.models import Ticket


def _submitted(form: ArgumentsForm, act: Callable[[], object]) -> bool:
    """Whether the form was sent and its service agreed. A refusal becomes the form's errors."""
    if form.is_valid():
        try:
            act()
        except RouterError as error:
            add_refusal(form, error)
    return form.is_valid()


@admin.register(Ticket)
class TicketAdmin(LargeTableAdmin):
    filters = TicketFilters
    list_template = "ticket_list.html"
    related = ("agent",)
    deferred = ("data", "agent__data", "agent__limits")

    def get_urls(self) -> list[URLPattern]:
        return [
            *super().get_urls(),
            self.route("add/", self.create_view, "add", needs="add"),
            self.route("export/", self.export_view, "export"),
            self.route("bulk/<slug:name>/", self.bulk_view, "bulk", needs="change"),
            self.route("<int:pk>/change/", self.story_view, "change"),
            self.route("<int:pk>/edit/", self.edit_view, "edit", needs="change"),
            self.route("<int:pk>/takers/", self.takers_view, "takers", needs="change"),
            self.route("<int:pk>/do/<slug:name>/", self.action_view, "action", needs="change"),
        ]

    def present(self, request: HttpRequest, rows: list[Ticket]) -> dict[str, Any]:
        catalog = current_catalog()
        return {
            "rows": [(ticket, story.values_of(ticket, catalog)) for ticket in rows],
            "now": timezone.now(),
            "bulk_actions": actions.BULK if self.has_change_permission(request) else {},
        }

    def export_view(self, request: HttpRequest) -> HttpResponseBase:
        selection = self.filters_of(request).selection()
        return export.tickets_csv(selection) if selection else self.list_view(request)

    def story_view(self, request: HttpRequest, pk: int) -> HttpResponse:
        ticket = self.find(pk)
        offered = actions.offered_for(ticket) if self.has_change_permission(request) else {}
        return self.render(request, "ticket.html", f"Ticket {ticket}", ticket_actions=offered, **story.of(ticket))

    def create_view(self, request: HttpRequest) -> HttpResponse:
        form = NewTicketForm(request.POST if request.method == "POST" else None)

        def create() -> None:
            if not intake.create_ticket(parse(NewTicket, form.arguments()), actor_of(request)):
                raise Conflict("There is already a ticket with this id.", "id")

        if not _submitted(form, create):
            return self._form(request, "Tickets", form, "Add the ticket", self.url("changelist"))
        if self.has_view_permission(request):
            return self._done(request, ticket_pk(form.cleaned_data["id"]), "added")
        messages.success(request, "The ticket was added.")
        return HttpResponseRedirect(request.path)

    def edit_view(self, request: HttpRequest, pk: int) -> HttpResponse:
        ticket = self.find(pk)
        initial = {"subject": ticket.subject, "due_at": ticket.due_at}
        form = TicketForm(request.POST if request.method == "POST" else None, ticket.category.labels, initial=initial)

        def edit() -> None:
            edits = parse(TicketEdit, form.arguments())
            lifecycle.apply(ticket.external_id, partial(lifecycle.edit, edits=edits), actor_of(request))

        if _submitted(form, edit):
            return self._done(request, pk, "saved")
        return self._form(request, f"Edit ticket {ticket}", form, "Save", self.url("change", pk))

    def action_view(self, request: HttpRequest, pk: int, name: str) -> HttpResponse:
        if name not in actions.SINGLE:
            raise Http404("There is no such action.")
        ticket = self.find(pk)
        action, form = actions.action_for(ticket, name), actions.form_for(request, ticket, name)
        if _submitted(form, partial(actions.perform, request, ticket, name, form)):
            return self._done(request, pk, action.done)
        title, button = f"{action.label} ticket {ticket}", f"{action.label} the ticket"
        return self._form(request, title, form, button, self.url("change", pk), ticket=ticket, effect=action.effect)

    def takers_view(self, request: HttpRequest, pk: int) -> HttpResponse:
        return JsonResponse({"results": agents_for_ticket(self.find(pk).category_id, search_term(request))})

    def bulk_view(self, request: HttpRequest, name: str) -> HttpResponse:
        if not (action := actions.BULK.get(name)):
            raise Http404("There is no such action.")
        back = f"{self.url('changelist')}?{request.GET.urlencode()}".removesuffix("?")
        scope, form = Scope(request), action.form(request.POST if "confirm" in request.POST else None)
        filters = self.filters_of(request)
        try:
            tickets = scope.tickets(filters)
        except RouterError as error:
            show_refusal(request, error)
            return HttpResponseRedirect(back)

        def apply() -> None:
            count = parse(BulkAction, {"action": name, **form.arguments()}).apply(tickets, actor_of(request))
            messages.success(request, f"{count:,} ticket{pluralize(count, ' was,s were')} {action.done}.")

        if _submitted(form, apply):
            return HttpResponseRedirect(back)
        return self.render(
            request,
            "bulk.html",
            action.label,
            form=form,
            scope=scope,
            in_force=filters.in_force(),
            action=action,
            back=back,
            count=count_targets(name, tickets),
            most=limits.BULK_ACTION_TICKETS,
        )

    def _form(
        self, request: HttpRequest, title: str, form: ArgumentsForm, button: str, back: str, **context: Any
    ) -> HttpResponse:
        return self.render(request, "form.html", title, form=form, button=button, back=back, **context)

    def _done(self, request: HttpRequest, pk: int, done: str) -> HttpResponse:
        messages.success(request, f"The ticket was {done}.")
        return HttpResponseRedirect(self.url("change", pk))
