"""Forms about tickets. They gather what was chosen; the services decide whether it is valid."""

from typing import Any

from django import forms
from django.utils import timezone

from console.admin.tickets.pickers import MomentField, OneValue, SeveralValues, known_values, options, picker
from console.operations.links import ATTRIBUTE_PREFIX
from routing.models import Trigger
from routing.workflows.published import current_workflows
from tickets import limits
from tickets.errors import Invalid
from tickets.vocabulary import Labels, current_vocabulary


class ArgumentsForm(forms.Form):
    def arguments(self) -> dict[str, Any]:
        """For the service."""
        return dict(self.cleaned_data)


class AttributesForm(ArgumentsForm):
    """A field for each attribute. Only what the reader changed is passed on, so a change made meanwhile stays."""

    placeholder = "None"

    def __init__(self, data: Any = None, labels: Labels | None = None, **kwargs: Any) -> None:
        super().__init__(data, **kwargs)
        vocabulary, known = current_vocabulary(), known_values()
        self.names = list(vocabulary.kinds)
        for name, kind in vocabulary.kinds.items():
            key = ATTRIBUTE_PREFIX + name
            had = [vocabulary.label(name, value) for value in (labels or {}).get(name, ())]
            listed = options(known.get(name, ()), had, filter(None, data.getlist(key)) if data else ())
            self.fields[key] = (SeveralValues if kind.multiple else OneValue)(
                label=name.capitalize(),
                required=False,
                choices=listed if kind.multiple else [("", ""), *listed],
                initial=had if kind.multiple else next(iter(had), ""),
                show_hidden_initial=True,
                widget=picker(self.placeholder, multiple=kind.multiple, takes_new=True),
            )

    def changed_attributes(self) -> dict[str, Any]:
        changed = (name for name in self.names if ATTRIBUTE_PREFIX + name in self.changed_data)
        return {name: self.cleaned_data[ATTRIBUTE_PREFIX + name] for name in changed}


class TicketForm(AttributesForm):
    subject = forms.CharField(
        required=False,
        max_length=limits.SUBJECT_LENGTH,
        widget=forms.Textarea({"class": "tr-input", "rows": 2}),
        show_hidden_initial=True,
    )
    due_at = MomentField("Deadline", "it follows the response target, if there is one", show_hidden_initial=True)

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.fields["due_at"] = self.fields.pop("due_at")

    def arguments(self) -> dict[str, Any]:
        plain = {name: self.cleaned_data[name] for name in self.changed_data if not name.startswith(ATTRIBUTE_PREFIX)}
        return plain | ({"attributes": attributes} if (attributes := self.changed_attributes()) else {})


class NewTicketForm(TicketForm):
    id = forms.CharField(
        max_length=limits.ID_LENGTH,
        widget=forms.TextInput({"class": "tr-input", "autofocus": True}),
        help_text="Its id in your helpdesk. It cannot be changed later.",
    )
    field_order = ["id"]


class ReasonForm(ArgumentsForm):
    reason = forms.CharField(
        required=False,
        max_length=limits.NOTE_LENGTH,
        widget=forms.TextInput({"class": "tr-input"}),
        help_text="Optional. It goes into the timeline.",
    )


class PauseForm(ReasonForm):
    until = MomentField("Resume at", "the pause lasts until someone ends it")

    def clean_until(self) -> Any:
        if (until := self.cleaned_data["until"]) and until <= timezone.now():
            raise forms.ValidationError("That time has passed.")
        return until


class RequeueForm(AttributesForm, ReasonForm):
    pass


class SetAttributesForm(AttributesForm):
    placeholder = "Leave as it is"

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.fields["remove"] = forms.MultipleChoiceField(
            label="Attributes to remove",
            required=False,
            choices=options(self.names),
            widget=picker("None", multiple=True),
        )

    def arguments(self) -> dict[str, Any]:
        chosen = self.changed_attributes()
        removed = self.cleaned_data["remove"]
        if both := [name for name in removed if name in chosen]:
            raise Invalid(f"Either set {both[0]} or remove it.", "remove")
        if not chosen and not removed:
            raise Invalid("Choose a value to set, or an attribute to remove.")
        return {"attributes": {**chosen, **{name: [] for name in removed}}}


class RunWorkflowForm(ArgumentsForm):
    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        workflows = current_workflows()
        names = [version.name for trigger in (Trigger.CREATED, Trigger.REOPENED) for version in workflows.on(trigger)]
        self.fields["workflow"] = forms.ChoiceField(
            choices=options(names),
            widget=forms.Select({"class": "tr-input"}),
            help_text="" if names else "No ticket workflow is published yet.",
        )
