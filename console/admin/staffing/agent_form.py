from contextlib import suppress
from typing import Any

from django import forms
from django.urls import reverse
from pydantic import FiniteFloat, TypeAdapter
from unfold.widgets import UnfoldAdminIntegerFieldWidget, UnfoldAdminSelectWidget, UnfoldBooleanSwitchWidget

from agents.inputs import AgentInput
from agents.models import Agent, Presence, Team
from console.admin.staffing.editing import Section, ServiceForm
from console.admin.staffing.fields import Row, RowsField, SkillSetsField, name_field, picked_skills, values_url
from routing.staffing import locked_agent, save_agent
from tickets import limits
from tickets.errors import Conflict, Invalid, parse
from tickets.text import fold
from tickets.vocabulary import current_vocabulary

SKILLS_HELP = (
    "One skill set must cover the whole ticket. Hindi for India in one set and English for the US in another "
    "do not make Hindi for the US. Levels, from 1 to 5, are optional."
)
_KINDS = {"text": "Text", "number": "Number", "flag": "Yes or no"}
_FLAGS = {"yes": True, "true": True, "no": False, "false": False}
_NUMBER: TypeAdapter[int | float] = TypeAdapter(int | FiniteFloat)


class AgentForm(ServiceForm):
    id = name_field("Id", help_text="What your helpdesk calls this agent. It cannot be changed later.")
    name = name_field("Name", required=False)
    status = forms.ChoiceField(choices=Presence.choices, initial=Presence.AVAILABLE, widget=UnfoldAdminSelectWidget)
    skills = SkillSetsField("Skill sets")
    teams = RowsField("Teams")
    capacity = forms.IntegerField(
        min_value=0,
        max_value=limits.CAPACITY,
        initial=1,
        widget=UnfoldAdminIntegerFieldWidget,
        help_text="How many tickets they hold at once.",
    )
    limits = RowsField("Limits by value", "Caps within the capacity, such as two chats and five emails.")
    push = forms.BooleanField(
        label="Offer them work without their asking", required=False, widget=UnfoldBooleanSwitchWidget
    )
    data = RowsField("Data")  # type: ignore[assignment]  # The metaclass moves it to `fields`.

    sections = (
        Section("Profile", "Only available agents are given work.", ("id", "name", "status")),
        Section("Skills", SKILLS_HELP, ("skills",)),
        Section(
            "Teams", "They gain each team's skills. The first team that has a workflow decides theirs.", ("teams",)
        ),
        Section("Workload", "Lowering these takes no ticket away.", ("capacity", "limits", "push")),
        Section("Data", "Facts that workflow conditions and scorers can read, such as a site.", ("data",)),
    )

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        fields: dict[str, Any] = self.fields
        if self.instance:
            del fields["id"]
            if not self.instance.active and not self.is_bound:
                fields["status"].choices = [(Presence.OFFLINE, "Offline (deactivated)")]
        vocabulary = current_vocabulary()
        fields["skills"].offer(vocabulary)
        fields["teams"].offer(
            "Add to a team",
            {"name": "team", "label": "Team", "url": reverse("admin:suggest_teams"), "closed": True},
            identity=lambda row: fold(row["team"]),
            ordered=True,
        )
        fields["limits"].offer(
            "Add a limit",
            {"name": "attribute", "label": "Attribute", "choices": {name: name for name in vocabulary.kinds}},
            {"name": "value", "label": "Value", "urls": {name: values_url(name) for name in vocabulary.kinds}},
            {"name": "most", "label": "At most", "number": True},
            identity=lambda row: (row["attribute"], vocabulary.key(row["attribute"], row["value"])),
        )
        fields["data"].offer(
            "Add a fact",
            {"name": "key", "label": "Name"},
            {"name": "kind", "label": "Kind", "choices": _KINDS},
            {"name": "value", "label": "Value", "optional": True},
            identity=lambda row: row["key"],
        )

    def present(self, instance: Agent) -> dict[str, Any]:
        return {
            **{name: getattr(instance, name) for name in ("name", "status", "capacity", "push")},
            "skills": picked_skills(instance.skill_sets.values_list("skills", flat=True)),
            "teams": [{"team": name} for name in team_names(instance)],
            "limits": [
                {"attribute": name, "value": value, "most": str(most)}
                for (name, value), most in _flat_limits(instance).items()
            ],
            "data": [_data_row(key, value) for key, value in instance.data.items()],
        }

    def save(self, actor: str) -> Agent:
        agent = locked_agent(self.instance.external_id) if self.instance else Agent(external_id=self.cleaned_data["id"])
        if self.instance:
            current = self.present(agent)
            self.refuse_if_overtaken("skills", current["skills"])
            self.refuse_if_overtaken("teams", current["teams"])
        sent = self.edits("name", "status", "capacity", "push", "skills")
        if self.edits("teams"):
            sent["teams"] = _existing_teams([row["team"] for row in self.cleaned_data["teams"]])
        if self.edits("limits"):
            sent["limits"] = {}
            caps = self.merged("limits", _flat_limits(agent), lambda row: (row["attribute"], row["value"]), _read_cap)
            for (name, value), most in caps.items():
                sent["limits"].setdefault(name, {})[value] = most
        if self.edits("data"):
            sent["data"] = self.merged("data", agent.data, lambda row: row["key"], _read_data)
        created, _ = save_agent(agent.external_id, parse(AgentInput, sent), actor, create=not self.instance)
        if not created and not self.instance:
            raise Conflict("Another agent has this id.", "id")
        return Agent.objects.get(external_id=agent.external_id)


def team_names(agent: Agent) -> list[str]:
    return list(agent.memberships.values_list("team__name", flat=True))


def _existing_teams(names: list[str]) -> list[str]:
    """The service would create a team that was mistyped, or renamed meanwhile."""
    known = Team.objects.in_bulk(list(map(fold, names)), field_name="key")
    for name in names:
        if fold(name) not in known:
            raise Invalid(f"There is no team “{name}”. Add it under Teams first.", "teams")
    return names


def _flat_limits(agent: Agent) -> dict[tuple[str, str], int]:
    return {(name, value): most for name, caps in agent.limits.items() for value, most in caps.items()}


def _read_cap(row: Row) -> int:
    try:
        return int(row["most"])
    except ValueError:
        raise Invalid(f"The limit for “{row['value']}” must be a whole number.", "limits") from None


def _data_row(key: str, value: object) -> Row:
    if isinstance(value, str):
        return {"key": key, "kind": "text", "value": value}
    if isinstance(value, bool):
        return {"key": key, "kind": "flag", "value": "yes" if value else "no"}
    if isinstance(value, int | float):
        return {"key": key, "kind": "number", "value": str(value)}
    # A kind that is not among the choices makes the row read-only, so the stored value is never rewritten.
    size = len(value) if isinstance(value, list | dict) else 0
    return {"key": key, "kind": "Set through the API", "value": f"{size} item{'' if size == 1 else 's'}"}


def _read_data(row: Row) -> object:
    if row["kind"] == "text":
        return row["value"]
    if row["kind"] == "flag" and fold(row["value"]) in _FLAGS:
        return _FLAGS[fold(row["value"])]
    if row["kind"] == "number":
        with suppress(ValueError):
            return _NUMBER.validate_python(row["value"])
    raise Invalid(f"“{row['key']}” must be {'yes or no' if row['kind'] == 'flag' else 'a number'}.", "data")
