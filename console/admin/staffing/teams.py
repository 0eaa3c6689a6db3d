from typing import Any

from django import forms
from django.contrib import admin
from django.db.models import Count, QuerySet
from django.http import HttpRequest
from django.template.defaultfilters import pluralize
from django.urls import URLPattern, path, reverse
from django.utils.html import format_html
from unfold.widgets import UnfoldAdminSelectWidget

from agents.inputs import TeamInput
from agents.models import Team
from console.actors import actor_of
from console.admin.base import badge
from console.admin.staffing.agent_form import SKILLS_HELP
from console.admin.staffing.editing import Section, ServiceAdmin, ServiceForm
from console.admin.staffing.fields import SkillSetsField, name_field, picked_skills
from console.admin.staffing.skills import skills_in_brief
from console.admin.staffing.suggestions import suggest_teams
from routing.staffing import delete_team, save_team
from routing.workflows.published import current_workflows
from tickets.errors import Conflict, parse
from tickets.vocabulary import current_vocabulary


class TeamForm(ServiceForm):
    name = name_field("Name")
    workflow = forms.ChoiceField(
        required=False,
        widget=UnfoldAdminSelectWidget,
        help_text="For a member of several teams, the first team that has a workflow decides.",
    )
    skills = SkillSetsField("Skill sets")

    sections = (
        Section("Team", "A workflow condition that names this team does not follow a new name.", ("name", "workflow")),
        Section("Skills", f"Every member gains these. {SKILLS_HELP}", ("skills",)),
    )

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        fields: dict[str, Any] = self.fields
        fields["skills"].offer(current_vocabulary())
        choices = {"": "None of its own"} | {name: name for name in current_workflows().routing}
        if self.instance:
            choices.setdefault(self.instance.workflow, f"{self.instance.workflow} (not published)")
        fields["workflow"].choices = choices

    def present(self, instance: Team) -> dict[str, Any]:
        skills = picked_skills(instance.skill_sets.values_list("skills", flat=True))
        return {"name": instance.name, "workflow": instance.workflow, "skills": skills}

    def save(self, actor: str) -> Team:
        sent = self.edits("workflow", "skills")
        if sent.get("workflow") == "":
            sent["workflow"] = None
        if not self.instance:
            team, created = save_team(self.cleaned_data["name"], parse(TeamInput, sent), actor)
            if not created:
                raise Conflict("Another team has this name.", "name")
            return team
        team = Team.objects.select_for_update().get(pk=self.instance.pk)
        self.refuse_if_overtaken("skills", self.present(team)["skills"])
        if self.has_changed():
            team, _ = save_team(team.name, parse(TeamInput, sent), actor, rename_to=self.edits("name").get("name"))
        return team


@admin.register(Team)
class TeamAdmin(ServiceAdmin):
    service_form = TeamForm
    change_form_template = "console/staffing/team.html"
    empty_icon = "groups"
    empty_text = "A team gives its members the same skills and, if you like, a workflow of their own."

    list_display = ("team", "members", "routed_by", "skills")
    search_fields = ("name",)
    search_help_text = "Search by name"

    def get_urls(self) -> list[URLPattern]:
        return [path("suggest/", self.admin_site.admin_view(suggest_teams), name="suggest_teams"), *super().get_urls()]

    def get_queryset(self, request: HttpRequest) -> QuerySet[Team]:
        return Team.objects.annotate(size=Count("memberships")).order_by("key").prefetch_related("skill_sets")

    def get_deleted_objects(self, teams: list[Any], request: HttpRequest) -> tuple[list, dict, set, list]:
        size = teams[0].size
        return [f"Its skills and workflow stop applying to {size:,} member{pluralize(size)}."], {}, set(), []

    def delete_model(self, request: HttpRequest, obj: Team) -> None:
        delete_team(obj, actor_of(request))

    @admin.display(ordering="key")
    def team(self, team: Team) -> str:
        return format_html('<span class="tr-strong">{}</span>', team)

    @admin.display(ordering="size")
    def members(self, team: Any) -> str:
        url = reverse("admin:agents_agent_changelist", query={"teams__id__exact": team.pk})
        return format_html('<a class="tr-link" href="{}">{} agent{}</a>', url, f"{team.size:,}", pluralize(team.size))

    @admin.display(description="Workflow", ordering="workflow")
    def routed_by(self, team: Team) -> str | None:
        return badge(team.workflow) if team.workflow else None

    def skills(self, team: Team) -> str | None:
        return skills_in_brief(skill_sets) if (skill_sets := list(team.skill_sets.all())) else None
