from routing.models.assignments import Assignment, Outcome
from routing.models.events import Event
from routing.models.runs import Circuit, Pulse, QueuedRun, TicketRun
from routing.models.workflows import Draft, Trigger, Workflow, WorkflowVersion

__all__ = [
    "Assignment",
    "Circuit",
    "Draft",
    "Event",
    "Outcome",
    "Pulse",
    "QueuedRun",
    "TicketRun",
    "Trigger",
    "Workflow",
    "WorkflowVersion",
]
