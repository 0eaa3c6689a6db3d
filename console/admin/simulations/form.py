from datetime import timedelta
from typing import Any

from django import forms
from django.db.models import F
from django.utils import timezone
from unfold import widgets

from agents.models import Agent, Team
from console.admin.tickets.pickers import options, picker
from routing.models import Workflow
from routing.simulation.models import Simulation
from routing.simulation.whatif import WhatIf
from routing.workflows.definition import DEFAULT_NAME
from tickets import limits
from tickets.errors import parse
from tickets.models import Ticket
from tickets.vocabulary import current_vocabulary

USUAL_DAYS = 7


def _day(label: str) -> forms.DateField:
    return forms.DateField(label=label, widget=forms.DateInput({"type": "date", "class": "tr-input"}, "%Y-%m-%d"))


def _number(label: str, most: int, initial: int, help_text: str = "") -> forms.IntegerField:
    widget = widgets.UnfoldAdminIntegerFieldWidget
    return forms.IntegerField(
        label=label, min_value=1, max_value=most, initial=initial, help_text=help_text, widget=widget
    )


class SimulationForm(forms.ModelForm):
    workflow = forms.ChoiceField(
        initial=DEFAULT_NAME,
        widget=widgets.UnfoldAdminSelectWidget,
        help_text="Its draft runs beside the live version, on the same tickets. Nothing is published.",
    )
    first_day = _day("First day")
    last_day = _day("Last day")

    arrivals = _number("Ticket volume, in %", 10_000, 100, "120 is a fifth more tickets than there were.")
    add_like = forms.ChoiceField(label="Add agents like", required=False, widget=picker("Nobody"))
    add_number = _number("How many", 10_000, 1)
    remove = forms.MultipleChoiceField(label="Leave out", required=False, widget=picker("Nobody", multiple=True))
    team = forms.ChoiceField(label="Give a skill to the team", required=False, widget=picker("None"))
    attribute = forms.ChoiceField(required=False, widget=widgets.UnfoldAdminSelectWidget)
    value = forms.CharField(required=False, max_length=limits.VALUE_LENGTH, widget=widgets.UnfoldAdminTextInputWidget)

    handle_seconds = _number(
        "Handling time, in seconds",
        30 * 86_400,
        300,
        "Handling times come from assignments. This mean is used only if the period has none.",
    )

    class Meta:
        model = Simulation
        fields = ("workflow", "first_day", "last_day", "always_present", "handle_seconds", "call_remote")
        labels = {"always_present": "Everyone is always present", "call_remote": "Call remote scorers and steps"}
        help_texts = {
            "always_present": "Otherwise agents work when their status was available.",
            "call_remote": "Their real workers get a call for every ticket. Otherwise they are left out.",
        }

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        workflows = Workflow.objects.exclude(published=None, draft=None).values_list("name", F("draft__revision"))
        agents = [(agent.external_id, str(agent)) for agent in Agent.objects.filter(active=True).order_by("name", "pk")]
        choices: dict[str, Any] = {
            "workflow": [
                (name, f"{name} (draft and live)" if draft else f"{name} (no draft)") for name, draft in workflows
            ],
            "add_like": [("", ""), *agents],
            "remove": agents,
            "team": options([""], Team.objects.values_list("name", flat=True)),
            "attribute": options(sorted(current_vocabulary().matched)),
        }
        for name, listed in choices.items():
            self.fields[name].choices = listed  # type: ignore[attr-defined]
        # The week up to the latest ticket, which after an import may be long ago.
        last_day = timezone.localdate(Ticket.objects.order_by("-pk").values_list("created_at", flat=True).first())
        self.fields["first_day"].initial = last_day - timedelta(days=USUAL_DAYS - 1)
        self.fields["last_day"].initial = last_day

    def clean(self) -> None:
        super().clean()
        if bool(self.cleaned_data.get("team")) != bool(self.cleaned_data.get("value")):
            self.add_error("value", "A skill needs both a team and a value.")

    def what_if(self) -> WhatIf:
        chosen = self.cleaned_data
        skill = {name: chosen[name] for name in ("team", "attribute", "value")}
        what_if = {
            "scale_arrivals": chosen["arrivals"] / 100,
            "add_agents": {chosen["add_like"]: chosen["add_number"]} if chosen["add_like"] else {},
            "remove_agents": chosen["remove"],
            "give_skills": [skill] if chosen["team"] else [],
        }
        return parse(WhatIf, what_if)
