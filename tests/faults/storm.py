"""Runs the clients against a site while its parts fail, and gathers the evidence."""

import json
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from random import Random

from config.stack.system import wait_until
from tests.faults.checker import SERVICES, History
from tests.faults.clients import LANGUAGES, FeedReader, Floor, Helpdesk, Lead, Puller, Pushed, QueuedPuller

CAPACITY = 3
PULLING = ["plain", "narrow", "remote", "queued"]
PUSHED = ["pushed-1", "pushed-2"]

# Each round starts on a working site. No process is restarted after an outage, so each must get over it by itself.
ROUNDS = [
    ["web_processes_killed", "worker_processes_killed"],
    ["web_server_killed", "worker_killed", "scheduler_killed"],
    ["redis_frozen", "redis_killed", "redis_wiped", "postgres_crashed"],
]
RECOVERY_SECONDS = 60

TICKETS = "SELECT external_id AS id, subject, status FROM tickets_ticket"
ASSIGNMENTS = """
    SELECT x.id, t.external_id AS ticket, a.external_id AS agent, x.status, x.manual, x.idempotency_key AS key
    FROM routing_assignment x LEFT JOIN tickets_ticket t ON t.id = x.ticket_id JOIN agents_agent a ON a.id = x.agent_id
"""
EVENTS = "SELECT sequence FROM routing_event"


def hire(site):
    site.api.publish(offer_seconds=2, missed_offers=None)
    for agent in (*PULLING, *PUSHED):
        skills = {"language": LANGUAGES[:2] if agent == "narrow" else ["*"]}
        teams = ["remote"] if agent == "remote" else []
        site.api.agent(agent, skills, capacity=CAPACITY, push=agent in PUSHED, teams=teams)
    site.api.ok("PUT", "/agents/specialist", {})


def run_storm(site, folder, *, operations=0, seconds=0, faults=True, name=""):
    """Every fault once, and again until the clients have made this many operations or the time is up."""
    floor, random, rounds = Floor(site, folder), Random(0), []
    reader = FeedReader(floor, "reader")
    clients = [
        reader,
        Lead(floor, "lead", PULLING),
        *(Helpdesk(floor, f"{name}helpdesk-{number}") for number in range(3)),
        *(Pushed(floor, agent) for agent in PUSHED),
        *(
            (QueuedPuller if agent == "queued" else Puller)(floor, f"{name}{agent}-{window}", agent)
            for agent in PULLING
            for window in range(2)
        ),
    ]
    give_up = time.monotonic() + seconds

    def everything_works(since):
        has_worked = wait_until(lambda: all(floor.last_worked.get(s, 0) > since for s in SERVICES), RECOVERY_SECONDS)
        assert wait_until(lambda: all(web.is_healthy() for web in site.webs), RECOVERY_SECONDS)
        return has_worked

    def is_done():
        """Waits a while if not, so that a long run is not all outage."""
        return time.monotonic() > give_up or wait_until(lambda: floor.tally["operations"] >= operations, 20)

    with ThreadPoolExecutor(len(clients)) as threads:
        running = [threads.submit(client.run) for client in clients]
        try:
            is_well = everything_works(0)
            while faults and is_well:
                cycle, turn = divmod(len(rounds), len(ROUNDS))
                if cycle and not turn and is_done():
                    break
                began, struck = time.monotonic(), random.sample(ROUNDS[turn], len(ROUNDS[turn]))
                strike(site, struck, random, overlap=cycle % 2)
                rounds.append({"faults": struck, "began": began, "ended": time.monotonic()})
                is_well = everything_works(rounds[-1]["ended"])
        finally:
            floor.closing.set()
    for client in running:
        client.result()

    for agent in PUSHED:  # So that nothing changes between the reader's last page and the snapshot.
        site.api.ok("PATCH", f"/agents/{agent}", {"status": "away"})
    reader.catch_up()
    return History(
        log=[json.loads(line) for client in clients for line in client.path.read_text().splitlines()],
        rounds=rounds,
        capacity=CAPACITY,
        tickets=site.sql(TICKETS),
        assignments=site.sql(ASSIGNMENTS),
        events=[row.sequence for row in site.sql(EVENTS)],
    )


def strike(site, faults, random, overlap):
    for fault in faults:
        with ExitStack() as down:
            down.enter_context(getattr(site, fault)())
            if overlap and fault == "postgres_crashed":
                down.enter_context(site.redis_killed())
            # How long the fault lasts. A freeze outlasts the one second that a sender waits for Redis.
            time.sleep(random.uniform(1.2, 1.6) if fault == "redis_frozen" else random.uniform(0.1, 0.5))
        time.sleep(random.uniform(0.3, 0.8))
