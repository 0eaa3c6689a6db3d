from typing import Any

from django.contrib import admin
from django.core.exceptions import PermissionDenied
from django.db.models import QuerySet
from django.http import Http404, HttpRequest, HttpResponse, HttpResponseRedirect, JsonResponse
from django.template.response import TemplateResponse
from django.urls import URLPattern, path, reverse
from django.utils.formats import date_format
from django.utils.http import urlencode
from django.utils.timezone import localtime

from console.actors import actor_of
from console.admin.base import RouterAdmin, Tone, badge
from console.admin.simulations.form import SimulationForm
from console.simulation import report
from routing.simulation import jobs
from routing.simulation.compare import Comparison
from routing.simulation.models import Simulation
from routing.simulation.whatif import WhatIf

TONES: dict[str, Tone] = {"queued": "neutral", "running": "accent", "done": "good", "failed": "bad"}


@admin.register(Simulation)
class SimulationAdmin(RouterAdmin):
    form = SimulationForm
    empty_icon = "science"
    empty_text = "Replay past tickets to see what a draft workflow, or other staffing, would do to waits."
    add_form_template = "simulation/add.html"
    list_display = ("compared", "period", "changes", "state", "author", "asked")
    fieldsets = (
        (None, {"fields": ("workflow", ("first_day", "last_day"))}),
        (
            "What if",
            {
                "description": "These apply to both runs. With no draft, they are compared with things as they were.",
                "fields": ("arrivals", ("add_like", "add_number"), "remove", "team", ("attribute", "value")),
            },
        ),
        ("Assumptions", {"fields": ("always_present", "call_remote", "handle_seconds")}),
    )

    def get_queryset(self, request: HttpRequest) -> QuerySet[Simulation]:
        return Simulation.objects.defer("result")

    def get_urls(self) -> list[URLPattern]:
        pages = {"progress": self.progress, "report.html": self.download_html, "report.json": self.download_json}
        mine = [
            path(f"<int:pk>/{tail}", self.admin_site.admin_view(view), name=f"simulation_{view.__name__}")
            for tail, view in pages.items()
        ]
        return [*mine, *super().get_urls()]

    @admin.display(description="Simulation")
    def compared(self, simulation: Simulation) -> str:
        return f"{simulation.workflow}: {'live' if simulation.draft is None else 'draft beside live'}"

    @admin.display
    def period(self, simulation: Simulation) -> str:
        return " to ".join(date_format(day, "j M Y") for day in sorted({simulation.first_day, simulation.last_day}))

    @admin.display(description="What if")
    def changes(self, simulation: Simulation) -> str:
        return "; ".join(WhatIf.model_validate(simulation.what_if).described())

    @admin.display(description="Status")
    def state(self, simulation: Simulation) -> str:
        share = f" {simulation.progress:.0%}" if simulation.status == Simulation.Status.RUNNING else ""
        return badge(f"{simulation.get_status_display()}{share}", TONES[simulation.status])

    @admin.display(description="Started")
    def asked(self, simulation: Simulation) -> str:
        return date_format(localtime(simulation.created_at), "j M Y, H:i")

    def save_model(self, request: HttpRequest, obj: Simulation, form: SimulationForm, change: bool) -> None:
        obj.what_if = form.what_if().model_dump()
        jobs.request(obj, actor_of(request))

    def add_view(self, request: HttpRequest, form_url: str = "", extra_context: Any = None) -> HttpResponse:
        response: HttpResponse = super().add_view(request, form_url, {"title": "New simulation"})
        return response

    def response_add(self, request: HttpRequest, obj: Simulation, post_url_continue: Any = None) -> HttpResponse:
        return HttpResponseRedirect(reverse("admin:simulation_simulation_change", args=[obj.pk]))

    def has_view_permission(self, request: HttpRequest, obj: Simulation | None = None) -> bool:
        return bool(super().has_view_permission(request, obj) or self.has_add_permission(request))

    def has_change_permission(self, request: HttpRequest, obj: Simulation | None = None) -> bool:
        return False

    def _find(self, request: HttpRequest, pk: int | str) -> Simulation:
        if not self.has_view_permission(request):
            raise PermissionDenied
        simulation: Simulation | None = self.get_object(request, str(pk))
        if simulation is None:
            raise Http404
        return simulation

    def _result(self, request: HttpRequest, pk: int) -> Comparison:
        if (result := self._find(request, pk).result) is None:
            raise Http404
        return Comparison.model_validate(result)

    def change_view(self, request: HttpRequest, object_id: str, *args: Any, **kwargs: Any) -> HttpResponse:
        simulation = self._find(request, object_id)
        again = {name: getattr(simulation, name) for name in ("workflow", "first_day", "last_day")}
        context = {
            **self.admin_site.each_context(request),
            **(report.context(Comparison.model_validate(simulation.result)) if simulation.result else {}),
            "title": f"{self.compared(simulation)}, {self.period(simulation)}",
            "opts": self.opts,
            "original": simulation,
            "simulation": simulation,
            "state": self.state(simulation),
            "again": urlencode(again),
        }
        return TemplateResponse(request, "simulation/detail.html", context)

    def progress(self, request: HttpRequest, pk: int) -> HttpResponse:
        simulation = self._find(request, pk)
        if simulation.is_over:
            return HttpResponse(status=204, headers={"HX-Refresh": "true"})
        return TemplateResponse(request, "simulation/progress.html", {"simulation": simulation})

    def download_html(self, request: HttpRequest, pk: int) -> HttpResponse:
        return HttpResponse(report.standalone(self._result(request, pk)), headers=_saved_as(f"simulation-{pk}.html"))

    def download_json(self, request: HttpRequest, pk: int) -> HttpResponse:
        result = self._result(request, pk).model_dump(mode="json")
        return JsonResponse(result, headers=_saved_as(f"simulation-{pk}.json"))


def _saved_as(name: str) -> dict[str, str]:
    return {"Content-Disposition": f'attachment; filename="{name}"'}
