"""Ordinary edits that take the same locks, all at once."""

from concurrent.futures import ThreadPoolExecutor

from django.db import connection


def test_edits_of_teams_agents_and_values_neither_fail_nor_deadlock(api, live_web):
    api = api.over(live_web)
    api.agent("x", teams=["t1"])
    calls = []
    for n in range(15):
        calls += [
            ("PATCH", "/agents/x", {"teams": ["t1", "t2"] if n % 2 else ["t2", "t1"]}),
            ("PUT", "/teams/t1", {"skills": [{"type": [f"v{n % 2}"]}]}),
            ("POST", "/tickets", {"id": f"t{n}", "attributes": {"channel": f"new{n}"}}),
            ("PUT", "/attributes/channel", {"response_seconds": {f"new{n}": 60}}),
            ("PUT", f"/agents/a{n}", {"teams": [f"p{n}", f"q{n}"]}),
            ("PUT", f"/agents/b{n}", {"teams": [f"q{n}", f"p{n}"]}),
        ]

    def deadlocks():
        with connection.cursor() as cursor:
            cursor.execute("SELECT deadlocks FROM pg_stat_database WHERE datname = current_database()")
            return cursor.fetchone()[0]

    before = deadlocks()
    with ThreadPoolExecutor(6) as pool:
        assert {response.status_code for response in pool.map(lambda call: api.send(*call), calls)} <= {200, 201}
    assert deadlocks() == before
