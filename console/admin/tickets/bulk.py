"""Which tickets a bulk action is about."""

from django import forms
from django.db.models import Max, QuerySet
from django.http import HttpRequest

from console.admin.tickets.listing import LARGEST_KEY, Filters, problems
from console.admin.tickets.pickers import SeveralValues
from routing.insight.reading import without_jit
from routing.tickets.bulk import BulkAction
from tickets import limits
from tickets.errors import Invalid, RouterError
from tickets.models import Ticket


class Keys(SeveralValues):
    def clean(self, value: list[str]) -> list[int]:
        return [forms.IntegerField(min_value=0, max_value=LARGEST_KEY).clean(key) for key in super().clean(value)]


class Scope(forms.Form):
    """Passes from the list to the count, and from there to the action."""

    scope = forms.ChoiceField(choices=[("selected", "selected"), ("all", "all")], widget=forms.HiddenInput)
    ticket = Keys(required=False, widget=forms.MultipleHiddenInput)
    # Tickets that arrive after the count are left alone.
    newest = forms.IntegerField(min_value=0, max_value=LARGEST_KEY, widget=forms.HiddenInput)

    def __init__(self, request: HttpRequest) -> None:
        data = request.POST.copy()
        data.setdefault("scope", "selected" if request.method == "POST" else "all")
        if "newest" not in data:
            data["newest"] = Ticket.objects.aggregate(newest=Max("pk", default=0))["newest"]
        super().__init__(data)

    def tickets(self, filters: Filters) -> QuerySet[Ticket]:
        if not self.is_valid():
            raise Invalid("The selection could not be read. Select the tickets again.")
        if self.cleaned_data["scope"] == "selected":
            if not self.cleaned_data["ticket"]:
                raise Invalid("Select some tickets first, or choose all that match.")
            return Ticket.objects.filter(pk__in=self.cleaned_data["ticket"])
        if not (selection := filters.selection()):
            raise RouterError(" ".join(problems(filters)))
        return selection.rows.filter(pk__lte=self.cleaned_data["newest"])


def count_targets(action: str, tickets: QuerySet[Ticket]) -> int:
    """Stops one past the most that an action takes."""
    targets = BulkAction.model_construct(action=action).targets(tickets)  # type: ignore[arg-type]
    with without_jit():
        return targets.values("pk")[: limits.BULK_ACTION_TICKETS + 1].count()
