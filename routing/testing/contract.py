import math
from collections.abc import Mapping, Sequence
from copy import deepcopy
from dataclasses import astuple, replace
from datetime import datetime, timedelta
from itertools import count, product
from random import Random
from typing import Any

from django.utils import timezone

from agents.profile import ANY, Profile
from routing.steps.score import checked_scores
from scoring.contract import Candidate, Scorer
from scoring.remote import RemoteFailure
from tickets.vocabulary import DEFAULT_VOCABULARY, Labels, Vocabulary

_SOME_TICKETS: Sequence[Labels] = (
    {},
    {"language": ["en"], "country": ["US"]},
    {"language": ["hi"], "segment": ["vip"]},
)
_YEAR = 365 * 86_400


def check_scorer(
    scorer: Scorer,
    *,
    attributes: Sequence[Labels] = _SOME_TICKETS,
    data: Sequence[Mapping[str, Any]] = ({},),
    agent: Profile | None = None,
    vocabulary: Vocabulary = DEFAULT_VOCABULARY,
    rounds: int = 200,
    seed: int = 0,
) -> None:
    """Raises AssertionError, naming the promise, if a scorer breaks its contract on seeded random tickets.

    Give `attributes` and `data` that it reacts to.
    """
    random, now, numbers = Random(seed), timezone.now(), count(1)
    anything = {name: {ANY: None} for name in vocabulary.kinds}
    agent = agent or Profile.build(vocabulary, pk=1, id="agent", skill_sets=[anything])  # type: ignore[list-item]

    def seconds() -> float:
        return math.pow(_YEAR, random.random())

    def candidate(category: int) -> Candidate:
        pk, since, labels = next(numbers), now - timedelta(seconds=seconds()), attributes[category]
        due_at = random.choice([None, now + timedelta(seconds=seconds()), now - timedelta(seconds=seconds())])
        fetched = None if scorer.oldest_first else random.choice(data)
        keys, shown = vocabulary.keys(labels), vocabulary.shown(labels)
        return Candidate(pk, f"t{pk}", 0, category, since, since, due_at, fetched, keys, shown)

    for _ in range(rounds):
        batch = sorted((candidate(random.randrange(len(attributes))) for _ in range(8)), key=Candidate.rank)
        # As after other oldest-first scorers: the older of two is never behind.
        for each, score in zip(
            batch, sorted((random.uniform(-1, 1) * seconds() for _ in batch), reverse=True), strict=True
        ):
            each.score = score
        scores = _score(scorer, agent, batch, now)
        if scores != _score(scorer, agent, batch, now):
            raise AssertionError("The same input gave other scores the second time.")
        if scorer.oldest_first:
            _check_oldest_first(scorer, agent, batch, scores, now)


def _score(scorer: Scorer, agent: Profile, batch: Sequence[Candidate], now: datetime) -> list[float]:
    given = deepcopy(tuple(batch))
    try:
        scores = checked_scores(scorer.score(agent, given, now), len(batch))
    except RemoteFailure as failure:
        raise AssertionError(str(failure)) from None
    if list(map(astuple, given)) != list(map(astuple, batch)):
        raise AssertionError("It changed a candidate. It must only return the new scores.")
    return scores


def _check_oldest_first(
    scorer: Scorer, agent: Profile, batch: Sequence[Candidate], scores: Sequence[float], now: datetime
) -> None:
    def class_of(candidate: Candidate) -> object:
        cuts = [now + timedelta(seconds=cut) for cut in scorer.deadline_cuts()]
        sides = [candidate.due_at is not None and candidate.due_at <= cut for cut in cuts]
        return sides, scorer.reads_attributes and scorer.distinguishes(agent, candidate.attributes)

    if [_score(scorer, agent, [replace(each)], now)[0] for each in batch] != list(scores):
        raise AssertionError("It is declared oldest-first, but a score depends on the other candidates.")
    for older, newer in product(range(len(batch)), repeat=2):
        if older < newer and scores[newer] > scores[older] and class_of(batch[older]) == class_of(batch[newer]):
            raise AssertionError(
                f"It is declared oldest-first, but put {batch[newer]} ahead of the older {batch[older]}."
            )
