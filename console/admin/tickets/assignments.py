from django.contrib import admin
from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.urls import URLPattern

from console.admin.tickets import export, why
from console.admin.tickets.listing import Filters, ReadOnlyAdmin, Selection, choice, text
from console.admin.tickets.telling import reason_in_words
from routing.insight.paging import INDEXED, REACH
from routing.models import Assignment, Outcome
from tickets.models import LIVE


class AssignmentFilters(Filters):
    ticket = text("Ticket", "Its exact id")
    status = choice("Status", "Any", [("live", "Not ended"), *Outcome.choices])
    made = choice("Made by", "Anyone", [("routing", "Routing"), ("hand", "Hand")])

    def select(self) -> Selection:
        ticket, status, made, agent = (self.cleaned_data[name] for name in ("ticket", "status", "made", "agent"))
        lookups = {"ticket__external_id": ticket, "agent__external_id": agent, "status": status != "live" and status}
        rows = Assignment.objects.filter(**{lookup: value for lookup, value in lookups.items() if value})
        if is_live := status in ("live", *LIVE):
            rows = rows.filter(ended_at=None)
        if made:
            rows = rows.filter(manual=made == "hand")
        return Selection(rows, INDEXED if ticket or agent or is_live else REACH)


@admin.register(Assignment)
class AssignmentAdmin(ReadOnlyAdmin):
    filters = AssignmentFilters
    list_template = "assignment_list.html"
    related = ("ticket", "agent")
    deferred = ("explanation", "ticket__data", "agent__data", "agent__limits")

    def get_urls(self) -> list[URLPattern]:
        return [
            *super().get_urls(),
            self.route("export/", self.export_view, "export"),
            self.route("<int:pk>/change/", self.why_view, "change"),
        ]

    def export_view(self, request: HttpRequest) -> HttpResponseBase:
        selection = self.filters_of(request).selection()
        return export.assignments_csv(selection) if selection else self.list_view(request)

    def why_view(self, request: HttpRequest, pk: int) -> HttpResponse:
        found = self.find(pk)
        context = {"assignment": found, "reason": reason_in_words(found.reason), **why.of(found)}
        return self.render(request, "assignment.html", str(found), **context)
