"""Fields for lists that are built by picking. A script draws each one, and keeps it as JSON in a hidden input."""

import json
from collections.abc import Callable, Hashable, Iterable, Sequence
from typing import Any

from django import forms
from django.urls import reverse
from pydantic import TypeAdapter, ValidationError
from unfold.widgets import UnfoldAdminTextInputWidget

from agents.inputs import StoredSkills
from tickets import limits
from tickets.vocabulary import Vocabulary

Row = dict[str, str]
PickedSkills = dict[str, list[dict[str, str | int | None]]]


class Editor(forms.Widget):
    template_name = "console/staffing/editor.html"
    use_fieldset = True

    def __init__(self) -> None:
        super().__init__()
        self.config: dict[str, Any] = {}

    def get_context(self, *args: Any, **kwargs: Any) -> dict[str, Any]:
        return {**super().get_context(*args, **kwargs), "config": json.dumps(self.config)}


class EditorField(forms.Field):
    widget = Editor
    shape: TypeAdapter

    def __init__(self, label: str, help_text: str = "") -> None:
        super().__init__(label=label, help_text=help_text, required=False)

    def prepare_value(self, value: object) -> str:
        return value if isinstance(value, str) else json.dumps(value or [])

    def to_python(self, value: Any) -> Any:
        try:
            return self.shape.validate_json(value or "[]", strict=True)
        except ValidationError:
            raise forms.ValidationError("This list could not be read. Open the page again.") from None


class SkillSetsField(EditorField):
    shape = TypeAdapter(list[PickedSkills])

    def offer(self, vocabulary: Vocabulary) -> None:
        self.widget.config = {
            "editor": "skills",
            "attributes": [
                {"name": name, "matched": kind.matched, "url": values_url(name)}
                for name, kind in vocabulary.kinds.items()
            ],
        }

    def clean(self, value: Any) -> list[PickedSkills]:
        picked = [{name: held for name, held in skills.items() if held} for skills in super().clean(value)]
        return [skills for skills in picked if skills]


def picked_skills(skill_sets: Iterable[StoredSkills]) -> list[PickedSkills]:
    return [
        {name: [{"value": value, "level": level} for value, level in held.items()] for name, held in skills.items()}
        for skills in skill_sets
    ]


class RowsField(EditorField):
    """A small table of texts. `rows.js` describes the kinds of column."""

    shape = TypeAdapter(list[Row])
    columns: Sequence[dict[str, Any]] = ()

    def offer(self, add: str, *columns: dict[str, Any], identity: Callable[[Row], Hashable], **options: bool) -> None:
        """No two rows may have the same `identity`."""
        self.columns, self.identity = columns, identity
        self.widget.config = {"editor": "rows", "add": add, "columns": columns, **options}

    def to_python(self, value: Any) -> list[Row]:
        rows = [{c["name"]: row.get(c["name"], "") for c in self.columns} for row in super().to_python(value)]
        typed = [column["name"] for column in self.columns if "choices" not in column]
        return [row for row in rows if any(row[name] for name in typed)]

    def check(self, rows: list[Row]) -> None:
        seen: dict[Hashable, int] = {}
        for number, row in enumerate(rows, 1):
            for column in self.columns:
                if not row[column["name"]] and not column.get("optional"):
                    raise forms.ValidationError(f"Row {number} needs something under “{column['label']}”.")
                if "\x00" in row[column["name"]]:
                    raise forms.ValidationError(f"Row {number} contains the NUL character.")
            if (first := seen.setdefault(self.identity(row), number)) != number:
                raise forms.ValidationError(f"Row {number} repeats row {first}.")


class NewValuesField(EditorField):
    """Shows an attribute's known values, and holds those that the person adds."""

    shape = TypeAdapter(list[str])

    def offer(self, attribute: str) -> None:
        self.widget.config = {"editor": "values", "url": values_url(attribute)}


class Options(forms.RadioSelect):
    """Choices as cards. Each label is a title and a sentence, parted by a colon."""

    template_name = "console/staffing/options.html"

    def create_option(self, *args: Any, **kwargs: Any) -> dict[str, Any]:
        option = super().create_option(*args, **kwargs)
        option["label"], _, option["text"] = option["label"].partition(": ")
        return option


def values_url(attribute: str) -> str:
    return reverse("admin:suggest_values", query={"attribute": attribute})


def name_field(label: str, **options: Any) -> forms.CharField:
    return forms.CharField(label=label, max_length=limits.NAME_LENGTH, widget=UnfoldAdminTextInputWidget, **options)
