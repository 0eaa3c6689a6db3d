"""Why a ticket won, in the form that is stored with its assignment."""

from typing import Any

from routing.run import RUNNERS_UP, Run
from scoring.contract import Candidate


def scorer_effects(run: Run, candidate: Candidate) -> list[dict[str, Any]]:
    """A candidate's score, built up scorer by scorer."""
    steps = []
    before = 0.0
    for place, effect in enumerate(run.effects):
        after = candidate.trail.get(place, before)
        step = {"scorer": effect.label, "applied": place in candidate.trail, "before": before, "after": after}
        if effect.failure:
            step |= {"error": effect.failure, "message": effect.message}
        steps.append(step)
        before = after
    return steps


def explain(run: Run) -> dict[str, Any]:
    """For a run whose candidates are sorted."""
    winner, *others = run.candidates[: 1 + RUNNERS_UP]
    return {
        "groups_passed": [group.name for group in run.groups[: run.group]],
        "scorers": scorer_effects(run, winner),
        "runners_up": [{"ticket": other.id, "score": other.score} for other in others],
    }
