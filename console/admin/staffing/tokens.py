from typing import Any

from django import forms
from django.contrib import admin, messages
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.template.defaultfilters import pluralize
from django.urls import reverse
from django.utils.html import format_html

from agents.models import Agent
from api.models import Role, Token
from console.actors import actor_of
from console.admin.base import badge
from console.admin.staffing.editing import Section, ServiceAdmin, ServiceForm
from console.admin.staffing.fields import Options, name_field
from console.admin.staffing.pages import confirm, confirmed_data, page
from console.operations.wording import moment


class TokenForm(ServiceForm):
    name = name_field("Name", help_text="What will use it. Events name it as their actor.")
    role = forms.ChoiceField(choices=Role.choices, initial=Role.INTEGRATION, widget=Options)
    agent = name_field("Agent", required=False, help_text="Search by name or id.")

    sections = (Section("Token", "Its secret is shown once, on the next page.", ("name", "role", "agent")),)

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.fields["agent"].widget.attrs["data-suggest"] = reverse("admin:suggest_agents")

    def clean_agent(self) -> Agent | None:
        if self.cleaned_data.get("role") != Role.AGENT:
            return None
        if agent := Agent.objects.filter(external_id=self.cleaned_data["agent"], active=True).first():
            return agent
        raise forms.ValidationError("Pick the active agent whose token this is.")

    def save(self, actor: str) -> Token:
        token = Token(**self.cleaned_data)
        token.secret = token.issue(actor)  # type: ignore[attr-defined]  # Never stored: only the next page has it.
        return token


@admin.register(Token)
class TokenAdmin(ServiceAdmin):
    service_form = TokenForm
    empty_icon = "key"
    empty_text = "A token lets your helpdesk, a script or an agent's own tool call the API."

    list_display = ("token", "role", "agent", "starts_with", "created", "state")
    list_display_links = None
    list_select_related = ("agent",)
    list_filter = ("role",)
    search_fields = ("name", "hint", "agent__name", "agent__external_id")
    search_help_text = "Search by name, agent or first characters"
    ordering = ("-revoked_at", "-created_at")
    actions = ("revoke",)

    def lookup_allowed(self, lookup: str, value: str, request: HttpRequest | None = None) -> bool:
        # A filter in the address would give the digest away, a character at a time.
        return not lookup.startswith("digest") and super().lookup_allowed(lookup, value, request)

    def get_object(self, *args: Any, **kwargs: Any) -> None:
        """A token has no page: the list says all there is, and nothing about it can be edited."""

    def has_delete_permission(self, request: HttpRequest, obj: Token | None = None) -> bool:
        return False

    def render_change_form(self, request: HttpRequest, context: dict[str, Any], **kwargs: Any) -> HttpResponse:
        one_button = {"show_save_and_continue": False, "show_save_and_add_another": False}
        response: HttpResponse = super().render_change_form(request, context | one_button, **kwargs)
        return response

    def response_add(self, request: HttpRequest, obj: Token, *args: Any) -> HttpResponse:
        return page(self, request, "token.html", title="Token created", token=obj)

    @admin.action(description="Revoke", permissions=["change"])
    def revoke(self, request: HttpRequest, tokens: QuerySet[Token]) -> HttpResponse | None:
        live = list(tokens.filter(revoked_at=None))
        counted = f"{len(live):,} token{pluralize(len(live))}"
        if not confirmed_data(request):
            title = f"Revoke “{live[0]}”?" if len(live) == 1 else f"Revoke {counted}?"
            return confirm(self, request, title, "Its very next call is refused. This cannot be undone.", "Revoke")
        for token in live:
            token.revoke(actor_of(request))
        messages.success(request, f"Revoked {counted}.")
        return None

    @admin.display(ordering="name")
    def token(self, token: Token) -> str:
        return format_html('<span class="tr-strong">{}</span>', token)

    def starts_with(self, token: Token) -> str:
        return format_html('<span class="tr-code">{}…</span>', token.hint)

    @admin.display(ordering="created_at")
    def created(self, token: Token) -> str:
        return moment(token.created_at)

    def state(self, token: Token) -> str:
        if token.revoked_at:
            return badge("Revoked", "bad")
        if token.agent and token.agent.deactivated_at and token.agent.deactivated_at >= token.created_at:
            return badge("Ended by deactivation", "warn")
        return badge("Active", "good")
