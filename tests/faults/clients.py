"""The people and programs on a support floor. Each logs what it asked and what it was told, in a file of its own."""

import json
import time
from collections import Counter
from datetime import datetime
from http.client import HTTPConnection, HTTPException
from itertools import count
from random import Random
from threading import Event

from config.stack.system import HOST

LANGUAGES = ["en", "hi", "pt", "es"]
BACKLOG = 200
GIVE_UP_SECONDS = 90


class Floor:
    """What clients share. It only paces them and the faults: the checker reads the logs."""

    def __init__(self, site, folder):
        self.ports = [web.port for web in site.webs]
        self.token, self.folder = site.token, folder
        self.closing = Event()
        self.tally = Counter()
        self.last_worked = {}


class Client:
    def __init__(self, floor, name):
        self.floor, self.name = floor, name
        self.random = Random(name)
        self.ids = (f"{name}-{number}" for number in count())
        self.path = floor.folder / f"{name}.jsonl"

    def run(self):
        with self.path.open("w", buffering=1) as self.file:
            while not self.floor.closing.is_set():
                self.act()
            self.finish()

    def act(self):
        raise NotImplementedError

    def finish(self):
        pass

    def log(self, op, **facts):
        self.file.write(json.dumps({"op": op, "client": self.name, **facts}) + "\n")

    def worked(self, what, asked):
        self.floor.last_worked[what] = asked
        self.log("worked", what=what, asked=asked)

    def call(self, op, path, body=None, headers=None, method="POST", **facts):
        """Repeats a request until it has a definite answer, as the docs tell callers to."""
        self.asked, setbacks = time.monotonic(), []
        while True:
            status, answer = self._send(method, path, body, headers or {})
            if status not in (503, "broken") or time.monotonic() > self.asked + GIVE_UP_SECONDS:
                break
            setbacks.append(status)
            time.sleep(0.05)
        times = {"asked": self.asked, "answered": time.monotonic()}
        self.log(op, status=status, answer=answer, setbacks=setbacks, **times, **facts)
        self.floor.tally["operations"] += op not in ("look", "poll")
        return status, answer

    def read(self, op, path):
        status, answer = self.call(op, path, method="GET")
        return answer if status == 200 else None

    def _send(self, method, path, body, headers):
        connection = HTTPConnection(HOST, self.random.choice(self.floor.ports), timeout=GIVE_UP_SECONDS)
        headers = {"Authorization": f"Bearer {self.floor.token}", **headers}
        try:
            connection.request(method, f"/api/v1{path}", body and json.dumps(body), headers)
            response = connection.getresponse()
            content = response.read()
            # A server killed while it sends the headers looks like one that has answered with no body.
            return response.status, None if response.status in (204, 500) else json.loads(content)
        except (OSError, HTTPException, ValueError):
            return "broken", None
        finally:
            connection.close()

    def conclude(self, assignment, action):
        status, _ = self.call(action, f"/assignments/{assignment['id']}/{action}", assignment=assignment["id"])
        self.floor.tally["waiting"] -= (action, status) == ("complete", 200)
        if (action, status) == ("complete", 200):
            self.worked("complete", self.asked)
        return status

    def live_assignments(self, query):
        page = self.read("look", f"/assignments?status=live&{query}")
        return page["results"] if page else []


class Helpdesk(Client):
    def act(self):
        if self.floor.tally["waiting"] > BACKLOG:
            time.sleep(0.01)
            return
        tickets = [self.new_ticket() for _ in range(10 if self.random.random() < 0.05 else 1)]
        request = ("create", "/tickets", tickets[0]) if len(tickets) == 1 else ("bulk", "/tickets/bulk", tickets)
        for _ in range(2 if self.random.random() < 0.05 else 1):
            if self.call(*request, tickets=tickets)[0] in (200, 201):
                self.worked("intake", self.asked)
        self.floor.tally["waiting"] += len(tickets)

    def new_ticket(self):
        name = next(self.ids)
        return {"id": name, "subject": f"About {name}", "attributes": {"language": self.random.choice(LANGUAGES)}}


