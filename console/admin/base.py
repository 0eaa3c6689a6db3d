"""What every admin page shares: showing a service's refusal, custom pages, and badges."""

from collections.abc import Callable, Iterable
from typing import Any, Literal

from django.contrib import admin, messages
from django.contrib.auth.mixins import PermissionRequiredMixin
from django.forms import BaseForm
from django.http import HttpRequest, HttpResponse, HttpResponseRedirect
from django.utils.html import format_html, format_html_join
from django.utils.safestring import SafeString
from django.views.generic import TemplateView
from unfold.admin import ModelAdmin

from tickets.errors import RouterError

Tone = Literal["neutral", "accent", "good", "warn", "bad"]
_REFUSAL = "router.refusal"
_STATUS_TONES: dict[str, Tone] = {
    "queued": "warn",
    "offered": "accent",
    "assigned": "accent",
    "completed": "good",
    "available": "good",
    "away": "warn",
    "expired": "bad",
    "declined": "bad",
}


def badge(text: object, tone: Tone = "neutral") -> SafeString:
    return format_html('<span class="tr-badge tr-{}">{}</span>', tone, text)


def badges(texts: Iterable[object], tone: Tone = "neutral") -> SafeString:
    each = format_html_join("", "{}", ((badge(text, tone),) for text in texts))
    return format_html('<span class="tr-badges">{}</span>', each)


def status_badge(status: str) -> SafeString:
    """For a ticket, an assignment or an agent."""
    return badge(status.capitalize(), _STATUS_TONES.get(status, "neutral"))


def add_refusal(form: BaseForm, error: RouterError) -> None:
    """Puts each fault on the field that its path starts with, or else at the top of the form."""
    shown = [field.name for field in form.visible_fields()]
    for fault in error.faults:
        path = fault.field.partition("[")[0]
        form.add_error(next((name for name in (path, path.partition(".")[0]) if name in shown), None), fault.message)


def with_refusal(form: type[BaseForm], request: HttpRequest) -> type[BaseForm]:
    """The form, failing with what a service said to this request, if it refused it."""
    if _REFUSAL not in request.META:
        return form

    class Refused(form):  # type: ignore[valid-type,misc]
        def full_clean(self) -> None:
            super().full_clean()
            add_refusal(self, request.META[_REFUSAL])

    return Refused


def show_refusal(request: HttpRequest, error: RouterError) -> None:
    for fault in error.faults:
        messages.error(request, fault.message)


class RouterAdmin(ModelAdmin):
    """`save_model`, `delete_model` and actions may call a service and let its RouterError out."""

    empty_icon = "inbox"
    empty_text = ""
    """What the list says while there is nothing in it."""

    list_per_page = 50
    show_full_result_count = False
    show_facets = admin.ShowFacets.NEVER

    def changeform_view(self, request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponse:
        view: Callable[..., HttpResponse] = super().changeform_view
        try:
            return view(request, *args, **kwargs)
        except RouterError as error:
            # The admin has no hook between validating and saving. The transaction is undone, so
            # take the same request again with a form that knows the answer.
            request.META[_REFUSAL] = error
            return view(request, *args, **kwargs)

    def get_form(self, request: HttpRequest, *args: Any, **kwargs: Any) -> type[BaseForm]:
        return with_refusal(super().get_form(request, *args, **kwargs), request)

    def delete_view(self, request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponse:
        return _or_refusal(super().delete_view, request, *args, **kwargs)

    def changelist_view(self, request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponse:
        return _or_refusal(super().changelist_view, request, *args, **kwargs)


def _or_refusal(view: Callable[..., HttpResponse], request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponse:
    try:
        return view(request, *args, **kwargs)
    except RouterError as error:
        show_refusal(request, error)
        # A refused GET would be refused again, so it loses its query.
        return HttpResponseRedirect(request.get_full_path() if request.method == "POST" else request.path)


class AdminPage(PermissionRequiredMixin, TemplateView):
    """A page of our own in the admin's frame. Wrap it in `admin_site.admin_view`; extend `admin/base_site.html`."""

    title = ""

    def get_context_data(self, **kwargs: Any) -> dict[str, Any]:
        return {**admin.site.each_context(self.request), "title": self.title, **super().get_context_data(**kwargs)}
