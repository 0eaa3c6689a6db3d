"""Another team's worker, which imports nothing from the router."""

import os
from typing import Any

from celery import Celery

app = Celery(broker=os.environ["REDIS_URL"], backend=os.environ["REDIS_URL"])


@app.task(name="benchmark.score")
def score(agent: dict[str, Any], candidates: list[dict[str, Any]], params: dict[str, Any]) -> list[dict[str, Any]]:
    return [{"id": candidate["id"], "score": candidate["score"] * 2} for candidate in candidates]
