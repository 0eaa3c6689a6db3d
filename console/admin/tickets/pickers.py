"""Fields for choosing an attribute's values, an agent or a time."""

from collections.abc import Iterable
from typing import Any

from django import forms
from django.db.models import F, Q, Window
from django.db.models.functions import RowNumber
from django.utils import timezone
from unfold.widgets import UnfoldAdminSelect2MultipleWidget, UnfoldAdminSelect2Widget

from agents.models import Agent
from routing.insight.survey import Survey
from tickets.models import AttributeValue
from tickets.text import fold_text

# A longer list is slow to send and no help to read. Any value can still be typed.
VALUES_LISTED = 300
AGENTS_LISTED = 20


def known_values() -> dict[str, list[str]]:
    place = Window(RowNumber(), partition_by=F("attribute_id"), order_by="id")
    rows = AttributeValue.objects.filter(alias_of=None).annotate(place=place).filter(place__lte=VALUES_LISTED)
    values: dict[str, list[str]] = {}
    for name, label in rows.values_list("attribute__name", "label"):
        values.setdefault(name, []).append(label)
    return {name: sorted(labels, key=fold_text) for name, labels in values.items()}


def picker(placeholder: str, *, multiple: bool = False, takes_new: bool = False) -> forms.Select:
    """A list with a search box."""
    settings = {"placeholder": placeholder, "allow-clear": not multiple, "tags": takes_new, "width": "100%"}
    attrs = {f"data-{name}": "true" if value is True else value for name, value in settings.items()}
    widget: forms.Select = (UnfoldAdminSelect2MultipleWidget if multiple else UnfoldAdminSelect2Widget)(attrs)
    return widget


def options(*values: Iterable[str]) -> list[tuple[str, str]]:
    return [(value, value) for value in dict.fromkeys(value for some in values for value in some)]


class OneValue(forms.ChoiceField):
    """Takes a value that nobody has used yet, too. The services check it."""

    def valid_value(self, value: str) -> bool:
        return True


class SeveralValues(OneValue, forms.MultipleChoiceField):
    pass


class MomentField(forms.DateTimeField):
    def __init__(self, label: str, if_empty: str, **kwargs: Any) -> None:
        widget = forms.DateTimeInput({"type": "datetime-local", "step": 1, "class": "tr-input"}, "%Y-%m-%dT%H:%M:%S")
        help_text = f"In {timezone.get_default_timezone_name()}. Left empty, {if_empty}."
        super().__init__(label=label, help_text=help_text, widget=widget, required=False, **kwargs)


def agent_field(search_url: str, chosen: str | None, placeholder: str, *, required: bool = False) -> forms.CharField:
    """Its options come from `search_url` as the reader types, since there may be thousands."""
    widget = picker(placeholder)
    widget.attrs |= {"data-ajax--url": search_url, "data-ajax--delay": 150}
    found = Agent.objects.filter(external_id=chosen) if chosen and "\x00" not in chosen else ()
    widget.choices = [("", ""), *((agent.external_id, str(agent)) for agent in found)]
    return forms.CharField(widget=widget, required=required)


def _named(agent_id: str, name: str) -> str:
    return f"{name} ({agent_id})" if name else agent_id


def matching_agents(term: str) -> list[dict[str, str]]:
    agents = Agent.objects.filter(Q(name__icontains=term) | Q(external_id__icontains=term))
    rows = agents.order_by("-active", "name", "external_id").values_list("external_id", "name")[:AGENTS_LISTED]
    return [{"id": agent_id, "text": _named(agent_id, name)} for agent_id, name in rows]


def agents_for_ticket(category: int, term: str) -> list[dict[str, str]]:
    """Those with the skills first, and among them those with room."""
    survey, term = Survey(), fold_text(term)
    attributes = survey.catalog.attributes[category]
    seats = [seat for seat in survey.seats if term in fold_text(_named(seat.profile.id, seat.profile.name))]
    skilled = {seat for seat in seats if seat.profile.covers(attributes)}
    seats.sort(key=lambda seat: (seat not in skilled, not seat.state.has_room, seat.state.load, seat.state.pk))
    return [
        {
            "id": seat.profile.id,
            "text": f"{_named(seat.profile.id, seat.profile.name)} · {seat.state.status}"
            f" · holds {seat.state.load} of {seat.state.capacity}{'' if seat in skilled else ' · lacks the skills'}",
        }
        for seat in seats[:AGENTS_LISTED]
    ]
