from django.urls import include, path, re_path, register_converter
from django.urls.converters import IntConverter, StringConverter
from drf_spectacular.views import SpectacularJSONAPIView, SpectacularSwaggerSplitView

from api.errors import no_such_route
from api.views import agents, assignments, attributes, events, tickets, work, workflows
from routing.models import Outcome
from routing.tickets import lifecycle


class _Text(StringConverter):
    regex = r"[^/\x00]+"  # PostgreSQL cannot even compare text that holds NUL.


class _Number(IntConverter):
    regex = "[0-9]{1,18}"


register_converter(_Text, "text")
register_converter(_Number, "number")

AGENT = "agents/<text:agent_id>"
ASSIGNMENT = "assignments/<number:assignment_id>"
TICKET = "tickets/<text:ticket_id>"
WORKFLOW = "workflows/<text:name>"

app_name = "api"
# Django tries these in order, so the busiest come first.
urlpatterns = [
    path(f"{AGENT}/next", work.Next.as_view()),
    path(f"{ASSIGNMENT}/complete", assignments.AssignmentAction.as_view(outcome=Outcome.COMPLETED)),
    path("tickets", tickets.TicketList.as_view()),
    path(f"{ASSIGNMENT}/accept", assignments.AssignmentAction.as_view(outcome=Outcome.ASSIGNED)),
    path(f"{ASSIGNMENT}/release", assignments.AssignmentAction.as_view(outcome=Outcome.RELEASED)),
    path(f"{ASSIGNMENT}/decline", assignments.AssignmentAction.as_view(outcome=Outcome.DECLINED)),
    path(f"{ASSIGNMENT}/explanation", assignments.AssignmentExplanation.as_view()),
    path(ASSIGNMENT, assignments.AssignmentDetail.as_view()),
    path("assignments", assignments.AssignmentList.as_view()),
    path("runs/<uuid:run_id>", work.RunDetail.as_view(), name="run"),
    path("tickets/bulk", tickets.TicketBulk.as_view()),
    path("tickets/bulk/actions", tickets.TicketBulkAction.as_view()),
    path(TICKET, tickets.TicketDetail.as_view()),
    path(f"{TICKET}/assign", tickets.TicketAssign.as_view()),
    path(f"{TICKET}/requeue", tickets.TicketRequeue.as_view()),
    path(f"{TICKET}/pause", tickets.TicketPause.as_view()),
    path(f"{TICKET}/resume", tickets.TicketTransition.as_view(transition=lifecycle.resume)),
    path(f"{TICKET}/complete", tickets.TicketTransition.as_view(transition=lifecycle.complete)),
    path(f"{TICKET}/cancel", tickets.TicketTransition.as_view(transition=lifecycle.cancel)),
    path(f"{TICKET}/reopen", tickets.TicketTransition.as_view(transition=lifecycle.reopen)),
    path(f"{TICKET}/erase", tickets.TicketErase.as_view()),
    path(f"{TICKET}/explanation", tickets.TicketExplanation.as_view()),
    path(f"{TICKET}/runs", tickets.TicketRuns.as_view()),
    path(f"{TICKET}/events", events.EventFeed.as_view()),
    path("unroutable", tickets.UnroutableList.as_view()),
    path("events", events.EventFeed.as_view()),
    path("agents", agents.AgentList.as_view()),
    path(AGENT, agents.AgentDetail.as_view()),
    path(f"{AGENT}/heartbeat", agents.AgentHeartbeat.as_view()),
    path(f"{AGENT}/preview", workflows.AgentPreview.as_view()),
    path("teams", agents.TeamList.as_view()),
    path("teams/<text:name>", agents.TeamDetail.as_view()),
    path("attributes", attributes.AttributeList.as_view()),
    path("attributes/<text:name>", attributes.AttributeDetail.as_view()),
    path("workflows", workflows.WorkflowList.as_view()),
    path(WORKFLOW, workflows.WorkflowDetail.as_view()),
    path(f"{WORKFLOW}/rollback", workflows.WorkflowRollback.as_view()),
    path(f"{WORKFLOW}/versions", workflows.VersionList.as_view()),
    path(f"{WORKFLOW}/versions/<number:number>", workflows.VersionDetail.as_view()),
    path(f"{WORKFLOW}/draft", workflows.DraftDetail.as_view()),
    path(f"{WORKFLOW}/draft/publish", workflows.DraftPublish.as_view()),
    path(f"{WORKFLOW}/diff", workflows.WorkflowDiff.as_view()),
    path("workflow-schema", workflows.WorkflowSchema.as_view()),
    path("", include("api.webhook_urls")),
    path("schema", SpectacularJSONAPIView.as_view(), name="schema"),
    path("docs", SpectacularSwaggerSplitView.as_view(url_name="api:schema"), name="docs"),
    re_path("", no_such_route),
]
