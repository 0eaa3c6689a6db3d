"""What a person can do to one ticket, or to many."""

from functools import partial
from typing import NamedTuple

from django.http import HttpRequest
from django.urls import reverse

from console.actors import actor_of
from console.admin.tickets import forms
from console.admin.tickets.pickers import agent_field
from routing.tickets import lifecycle
from routing.tickets.bulk import BulkAction
from routing.tickets.inputs import TicketEdit
from tickets.errors import parse
from tickets.models import CLOSED, LIVE, Ticket


class Action(NamedTuple):
    label: str
    icon: str
    done: str
    effect: str
    form: type[forms.ArgumentsForm] = forms.ReasonForm


ACTIONS = {
    "assign": Action(
        "Assign", "person_add", "assigned", "The agent gets it at once, whatever their skills, status and load."
    ),
    "requeue": Action(
        "Requeue",
        "undo",
        "requeued",
        "It leaves its agent and is routed afresh, keeping its age. Change its attributes to send it elsewhere.",
        forms.RequeueForm,
    ),
    "set_attributes": Action(
        "Set attributes", "sell", "changed", "Age and agent stay as they are.", forms.SetAttributesForm
    ),
    "pause": Action(
        "Pause", "pause", "paused", "Pausing frees the agent, and stops the age and the deadline.", forms.PauseForm
    ),
    "resume": Action("Resume", "play_arrow", "resumed", "The previous agent, if available, gets the first chance."),
    "complete": Action("Complete", "check", "completed", "Completing frees the agent, and ends routing."),
    "cancel": Action("Cancel", "block", "cancelled", "Cancelling frees the agent, and ends routing. It can be undone."),
    "reopen": Action("Reopen", "restart_alt", "reopened", "It joins the queue with a new age and deadline."),
    "run_workflow": Action(
        "Run a workflow",
        "account_tree",
        "run through the workflow",
        "The workflow starts again from its first step.",
        forms.RunWorkflowForm,
    ),
}
BULK = {name: ACTIONS[name] for name in ("set_attributes", "pause", "resume", "complete", "cancel", "run_workflow")}
# The states in which each is offered for one ticket. The services have the last word.
SINGLE = {
    "assign": lifecycle.OPEN,
    "requeue": LIVE,
    "pause": BulkAction(action="pause").statuses,
    "resume": BulkAction(action="resume").statuses,
    "complete": lifecycle.OPEN,
    "cancel": lifecycle.OPEN,
    "reopen": CLOSED,
}


def action_for(ticket: Ticket, name: str) -> Action:
    is_transfer = name == "assign" and ticket.status in LIVE
    return ACTIONS[name]._replace(label="Transfer", done="transferred") if is_transfer else ACTIONS[name]


def offered_for(ticket: Ticket) -> dict[str, Action]:
    return {name: action_for(ticket, name) for name, statuses in SINGLE.items() if ticket.status in statuses}


def form_for(request: HttpRequest, ticket: Ticket, name: str) -> forms.ArgumentsForm:
    data = request.POST if request.method == "POST" else None
    form = forms.RequeueForm(data, ticket.category.labels) if name == "requeue" else ACTIONS[name].form(data)
    if name == "assign":
        url = reverse("admin:tickets_ticket_takers", args=[ticket.pk])
        form.fields["agent"] = agent_field(url, request.POST.get("agent"), "Search by name or id", required=True)
    form.fields["reason"] = form.fields.pop("reason")
    return form


def perform(request: HttpRequest, ticket: Ticket, name: str, form: forms.ArgumentsForm) -> None:
    arguments, actor = form.arguments(), actor_of(request)
    if name == "assign":
        lifecycle.assign_to(ticket.external_id, arguments["agent"], actor, reason=arguments["reason"])
        return
    if isinstance(form, forms.RequeueForm):
        edits = parse(TicketEdit, {"attributes": form.changed_attributes()})
        arguments = {"reason": arguments["reason"], "edits": edits}
    elif name == "pause":
        parse(BulkAction, {"action": name, **arguments})  # Holds `until` to the same limits as the API does.
    lifecycle.apply(ticket.external_id, partial(getattr(lifecycle, name), **arguments), actor)