class Puller(Client):
    """One of an agent's several windows, which together ask for more than the agent may hold."""

    def __init__(self, floor, name, agent):
        super().__init__(floor, name)
        self.agent, self.held = agent, []

    def act(self):
        is_given = self.ask(next(self.ids))
        if self.held and (not is_given or self.random.random() < 0.7):
            self.conclude(self.held.pop(0), "release" if self.random.random() < 0.05 else "complete")
        elif not is_given:
            time.sleep(0.02)

    def request(self, op, key, **headers):
        return self.call(op, f"/agents/{self.agent}/next", None, {"Idempotency-Key": key, **headers}, key=key)

    def ask(self, key):
        status, answer = self.request("next", key)
        if status == 200:
            self.take(key, answer, self.asked)
            self.worked("next", self.asked)
            if self.agent == "remote" and answer["score"] < 0:  # That scorer negates.
                self.worked("remote scorer", self.asked)
        return status == 200

    def take(self, key, assignment, asked):
        self.held.append(assignment)
        self.log("given", key=key, answer=assignment, asked=asked, answered=time.monotonic())
        if self.random.random() < 0.05:
            self.request("repeat", key)


class QueuedPuller(Puller):
    """Does not wait long for a run, since one whose message is lost takes ten seconds to fail."""

    def __init__(self, *arguments):
        super().__init__(*arguments)
        self.pending = {}

    def ask(self, key):
        before = len(self.held)
        status, run = self.request("queued next", key, Prefer="respond-async")
        if status == 202:
            self.pending[key] = (run["id"], self.asked, run["status"] == "pending")
            patience = time.monotonic() + 1
            while not self.poll(key) and time.monotonic() < patience:
                time.sleep(0.03)
        for earlier in list(self.pending)[:1]:
            self.poll(earlier)
        return len(self.held) > before

    def poll(self, key):
        run_id, asked, is_with_a_worker = self.pending[key]
        run = self.read("poll", f"/runs/{run_id}")
        if run and run["status"] == "pending":
            return False
        del self.pending[key]
        if run and run["status"] == "assigned":
            self.take(key, run["assignment"], asked)
            if is_with_a_worker:
                self.worked("queued next", asked)
        return True

    def finish(self):
        give_up = time.monotonic() + GIVE_UP_SECONDS
        for key in list(self.pending):
            while not self.poll(key):
                if time.monotonic() > give_up:
                    self.log("stuck", key=key)
                    break
                time.sleep(0.1)


class Pushed(Client):
    """Accepts most offers, declines some, and lets a few expire."""

    def __init__(self, *arguments):
        super().__init__(*arguments)
        self.ignored = set()

    def act(self):
        for offer in self.live_assignments(f"agent={self.name}"):
            if offer["id"] in self.ignored:
                continue
            choice = self.random.random()
            if choice < 0.01:
                self.ignored.add(offer["id"])
            elif choice < 0.1:
                self.conclude(offer, "decline")
            elif self.conclude(offer, "accept") == 200:
                self.log("given", key=None, answer=offer, asked=self.asked, answered=time.monotonic())
                self.worked("push", self.asked - (time.time() - _timestamp(offer["created_at"])))
                self.conclude(offer, "complete")
        time.sleep(0.1)


class Lead(Client):
    """Takes tickets out of agents' hands and gives them to a specialist, who completes them."""

    def __init__(self, floor, name, agents):
        super().__init__(floor, name)
        self.agents = agents

    def act(self):
        for assignment in self.live_assignments(f"agent={self.random.choice(self.agents)}")[-1:]:
            ticket = assignment["ticket"]["id"]
            if self.call("transfer", f"/tickets/{ticket}/assign", {"agent": "specialist"}, ticket=ticket)[0] == 200:
                self.worked("transfer", self.asked)
                for theirs in self.live_assignments(f"ticket={ticket}"):
                    self.conclude(theirs, "complete")
        time.sleep(0.2)


class FeedReader(Client):
    cursor = 0

    def act(self):
        self.follow()
        time.sleep(0.1)

    def follow(self):
        page = self.read("feed", f"/events?limit=1000&after={self.cursor}")
        if page and page["results"]:
            self.cursor = page["cursor"]
            self.worked("feed", self.asked)
            return True
        return False

    def catch_up(self):
        with self.path.open("a") as self.file:
            while self.follow():
                pass


def _timestamp(text):
    return datetime.fromisoformat(text).timestamp()
