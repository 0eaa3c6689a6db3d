"""Another team's project. It needs only Celery and the router's Redis, and imports nothing of the router's.

celery --app eats worker --queues eats
"""

import os
from typing import Any

from celery import Celery

app = Celery("eats", broker=os.environ["REDIS_URL"], backend=os.environ["REDIS_URL"])
app.conf.result_expires = 60  # The router deletes each answer that it reads. This clears the late ones.


@app.task(name="eats.score")
def score(agent: dict[str, Any], candidates: list[dict[str, Any]], params: dict[str, Any]) -> list[dict[str, Any]]:
    """Food goes cold: an order that is still on its way gets a head start."""
    head_start = params.get("minutes", 30) * 60_000
    return [
        {"id": c["id"], "score": c["score"] + (head_start if c["data"].get("in_flight") else 0)} for c in candidates
    ]


@app.task(name="eats.classify")
def classify(ticket: dict[str, Any], params: dict[str, Any]) -> dict[str, Any]:
    """For the `remote` step of a ticket workflow."""
    return {"attributes": {"type": "safety"}} if "allerg" in ticket["subject"].casefold() else {}
