"""Starting a workflow, from nothing or from a file. Either way it begins as a draft."""

from typing import Any

from django import forms
from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect
from django.views.generic import FormView

from console.actors import actor_of
from console.admin.base import AdminPage, add_refusal
from console.admin.workflows.base import EDIT, WorkflowView, url_of
from routing.models import Draft, Trigger, Workflow
from routing.workflows import versions
from routing.workflows.definition import DEFAULT_NAME
from routing.workflows.validation import FILE_BYTES, read_json
from tickets.errors import Invalid, RouterError


def _name_field(help_text: str, *, required: bool = True) -> forms.RegexField:
    return forms.RegexField(
        r"^[A-Za-z0-9][A-Za-z0-9_.-]*\Z",
        max_length=100,
        strip=True,
        required=required,
        help_text=help_text,
        error_messages={"invalid": "Start with a letter or digit. Use only letters, digits, '-', '_' and '.'."},
        widget=forms.TextInput({"class": "tr-input"}),
    )


class CreateForm(forms.Form):
    name = _name_field("For example night-shift or mark-vip.")
    trigger = forms.ChoiceField(
        label="It runs when",
        choices=Trigger.choices,
        initial=Trigger.ROUTING,
        widget=forms.RadioSelect,
        help_text="A routing workflow starts as a copy of the default one. A ticket workflow starts empty.",
    )

    def clean_name(self) -> str:
        name: str = self.cleaned_data["name"]
        if Workflow.objects.filter(name=name).exists():
            raise forms.ValidationError("A workflow with this name exists already.")
        return name

    def draft(self) -> tuple[str, Any]:
        name, trigger = self.cleaned_data["name"], self.cleaned_data["trigger"]
        default = versions.find_workflow(DEFAULT_NAME).published
        return name, default.definition if default and trigger == Trigger.ROUTING else {"trigger": trigger, "steps": []}


class ImportForm(forms.Form):
    file = forms.FileField(help_text="A workflow's JSON file.", widget=forms.FileInput({"accept": ".json"}))
    name = _name_field("Empty means the file's name. An existing workflow gets the file as its draft.", required=False)

    def draft(self) -> tuple[str, Any]:
        file = self.cleaned_data["file"]
        definition = read_json(file.read(FILE_BYTES + 1), "file")
        if not isinstance(definition, dict) or not isinstance(definition.get("steps"), list):
            raise Invalid("This is not a workflow: it has no list of steps.", "file")
        name = self.cleaned_data["name"] or self.fields["name"].clean(file.name.removesuffix(".json"))
        if Draft.objects.filter(workflow__name=name).exists():
            raise Invalid(f"{name} has a draft already. Publish or discard it first, or use another name.", "name")
        routes = definition.get("trigger") not in (Trigger.CREATED, Trigger.REOPENED)
        existing = Workflow.objects.filter(name=name).first()
        if existing and (existing.trigger == Trigger.ROUTING) != routes:
            kind = "ticket" if routes else "routing"
            raise Invalid(f"{name} is a {kind} workflow, and this file is not. Use another name.", "name")
        return name, definition


class _StartDraft(WorkflowView, AdminPage, FormView):
    """Nothing goes live until someone has looked at it and published it."""

    permission_required = EDIT
    template_name = "console/workflows/form.html"

    def form_valid(self, form: Any) -> HttpResponse:
        try:
            draft = versions.save_draft(*form.draft(), actor=actor_of(self.request))
        except forms.ValidationError as error:
            form.add_error("name", error)
        except RouterError as error:
            add_refusal(form, error)
        else:
            messages.success(self.request, "Saved as a draft. Nothing changes until you publish it.")
            return redirect(f"{url_of('editor', draft.workflow)}?draft")
        return self.form_invalid(form)


class Create(_StartDraft):
    title = "New workflow"
    form_class = CreateForm
    extra_context = {"verb": "Create", "opts": Workflow._meta}

    def get_initial(self) -> dict[str, Any]:
        return self.request.GET.dict()


class Import(_StartDraft):
    title = "Import a workflow"
    form_class = ImportForm
    extra_context = {"verb": "Import"}
