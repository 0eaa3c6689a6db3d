"""Short ways to set up a support floor."""

import json
from datetime import timedelta

import httpx
from django.test import Client
from django.utils import timezone

from agents.models import Agent
from api.models import Token
from routing import timers
from routing.dispatch.dispatcher import Dispatcher

ANYTHING = {"language": ["*"], "country": ["*"], "type": ["*"], "segment": ["*"]}
AGE = {"scorer": "age"}


def ago(**span):
    return (timezone.now() - timedelta(**span)).isoformat()


def ahead(**span):
    return (timezone.now() + timedelta(**span)).isoformat()


def when(field, op, value=None):
    return {"field": field, "op": op} | ({} if value is None else {"value": value})


def routing_steps(groups=({"name": "all"},), scorers=(AGE,)):
    return [
        {"step": "prioritize", "groups": list(groups)},
        {"step": "fetch"},
        {"step": "score", "scorers": list(scorers)},
        {"step": "assign"},
    ]


def fire_timers():
    """What the scheduler does when time has passed."""
    while timers.fire([*timers.AGENT_TIMERS, *timers.TICKET_TIMERS, timers.call_remote_steps], timezone.now()):
        pass


def push():
    """What the scheduler's sweep does."""
    Dispatcher().sweep()


class Api:
    """`get`, `post` and the rest return the response. The other methods assert success and return its JSON."""

    def __init__(self, token, base_url=None):
        self.token = token
        self.http = base_url and httpx.Client(base_url=base_url, timeout=60, trust_env=False)

    def over(self, base_url):
        return Api(self.token, base_url)

    def as_role(self, role, agent=None):
        owner = agent and Agent.objects.get(external_id=agent)
        return Api(Token(name=role, role=role, agent=owner).issue("tests"), self.http and self.http.base_url)

    def send(self, method, path, body=None, headers=None):
        path = path if path.startswith(("/api/", "/metrics", "http")) else f"/api/v1{path}"
        content = b"" if body is None else body if isinstance(body, bytes) else json.dumps(body).encode()
        headers = {"Authorization": f"Bearer {self.token}", **(headers or {})}
        if self.http:
            return self.http.request(method, path, content=content, headers=headers)
        response = Client().generic(method, path, content, "application/json", headers=headers)
        response.text = response.content.decode()
        return response

    def get(self, path, **options):
        return self.send("GET", path, **options)

    def post(self, path, body=None, **options):
        return self.send("POST", path, body, **options)

    def put(self, path, body=None, **options):
        return self.send("PUT", path, body, **options)

    def patch(self, path, body=None, **options):
        return self.send("PATCH", path, body, **options)

    def delete(self, path):
        return self.send("DELETE", path)

    def ok(self, method, path, body=None):
        response = self.send(method, path, body)
        assert response.status_code < 300, response.text
        return response.json() if response.content else None

    def read(self, path):
        return self.ok("GET", path)

    def agent(self, agent_id, *skills, **fields):
        """With no skill sets given, they can take anything."""
        return self.ok("PUT", f"/agents/{agent_id}", {"skills": list(skills) or [ANYTHING], **fields})

    def ticket(self, ticket_id, age=0, due_in=None, subject="", data=None, **attributes):
        """`age` and `due_in` are in seconds."""
        body = {"id": ticket_id, "subject": subject, "attributes": attributes, "data": data or {}}
        body |= {"created_at": ago(seconds=age), "due_at": None if due_in is None else ahead(seconds=due_in)}
        return self.ok("POST", "/tickets", body)

    def publish(self, groups=({"name": "all"},), scorers=(AGE,), name="default", **settings):
        return self.ok("PUT", f"/workflows/{name}", {"settings": settings, "steps": routing_steps(groups, scorers)})

    def next(self, agent_id):
        """The assignment, or None."""
        return self.ok("POST", f"/agents/{agent_id}/next")

    def drain(self, agent_id):
        """The ids of all the tickets that an agent gets, completing each."""
        taken = []
        while assignment := self.next(agent_id):
            taken.append(assignment["ticket"]["id"])
            self.ok("POST", f"/assignments/{assignment['id']}/complete")
        return taken

    def live(self, agent_id):
        """Their offers and assignments."""
        return self.read(f"/assignments?agent={agent_id}&status=live")["results"]

    def holder(self, ticket_id):
        ticket = self.read(f"/tickets/{ticket_id}")
        return ticket["status"], ticket["agent"]

    def events(self, query=""):
        return self.read(f"/events?limit=1000&{query}")["results"]


def fault(response, status=400):
    """The field and message of an error's first fault."""
    assert response.status_code == status, response.text
    first = response.json()["errors"][0]
    return first["field"], first["message"]
