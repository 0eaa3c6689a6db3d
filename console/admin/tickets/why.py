"""Why an assignment was made, laid out as a picture."""

from collections.abc import Iterable
from typing import Any, NamedTuple

from console.admin.tickets.telling import actor_in_words, condition_in_words
from routing.models import Assignment, WorkflowVersion
from routing.steps.score import Score
from routing.workflows.published import stored_version
from tickets.models import Ticket


class Bar(NamedTuple):
    """In percent of the picture's width."""

    left: str
    width: str


class Scale:
    """One axis for all the bars of a page, which always includes zero."""

    def __init__(self, scores: Iterable[float]) -> None:
        # Halved, so that the distance between the two largest floats is still a float.
        ends = [0.0, *(score / 2 for score in scores)]
        self._low, self._span = min(ends), max(ends) - min(ends) or 1

    def bar(self, start: float, end: float) -> Bar:
        left, right = sorted((score / 2 - self._low) / self._span * 100 for score in (start, end))
        return Bar(f"{left:.2f}", f"{right - left:.2f}")


def _conditions(assignment: Assignment, labels: list[str]) -> list[str]:
    """Each scorer's condition, to tell two of one name apart. Left out if the workflow's branches leave it in doubt."""
    versions = WorkflowVersion.objects.filter(
        workflow__name=assignment.workflow, number=assignment.workflow_version or 0
    )
    steps = [step for pk in versions.values_list("pk") for step in stored_version(*pk).definition.step_at.values()]
    chains = [[scorer for scorer in step.scorers if scorer.enabled] for step in steps if isinstance(step, Score)]
    fitting = {
        tuple(condition_in_words(scorer.when) if scorer.when else "" for scorer in chain)
        for chain in [*chains, [scorer for chain in chains for scorer in chain]]
        if [scorer.label for scorer in chain] == labels
    }
    return list(fitting.pop()) if len(fitting) == 1 else [""] * len(labels)


def of(assignment: Assignment) -> dict[str, Any]:
    """Scores are milliseconds of waiting, and are given here in seconds."""
    stored, score = assignment.explanation, assignment.score or 0
    if assignment.manual:
        return {"by_hand": stored | {"assigned_by": actor_in_words(stored.get("assigned_by", ""))}}
    steps, others = stored.get("scorers", []), stored.get("runners_up", [])
    scale = Scale([score, *(step["after"] for step in steps), *(other["score"] for other in others)])
    tickets = Ticket.objects.defer("data").in_bulk([other["ticket"] for other in others], field_name="external_id")
    return {
        "groups_passed": stored.get("groups_passed", []),
        "scorers": [
            {
                **step,
                "when": when,
                "change": (step["after"] - step["before"]) / 1000,
                "bar": scale.bar(step["before"], step["after"]),
            }
            for step, when in zip(steps, _conditions(assignment, [step["scorer"] for step in steps]), strict=True)
        ],
        "total": {"seconds": score / 1000, "bar": scale.bar(0, score)},
        "runners_up": [
            {
                "id": other["ticket"],
                "ticket": tickets.get(other["ticket"]),
                "seconds": other["score"] / 1000,
                "behind": (score - other["score"]) / 1000,
                "bar": scale.bar(0, other["score"]),
            }
            for other in others
        ],
    }
