from collections.abc import Sequence
from datetime import datetime
from typing import Any

from pydantic import BaseModel, ConfigDict, Field, TypeAdapter, ValidationError

from agents.profile import Profile
from scoring.contract import Candidate, Scorer, register
from scoring.remote import RemoteFailure, RemoteTask
from tickets import limits
from tickets.errors import faults_in


class _Scored(BaseModel):
    model_config = ConfigDict(strict=True, allow_inf_nan=False)
    id: str
    score: float


_ANSWER = TypeAdapter(list[_Scored])


@register
class Remote(RemoteTask, Scorer):
    """Asks another team's Celery task to score the best tickets so far."""

    name = "remote"

    shortlist: int = Field(100, ge=1, le=limits.SHORTLIST)
    """How many of the best tickets so far it sees. The others then cannot win."""

    @property
    def label(self) -> str:
        return f"remote:{self.task}"

    def score(self, agent: Profile, candidates: Sequence[Candidate], now: datetime) -> list[float]:
        answer = self.call(_describe_agent(agent), [_describe(candidate) for candidate in candidates])
        try:
            scored = _ANSWER.validate_python(answer)
        except ValidationError as error:
            raise RemoteFailure("invalid", str(faults_in(error, "answer")[0])) from None
        scores = {item.id: item.score for item in scored}
        if len(scored) != len(candidates) or scores.keys() != {candidate.id for candidate in candidates}:
            raise RemoteFailure("invalid", "The answer must hold each candidate's id once, and no other.")
        return [scores[candidate.id] for candidate in candidates]


def _describe_agent(agent: Profile) -> dict[str, Any]:
    return {
        "id": agent.id,
        "name": agent.name,
        "teams": agent.teams,
        "skills": agent.skill_sets,
        "data": agent.data,
    }


def _describe(candidate: Candidate) -> dict[str, Any]:
    return {
        "id": candidate.id,
        "score": candidate.score,
        "created_at": candidate.created_at,
        "due_at": candidate.due_at,
        "attributes": candidate.shown,
        "data": candidate.data,
    }
