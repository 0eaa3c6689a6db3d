"""Another team's worker, on a bad day."""

import os
import time

from celery import Celery

app = Celery(broker=os.environ["REDIS_URL"], backend=os.environ["REDIS_URL"])


@app.task(name="team.score")
def score(agent, candidates, params):
    newest_first = [{"id": c["id"], "score": -c["score"]} for c in candidates]
    match params.get("do"):
        case "raise":
            raise KeyError("secret ticket text")
        case "sleep":
            time.sleep(0.5)
        case "wrong shape":
            return {"scores": newest_first}
        case "missing id":
            return newest_first[1:]
        case "unknown id":
            return [*newest_first[1:], {"id": "nobody's", "score": 1}]
        case "repeated id":
            return [*newest_first, newest_first[0]]
        case "nan":
            return [{"id": c["id"], "score": float("nan")} for c in candidates]
    return newest_first


@app.task(name="team.classify")
def classify(ticket, params):
    return params["answer"]
