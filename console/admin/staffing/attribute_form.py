from decimal import Decimal
from typing import Any

from django import forms
from django.db.models import Q
from unfold.widgets import UnfoldAdminTextInputWidget, UnfoldBooleanWidget

from console.admin.staffing.editing import Section, ServiceForm
from console.admin.staffing.fields import NewValuesField, Options, Row, RowsField, values_url
from routing.attributes import AttributeInput, find_attribute, save_attribute
from tickets import limits
from tickets.errors import Conflict, Invalid, parse
from tickets.inputs import Input, Value
from tickets.models import ATTRIBUTE_NAME, Attribute
from tickets.revisions import advance
from tickets.text import fold
from tickets.vocabulary import record_values

_UNITS = {"minutes": 60, "hours": 3_600, "days": 86_400, "seconds": 1}
_AMOUNT = forms.DecimalField(min_value=0, max_value=limits.SECONDS)


class _NewValues(Input):
    values: list[Value]


def _either(label: str, initial: bool, choices: dict[bool, str]) -> forms.TypedChoiceField:
    return forms.TypedChoiceField(
        label=label, initial=initial, choices=choices.items(), coerce=lambda raw: str(raw) == "True", widget=Options
    )


class AttributeForm(ServiceForm):
    name = forms.RegexField(
        ATTRIBUTE_NAME,
        max_length=50,
        strip=True,
        widget=UnfoldAdminTextInputWidget,
        help_text="Such as product_line. Tickets, skills and workflows refer to it, so it cannot be changed later.",
        error_messages={"invalid": "Use small letters, digits and underscores, starting with a letter."},
    )
    matched = _either(
        "Use",
        True,
        {
            True: "Matched against skills: A ticket goes only to agents who hold its value.",
            False: "Informs only: Priority groups, scorers and limits can read it. It needs no skill.",
        },
    )
    grant_any = forms.BooleanField(
        label="Give “any” to the skill sets that do not name this attribute",
        initial=True,
        required=False,
        widget=UnfoldBooleanWidget,
        help_text="Otherwise a ticket that has this attribute waits until you give someone its value.",
    )
    multiple = _either(
        "Values on a ticket",
        False,
        {False: "One: Like a country.", True: "Several: Like tags. When matched, an agent must hold them all."},
    )
    values = NewValuesField("Known values")
    aliases = RowsField("Aliases")
    response_seconds = RowsField("Response targets")

    sections = (
        Section(
            "Attribute", "Something that a ticket says about itself.", ("name", "matched", "grant_any", "multiple")
        ),
        Section("Known values", "Tickets and skills add to these by themselves. Letter case is ignored.", ("values",)),
        Section("Aliases", "Other spellings that count as the same value, such as pt-BR for pt.", ("aliases",)),
        Section(
            "Response targets",
            "A ticket that arrives with no deadline gets the tightest target among its values.",
            ("response_seconds",),
        ),
    )

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        fields: dict[str, Any] = self.fields
        name = self.instance.name if self.instance else ""
        if self.instance:
            del fields["name"]
            if self.instance.matched:
                del fields["grant_any"]
        fields["values"].offer(name)
        fields["aliases"].offer(
            "Add an alias",
            {"name": "alias", "label": "Written as", "url": values_url(name)},
            {"name": "value", "label": "Means", "url": values_url(name)},
            identity=lambda row: fold(row["alias"]),
        )
        fields["response_seconds"].offer(
            "Add a target",
            {"name": "value", "label": "Value", "url": values_url(name)},
            {"name": "amount", "label": "Respond within", "number": True},
            {"name": "unit", "label": "Unit", "choices": {unit: unit for unit in _UNITS}},
            identity=lambda row: fold(row["value"]),
        )

    def present(self, instance: Attribute) -> dict[str, Any]:
        aliases, targets = _aliases_and_targets(instance)
        return {
            "matched": instance.matched,
            "multiple": instance.multiple,
            "aliases": [{"alias": alias, "value": value} for alias, value in aliases.items()],
            "response_seconds": [_target_row(value, seconds) for value, seconds in targets.items()],
        }

    def save(self, actor: str) -> Attribute:
        advance("attributes")  # The service's lock, taken early so that what is read here stays true.
        name = self.instance.name if self.instance else self.cleaned_data["name"]
        aliases, targets = _aliases_and_targets(self.instance) if self.instance else ({}, {})
        sent = self.edits("matched", "multiple")
        if sent.get("matched") and self.cleaned_data.get("grant_any"):
            sent["grant_any"] = True
        if self.edits("aliases"):
            sent["aliases"] = self.merged("aliases", aliases, lambda row: row["alias"], lambda row: row["value"])
        if self.edits("response_seconds"):
            sent["response_seconds"] = self.merged("response_seconds", targets, lambda row: row["value"], _read_target)
        created = bool(sent) and save_attribute(name, parse(AttributeInput, sent), actor)
        if not created and not self.instance:
            raise Conflict("Another attribute has this name.", "name")
        record_values((name, value) for value in parse(_NewValues, {"values": self.cleaned_data["values"]}).values)
        return find_attribute(name)


def _aliases_and_targets(attribute: Attribute) -> tuple[dict[str, str], dict[str, int]]:
    notable = attribute.values.filter(~Q(alias_of=None) | ~Q(response_seconds=None))
    rows = list(notable.values_list("label", "alias_of__label", "response_seconds"))
    return (
        {label: meaning for label, meaning, _ in rows if meaning},
        {label: seconds for label, _, seconds in rows if seconds is not None},
    )


def _target_row(value: str, seconds: int) -> Row:
    unit = max((unit for unit, size in _UNITS.items() if seconds % size == 0), key=_UNITS.__getitem__)
    return {"value": value, "amount": str(seconds // _UNITS[unit]), "unit": unit}


def _read_target(row: Row) -> int:
    try:
        amount: Decimal = _AMOUNT.clean(row["amount"])
        return round(amount * _UNITS[row["unit"]])
    except (forms.ValidationError, KeyError):
        message = f"The target for “{row['value']}” must be a length of time, from zero to 100 years."
        raise Invalid(message, "response_seconds") from None
