"""Lists of tables with millions of rows. The admin's own list would count them, and page by offset."""

from collections.abc import Callable, Iterator, Sequence
from typing import Any, NamedTuple

from django import forms
from django.contrib import admin
from django.core.exceptions import PermissionDenied
from django.db.models import Model, QuerySet
from django.http import Http404, HttpRequest, HttpResponse, JsonResponse
from django.template.response import TemplateResponse
from django.urls import URLPattern, path, reverse

from console.access import viewable
from console.admin.base import RouterAdmin, add_refusal
from console.admin.tickets.pickers import agent_field, matching_agents
from routing.insight.paging import page_of
from tickets.errors import RouterError

LARGEST_KEY = 2**62


class Selection(NamedTuple):
    rows: QuerySet
    reach: int
    pinned: Sequence[int] = ()
    """Rows to show first, wherever they lie."""


def choice(label: str, blank: str, choices: Any) -> forms.ChoiceField:
    widget = forms.Select({"class": "tr-input"})
    return forms.ChoiceField(label=label, choices=[("", blank), *choices], required=False, widget=widget)


def text(label: str, placeholder: str) -> forms.CharField:
    widget = forms.SearchInput({"class": "tr-input", "placeholder": placeholder})
    return forms.CharField(label=label, required=False, max_length=200, widget=widget)


class Filters(forms.Form):
    order = choice("Order", "Newest first", [("oldest", "Oldest first")])
    cursor = forms.IntegerField(required=False, min_value=0, max_value=LARGEST_KEY, widget=forms.HiddenInput)

    def __init__(self, request: HttpRequest, agents_url: str) -> None:
        super().__init__(request.GET)
        self.request = request
        self.fields["agent"] = agent_field(agents_url, request.GET.get("agent"), "Anyone")
        self.fields["order"] = self.fields.pop("order")

    def select(self) -> Selection:
        raise NotImplementedError

    def in_force(self) -> list[str]:
        """Each filter that is set, in words."""
        return [
            f"{field.label}: {dict(getattr(field.field, 'choices', ())).get(field.data, field.data)}"
            for field in self.visible_fields()
            if field.data and field.name != "order"
        ]

    def selection(self) -> Selection | None:
        """None if the form has errors. A filter that was ignored would widen a bulk action, so none is."""
        if self.is_valid():
            for name in sorted(self.data.keys() - self.fields.keys()):
                self.add_error(None, f"There is no filter {name!r}.")
        try:
            return None if self.errors else self.select()
        except RouterError as error:
            add_refusal(self, error)
            return None


class LargeTableAdmin(RouterAdmin):
    """Replaces all of the admin's pages for its model. Each view is reached through `route`, which checks access."""

    filters: type[Filters]
    list_template: str
    related: Sequence[str] = ()
    deferred: Sequence[str] = ()

    def has_delete_permission(self, request: HttpRequest, obj: Model | None = None) -> bool:
        return False

    def get_urls(self) -> list[URLPattern]:
        return [self.route("", self.list_view, "changelist"), self.route("agents/", self.agents_view, "agents")]

    def route(self, pattern: str, view: Callable[..., Any], name: str, needs: str = "view_or_change") -> URLPattern:
        def permitted(request: HttpRequest, **kwargs: Any) -> Any:
            if not getattr(self, f"has_{needs}_permission")(request):
                raise PermissionDenied
            return view(request, **kwargs)

        guarded: Callable[..., HttpResponse] = self.admin_site.admin_view(permitted)
        return path(pattern, guarded, name=self._url_name(name))

    def url(self, name: str, *args: object) -> str:
        return reverse(f"admin:{self._url_name(name)}", args=args)

    def _url_name(self, name: str) -> str:
        return f"{self.opts.app_label}_{self.opts.model_name}_{name}"

    def render(self, request: HttpRequest, template: str, title: str, **context: Any) -> HttpResponse:
        shared = {**admin.site.each_context(request), "title": title, "may": viewable(request)}
        return TemplateResponse(request, f"tickets/{template}", shared | context)

    def find(self, pk: int) -> Any:
        found = self.model.objects.select_related(*self.related).filter(pk=pk).first()
        if found is None:
            raise Http404(f"There is no such {self.opts.verbose_name}.")
        return found

    def filters_of(self, request: HttpRequest) -> Filters:
        return self.filters(request, self.url("agents"))

    def present(self, request: HttpRequest, rows: list[Any]) -> dict[str, Any]:
        return {"rows": rows}

    def list_view(self, request: HttpRequest) -> HttpResponse:
        filters = self.filters_of(request)
        rows: list[Any] = []
        cursor = None
        if selection := filters.selection():
            chosen = selection.rows.select_related(*self.related).defer(*self.deferred)
            start, newest = filters.cleaned_data["cursor"], not filters.cleaned_data["order"]
            rest = chosen.exclude(pk__in=selection.pinned)
            rows, cursor = page_of(rest, self.list_per_page, start, selection.reach, newest=newest)
            if start is None:
                rows[:0] = chosen.filter(pk__in=selection.pinned)
        return self.render(
            request,
            self.list_template,
            str(self.opts.verbose_name_plural).capitalize(),
            filters=filters,
            cursor=cursor,
            per_page=self.list_per_page,
            **self.present(request, rows),
        )

    def agents_view(self, request: HttpRequest) -> HttpResponse:
        return JsonResponse({"results": matching_agents(search_term(request))})


class ReadOnlyAdmin(LargeTableAdmin):
    def has_add_permission(self, request: HttpRequest) -> bool:
        return False

    def has_change_permission(self, request: HttpRequest, obj: Model | None = None) -> bool:
        return False


def search_term(request: HttpRequest) -> str:
    return request.GET.get("term", "").replace("\x00", "").strip()


def problems(form: forms.BaseForm) -> Iterator[str]:
    return (str(message) for messages in form.errors.values() for message in messages)
