"""Runs the scorers. Conditions, shortlists, timing and failure are handled here, so that no plugin has to."""

import logging
import math
from collections.abc import Sequence
from time import perf_counter

from pydantic import Field

from agents.profile import Profile
from routing.run import Backlog, Effect, Run
from routing.steps.contract import RoutingStep, register
from scoring.conditions import select
from scoring.contract import Candidate, Scorer, scorers
from scoring.remote import RemoteFailure, RemoteTask
from tickets import limits
from tickets.catalog import Catalog, Categories, per_catalog
from tickets.errors import Unavailable

logger = logging.getLogger(__name__)
Scorers = list[scorers.field]  # type: ignore[name-defined]


@register
class Score(RoutingStep):
    """Orders the fetched tickets, through a chain of scorers."""

    name = "score"
    stage = 2

    scorers: Scorers = Field([], max_length=limits.SCORERS)

    def run(self, run: Run, backlog: Backlog) -> None:
        if not run.candidates:
            return
        for scorer, scope in _scopes(run.catalog, self, run.agent):
            effect = _apply(scorer, scope, run, backlog)
            run.effects.append(effect)
            if effect.failure and scorer.required:
                raise Unavailable(f"The required scorer {scorer.label} failed. {effect.message}")


@per_catalog
def _scopes(catalog: Catalog, step: Score, agent: Profile) -> list[tuple[Scorer, Categories | None]]:
    return [(s, s.when and select(s.when, catalog, agent)) for s in step.scorers if s.enabled]


def _apply(scorer: Scorer, scope: Categories | None, run: Run, backlog: Backlog) -> Effect:
    started = perf_counter()
    kept = run.candidates
    if scorer.shortlist:
        kept = sorted(kept, key=Candidate.rank)[: scorer.shortlist]
    shown = kept if scope is None else [candidate for candidate in kept if candidate.category in scope]
    if not shown:
        return Effect(scorer.label, 0)
    try:
        scores = _call(scorer, shown, run, backlog)
    except RemoteFailure as failure:
        return Effect(scorer.label, perf_counter() - started, failure.kind, str(failure))
    except Exception as error:
        logger.exception("The scorer %s failed", scorer.label)
        return Effect(scorer.label, perf_counter() - started, "error", f"It raised {type(error).__name__}.")
    place = len(run.effects)
    for candidate, score in zip(shown, scores, strict=True):
        candidate.score = candidate.trail[place] = score
    run.candidates = kept
    return Effect(scorer.label, perf_counter() - started)


def _call(scorer: Scorer, shown: Sequence[Candidate], run: Run, backlog: Backlog) -> list[float]:
    if not isinstance(scorer, RemoteTask):
        return checked_scores(scorer.score(run.agent, tuple(shown), run.now), len(shown))
    if scorer.circuit in run.open_circuits:
        raise RemoteFailure("circuit_open", "Not called: its last calls failed.")
    try:
        scores = list(scorer.score(run.agent, shown, run.now))
    except Exception:
        backlog.circuit_report(scorer.circuit, run.now, succeeded=False)
        raise
    backlog.circuit_report(scorer.circuit, run.now, succeeded=True)
    return scores


def checked_scores(answer: Sequence[float], expected: int) -> list[float]:
    scores = list(map(float, answer))
    if len(scores) != expected or not all(map(math.isfinite, scores)):
        raise RemoteFailure("invalid", "It must return one finite number for each candidate.")
    return scores
