"""What callers see while a server is away. Timeouts here only tell an answer from a hang."""

from itertools import count

import httpx
import pytest
import redis

from config.stack.system import wait_until

ids = (f"id-{number}" for number in count())
ASYNC = {"Prefer": "respond-async"}


@pytest.fixture
def api(site):
    site.api.http.timeout = httpx.Timeout(10)
    return site.api


def hire(api, **fields):
    """An agent with a language of their own, so that no other test's tickets reach them."""
    agent = next(ids)
    api.agent(agent, {"language": [agent]}, **fields)
    return agent


def serve_one(api, agent):
    """Intake, `next` and `complete`. Returns the assignment."""
    ticket = api.ticket(next(ids), age=60, language=agent)
    assignment = api.next(agent)
    assert assignment["ticket"]["id"] == ticket["id"]
    assert api.ok("POST", f"/assignments/{assignment['id']}/complete")["status"] == "completed"
    return assignment


def remote_scorer_answers(api, agent):
    return serve_one(api, agent)["score"] < 0  # It negates.


def a_worker_answers(api, seconds=2):
    agent = hire(api)
    api.ticket(next(ids), language=agent)
    run = api.post(f"/agents/{agent}/next", headers=ASYNC).json()
    return run["status"] == "pending" and wait_until(lambda: api.read(run["url"])["status"] == "assigned", seconds)


def an_offer_is_made(api):
    agent = hire(api, push=True)
    api.ticket(next(ids), language=agent)
    return wait_until(lambda: api.live(agent), 30)


@pytest.mark.parametrize("outage", ["redis_killed", "redis_frozen"])
def test_work_goes_on_without_redis(site, api, outage):
    plain, remote = hire(api), hire(api, teams=["remote"])
    assert wait_until(lambda: remote_scorer_answers(api, remote), 60)

    with getattr(site, outage)():
        for _ in range(6):  # Past the failures that open the circuit.
            serve_one(api, plain)
            assert not remote_scorer_answers(api, remote)
        api.ok("POST", "/tickets/bulk", [{"id": next(ids), "attributes": {"language": plain}}])
        assert api.post(f"/agents/{plain}/next", headers=ASYNC).json()["status"] == "assigned"
        assert an_offer_is_made(api)

    assert wait_until(lambda: remote_scorer_answers(api, remote), 60)
    assert wait_until(lambda: a_worker_answers(api), 60)


def test_without_postgres_callers_are_told_to_retry_and_all_comes_back(site, api):
    agent = hire(api, capacity=2)
    api.ticket(next(ids), language=agent)
    held = api.next(agent)
    calls = [
        ("POST", "/tickets", {"id": "refused"}),
        ("POST", f"/agents/{agent}/next"),
        ("POST", f"/assignments/{held['id']}/complete"),
        ("GET", "/events"),
    ]

    with site.postgres_crashed():
        for call in calls * 3:  # On connections that have died, and on none.
            response = api.send(*call)
            assert (response.status_code, response.headers["Retry-After"]) == (503, "1")
            assert response.json()["code"] == "unavailable"
        assert api.http.get("/readyz").status_code == 503
        page = api.http.get("/admin/", headers={"Cookie": f"sessionid={'a' * 32}"})
        assert (page.status_code, page.headers["Retry-After"]) == (503, "1")
        assert api.http.get("/healthz").status_code == 200

    assert wait_until(lambda: all(api.http.get("/readyz").status_code == 200 for _ in range(30)), 60)
    assert api.get("/tickets/refused").status_code == 404
    assert [assignment["id"] for assignment in api.live(agent)] == [held["id"]]
    serve_one(api, agent)
    assert an_offer_is_made(api)
    assert wait_until(lambda: a_worker_answers(api), 60)


def test_a_restart_of_postgres_between_calls_goes_unnoticed(site, api):
    for _ in range(10):  # Gives each process a connection.
        api.read("/agents")
    with site.postgres_crashed():
        pass

    assert {api.get("/agents").status_code for _ in range(10)} == {200}
    assert a_worker_answers(api, seconds=30)


@pytest.mark.parametrize(("outage", "check"), [("redis_frozen", "redis"), ("postgres_crashed", "postgres")])
def test_the_doctor_names_the_server_that_is_away(site, outage, check):
    with getattr(site, outage)():
        result = site.command("doctor")

    assert result.returncode == 1
    assert result.stderr.startswith(f"CommandError: These checks failed: {check}")


def test_a_worker_that_loses_redis_in_the_middle_of_a_task_comes_back(site, api):
    assert wait_until(lambda: a_worker_answers(api), 60)
    slow = {"scorer": "remote", "task": "nobody.score", "queue": "slow", "timeout_ms": 5_000}
    api.publish(scorers=[slow], name="slow")
    api.ok("PUT", "/teams/slow", {"workflow": "slow"})
    agent = hire(api, teams=["slow"])
    api.ticket(next(ids), language=agent)
    api.post(f"/agents/{agent}/next", headers=ASYNC)
    assert wait_until(lambda: redis.Redis.from_url(site.redis.url).llen("slow"), 10)
    with site.redis_killed():
        pass
    assert wait_until(lambda: not site.worker.is_running() or a_worker_answers(api), 60)
    assert site.worker.is_running()
