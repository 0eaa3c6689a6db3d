"""Change pages whose form calls a service, and sends it only what the person changed."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Any, NamedTuple, TypeVar

from django import forms
from django.db.models import Model
from django.http import HttpRequest

from console.actors import actor_of
from console.admin.base import RouterAdmin, with_refusal
from console.admin.staffing.fields import Row, RowsField
from tickets.errors import Conflict, Invalid

Key = TypeVar("Key")
Stored = TypeVar("Stored")


class Section(NamedTuple):
    title: str
    text: str
    fields: Sequence[str]


class ServiceForm(forms.Form):
    """Each field carries the value that the page opened with, since the stored one may have moved on."""

    sections: Sequence[Section] = ()

    def __init__(self, *args: Any, instance: Any = None, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.instance = instance
        if instance:
            self.initial = self.present(instance)
        for field in self.fields.values():
            field.show_hidden_initial = True

    def present(self, instance: Any) -> dict[str, Any]:
        """The stored object, as the fields show it."""
        raise NotImplementedError

    def save(self, actor: str) -> Model:
        raise NotImplementedError

    def clean(self) -> None:
        # Rows that nobody touched are not judged: the API allows some that a person could not type.
        for name in self.changed_data:
            if isinstance(field := self.fields[name], RowsField) and name in self.cleaned_data:
                try:
                    field.check(self.cleaned_data[name])
                except forms.ValidationError as error:
                    self.add_error(name, error)

    def layout(self) -> Iterator[tuple[Section, list[forms.BoundField]]]:
        for section in self.sections:
            if fields := [self[name] for name in section.fields if name in self.fields]:
                yield section, fields

    def edits(self, *names: str) -> dict[str, Any]:
        """Those of these fields that the person changed. For a new object, all of them."""
        return {name: self.cleaned_data[name] for name in names if not self.instance or name in self.changed_data}

    def opened_with(self, name: str) -> Any:
        try:
            return self.fields[name].to_python(self.data.get(self[name].html_initial_name))
        except forms.ValidationError as error:
            raise Invalid(error.messages[0], name) from None

    def refuse_if_overtaken(self, name: str, current: object) -> None:
        """For an ordered list, where two people's edits cannot be combined safely."""
        if name in self.changed_data and current not in (self.opened_with(name), self.cleaned_data[name]):
            raise Conflict(f"Someone else changed the {name} after you opened this page. Open it again.", name)

    def merged(
        self, name: str, current: Mapping[Key, Stored], key: Callable[[Row], Key], read: Callable[[Row], Stored]
    ) -> dict[Key, Stored]:
        """`current`, with the rows that the person added, altered or removed. Other rows stay as they now are."""
        before = {key(row): row for row in self.opened_with(name)}
        after = {key(row): row for row in self.cleaned_data[name]}
        kept = {at: stored for at, stored in current.items() if at in after or at not in before}
        return kept | {at: read(row) for at, row in after.items() if row != before.get(at)}


class ServiceAdmin(RouterAdmin):
    service_form: type[ServiceForm]
    change_form_template = "console/staffing/form.html"
    delete_confirmation_template = "console/staffing/delete.html"
    actions: Sequence[Any] | None = None

    def get_fieldsets(self, request: HttpRequest, obj: Model | None = None) -> list:
        return []  # The form lays itself out.

    def get_form(self, request: HttpRequest, *args: Any, **kwargs: Any) -> type[forms.BaseForm]:
        return with_refusal(self.service_form, request)

    def save_form(self, request: HttpRequest, form: ServiceForm, change: bool) -> Model:
        return form.save(actor_of(request))

    def save_model(self, *args: Any) -> None:
        """The service has saved it."""

    def save_related(self, *args: Any) -> None:
        """The service has saved them."""
