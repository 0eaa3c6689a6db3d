from typing import Any

import httpx
from django import forms
from django.contrib import admin, messages
from django.db.models import QuerySet
from django.http import HttpRequest
from django.urls import reverse
from django.utils import timezone
from django.utils.html import format_html, format_html_join
from django.utils.timesince import timesince
from unfold.widgets import UnfoldAdminSelect2MultipleWidget

from console.actors import actor_of
from console.admin.base import RouterAdmin, badge, badges
from routing.events.types import CUSTOM, FAMILIES
from routing.webhooks import endpoints
from routing.webhooks.models import Endpoint, Status
from routing.webhooks.progress import with_waiting_since
from tickets.errors import parse

BEHIND_SECONDS = 60


class EndpointForm(forms.ModelForm):
    event_types = forms.MultipleChoiceField(
        label="Events",
        required=False,
        widget=UnfoldAdminSelect2MultipleWidget,
        help_text="Leave empty to send every event. A star stands for a whole family.",
    )

    class Meta:
        model = Endpoint
        fields = ("name", "url", "event_types", "active")
        help_texts = {
            "name": "Letters, digits and hyphens, such as helpdesk.",
            "url": "Each event is sent here in a signed POST.",
            "active": "Turn off to pause. What was missed is sent when you turn it on again.",
        }

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        if isinstance(field := self.fields.get("event_types"), forms.MultipleChoiceField):
            known = [f"{family}.{name}" for family, names in FAMILIES.items() for name in ("*", *names)]
            field.choices = [
                (name, name) for name in dict.fromkeys([*known, f"{CUSTOM}.*", *self.instance.event_types])
            ]


@admin.register(Endpoint)
class EndpointAdmin(RouterAdmin):
    form = EndpointForm
    empty_icon = "webhook"
    empty_text = "A webhook tells your helpdesk, or any other system, of each assignment as it happens."
    list_display = ("name", "address", "events", "state")
    actions = ("rotate_secrets",)

    def get_queryset(self, request: HttpRequest) -> QuerySet[Endpoint]:
        return with_waiting_since(super().get_queryset(request))

    def get_fields(self, request: HttpRequest, obj: Endpoint | None = None) -> list[str]:
        if obj is None:
            return list(EndpointForm.Meta.fields)
        if self.has_change_permission(request, obj):
            return [*EndpointForm.Meta.fields, "signing_secret", "state", "log"]
        return ["name", "address", "events", "state", "log"]

    def get_readonly_fields(self, request: HttpRequest, obj: Endpoint | None = None) -> list[str]:
        return ["name", "address", "events", "signing_secret", "state", "log"] if obj else []

    def save_model(self, request: HttpRequest, obj: Endpoint, form: forms.ModelForm, change: bool) -> None:
        sent = parse(endpoints.EndpointInput, {"url": obj.url, "event_types": obj.event_types, "active": obj.active})
        obj.pk = endpoints.save_endpoint(obj.name, sent, actor_of(request))[0].pk

    def get_deleted_objects(self, objs: Any, request: HttpRequest) -> tuple[list[str], dict[str, int], set, list]:
        """Django would list every delivery, and there may be millions."""
        return [f"{endpoint}, with all its deliveries, sent or not" for endpoint in objs], {}, set(), []

    def delete_model(self, request: HttpRequest, obj: Endpoint) -> None:
        endpoints.delete_endpoint(obj, actor_of(request))

    def delete_queryset(self, request: HttpRequest, queryset: QuerySet[Endpoint]) -> None:
        for endpoint in queryset:
            self.delete_model(request, endpoint)

    @admin.action(description="Make new signing secrets", permissions=["change"])
    def rotate_secrets(self, request: HttpRequest, queryset: QuerySet[Endpoint]) -> None:
        for endpoint in queryset:
            endpoints.rotate_secret(endpoint, actor_of(request))
        messages.success(request, "Open each webhook to copy its new secret. The old ones sign for 24 hours more.")

    @admin.display(description="Sends to")
    def address(self, endpoint: Endpoint) -> str:
        """Only the host, since the rest of a URL often holds a key."""
        return httpx.URL(endpoint.url).netloc.decode()

    def events(self, endpoint: Endpoint) -> str:
        return badges(endpoint.event_types or ["every event"])

    def state(self, endpoint: Any) -> str:
        if not endpoint.active:
            return badge("Paused")
        if endpoint.waiting_since and (timezone.now() - endpoint.waiting_since).total_seconds() > BEHIND_SECONDS:
            return badge(f"{timesince(endpoint.waiting_since, depth=1)} behind", "bad")
        return badge("Sending", "accent") if endpoint.waiting_since else badge("Up to date", "good")

    def signing_secret(self, endpoint: Endpoint) -> str:
        return format_html(
            '<details><summary class="tr-link">Show</summary><code class="tr-code">{}</code></details>',
            endpoint.secret,
        )

    @admin.display(description="Deliveries")
    def log(self, endpoint: Endpoint) -> str:
        everything = f"{reverse('admin:webhooks_delivery_changelist')}?endpoint__id__exact={endpoint.pk}"
        links = [
            (everything, "All"),
            *((f"{everything}&status__exact={value}", label) for value, label in Status.choices),
        ]
        return format_html_join(" · ", '<a class="tr-link" href="{}">{}</a>', links)
