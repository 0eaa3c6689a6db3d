from typing import Any

from django.contrib import admin
from django.db.models import Exists, OuterRef, Prefetch, QuerySet
from django.http import HttpRequest, HttpResponse
from django.urls import URLPattern, path
from django.utils.html import format_html

from agents.models import Agent, Membership, SkillSet
from console.admin.base import badge, badges, status_badge
from console.admin.staffing.agent_actions import ACTIONS
from console.admin.staffing.agent_form import AgentForm
from console.admin.staffing.editing import ServiceAdmin
from console.admin.staffing.matrix import SkillsMatrix
from console.admin.staffing.skills import few, held_in_brief, skills_in_brief
from console.admin.staffing.suggestions import suggest_agents


class LackingFilter(admin.SimpleListFilter):
    title = "what they lack"
    parameter_name = "lacks"

    def lookups(self, request: HttpRequest, model_admin: admin.ModelAdmin) -> list[tuple[str, str]]:
        return [("skills", "Skills"), ("team", "A team"), ("login", "A desk login")]

    def queryset(self, request: HttpRequest, queryset: QuerySet[Agent]) -> QuerySet[Agent]:
        lacking = {
            "skills": queryset.filter(~_through_teams(), skill_sets=None),
            "team": queryset.filter(memberships=None),
            "login": queryset.filter(user=None),
        }
        return lacking.get(self.value() or "", queryset)


def _through_teams() -> Exists:
    return Exists(SkillSet.objects.filter(team__memberships__agent=OuterRef("pk")))


@admin.register(Agent)
class AgentAdmin(ServiceAdmin):
    service_form = AgentForm
    change_form_template = "console/staffing/agent.html"
    change_list_template = "console/staffing/agent_list.html"
    empty_icon = "support_agent"
    empty_text = "Agents are the people who take tickets. Add one, or import a file from your helpdesk."

    list_display = ("agent", "presence", "holding", "team_list", "skills", "gets_work")
    list_filter = ("status", "active", "push", LackingFilter, "teams")
    search_fields = ("name", "external_id")
    search_help_text = "Search by name or id"
    ordering = ("-active", "name", "external_id")
    actions = ACTIONS

    def get_urls(self) -> list[URLPattern]:
        guarded = self.admin_site.admin_view
        return [
            path("matrix/", guarded(SkillsMatrix.as_view()), name="skills_matrix"),
            path("suggest/", guarded(suggest_agents), name="suggest_agents"),
            *super().get_urls(),
        ]

    def get_queryset(self, request: HttpRequest) -> QuerySet[Agent]:
        teams = Membership.objects.select_related("team").annotate(
            gives_skills=Exists(SkillSet.objects.filter(team=OuterRef("team")))
        )
        return Agent.objects.order_by(*self.ordering).prefetch_related("skill_sets", Prefetch("memberships", teams))

    def has_delete_permission(self, request: HttpRequest, obj: Agent | None = None) -> bool:
        return False  # History names them. They are deactivated instead.

    def render_change_form(self, request: HttpRequest, context: dict[str, Any], **kwargs: Any) -> HttpResponse:
        if agent := context["original"]:
            context["presence"] = self.presence(agent)
            context["inherited"] = [
                (skill_set.team, badges(held_in_brief(*pair) for pair in skill_set.skills.items()))
                for skill_set in SkillSet.objects.filter(team__memberships__agent=agent).select_related("team")
            ]
        response: HttpResponse = super().render_change_form(request, context, **kwargs)
        return response

    @admin.display(ordering="name")
    def agent(self, agent: Agent) -> str:
        agent_id = agent.external_id if agent.name else ""
        return format_html('<span class="tr-strong">{}</span> <span class="tr-muted">{}</span>', agent, agent_id)

    @admin.display(description="Status", ordering="status")
    def presence(self, agent: Agent) -> str:
        return status_badge(agent.status) if agent.active else badge("Deactivated", "bad")

    @admin.display(ordering="load")
    def holding(self, agent: Agent) -> str:
        return f"{agent.load:,} of {agent.capacity:,}"

    @admin.display(description="Teams")
    def team_list(self, agent: Agent) -> str:
        names = [membership.team.name for membership in agent.memberships.all()]
        return badges(few(names, len(names)))

    def skills(self, agent: Agent) -> str:
        if own := list(agent.skill_sets.all()):
            return skills_in_brief(own)
        if any(membership.gives_skills for membership in agent.memberships.all()):  # type: ignore[attr-defined]
            return format_html('<span class="tr-muted">{}</span>', "Through teams")
        return badge("No skills", "warn")

    @admin.display(ordering="push")
    def gets_work(self, agent: Agent) -> str:
        return "By offer" if agent.push else "By asking"
