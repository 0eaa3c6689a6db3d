"""Valid workflows of many shapes, with optional keys given, left out or null, and in any order."""

import random

VALUES = ["hi", "EN", "pt-BR", "<b>x</b>", "日本語", 'a "b"', 7, 2.0, True]
SECONDS = [0, 1, 90, 0.25, 3600.0, 86_400, 1234.5678]
DATA = [{}, {"id": 2**70 + 1, "ratio": 1.0, "tiny": 1e-07}, {"__proto__": {"a": [1, None, "x", {"b": False}]}, "": []}]


class Generator:
    def __init__(self, seed):
        self.random = random.Random(seed)
        self.pick = self.random.choice

    def node(self, required, **optional):
        items = [*required.items(), *(item for item in optional.items() if self.random.random() < 0.5)]
        self.random.shuffle(items)
        return dict(items)

    def several(self, make, least=0):
        return [make() for _ in range(self.random.randint(least, 3))]

    def condition(self, fields, depth=2):
        shape = self.pick(["all", "any", "not", "leaf", "leaf"]) if depth else "leaf"
        if shape == "not":
            return {"not": self.condition(fields, depth - 1)}
        if shape != "leaf":
            return {shape: self.several(lambda: self.condition(fields, depth - 1))}
        op = self.pick(["is", "in", "exists", "contains", "lt", "lte", "gt", "gte"])
        comparison = {"field": self.pick(fields), "op": op}
        if op == "exists":
            return self.node(comparison, value=None)
        values = {"is": self.pick(VALUES), "in": self.several(lambda: self.pick(VALUES)), "contains": "refund"}
        return self.node(comparison | {"value": values.get(op, self.pick([-1, 500, 2.50]))})

    def when(self):
        return self.condition(["ticket.language", "ticket.segment", "agent.team", "agent.data.site.floor"])

    def remote(self, kind):
        return self.node({kind: "remote", "task": "eats.score", "queue": "eats"}, timeout_ms=50, params=self.pick(DATA))

    def scorer(self):
        own = self.pick(
            [
                {"scorer": "age"},
                {"scorer": "add", "ms": self.pick([-1, 600_000, 0.5])},
                {"scorer": "multiply", "factor": self.pick([2, 2.0, 0.1])},
                self.node({"scorer": "deadline", "within_seconds": 90, "ms": 1e6}, only_if_meetable=False),
                self.node({"scorer": "proficiency"}, ms_per_level=60_000),
                self.remote("scorer"),
            ]
        )
        return self.node(own, when=self.pick([None, self.when()]), enabled=self.pick([True, False]), shortlist=100)

    def group(self):
        return self.node(
            {"name": f"group {self.random.random()}"},
            when=self.when(),
            min_wait_seconds=self.pick([None, *SECONDS]),
            due_within_seconds=self.pick(SECONDS),
            relax=self.pick([[], ["type", "country"]]),
            enabled=self.pick([True, False]),
        )

    def branch(self, when, steps):
        return self.node({"step": "if", "when": when}, then=steps(), **{"else": steps()})

    def scoring(self, depth=2):
        def step():
            if depth and self.random.random() < 0.4:
                return self.branch(self.condition(["agent.team", "agent.country"]), lambda: self.scoring(depth - 1))
            return self.node({"step": "score"}, scorers=self.several(self.scorer))

        return self.several(step)

    def routing(self):
        settings = self.node(
            {},
            offer_seconds=30,
            offline_grace_seconds=self.pick([None, 900]),
            missed_offers=None,
            execution="eager",
            overrides=self.several(lambda: self.node({"when": self.when()}, hold_seconds=None, offer_seconds=30)),
            rankers=self.several(lambda: self.node({"ranker": "least_loaded"}, relative=False)),
        )
        first = {"step": "prioritize", "groups": self.several(self.group, least=1)}
        steps = [first, {"step": "fetch"}, *self.scoring(), {"step": "assign"}]
        return self.node({"steps": steps}, trigger="agent_requests_ticket", settings=settings)

    def ticket_steps(self, depth=2):
        def step():
            if depth and self.random.random() < 0.4:
                when = self.condition(["ticket.subject", "ticket.status", "ticket.data.order.total", "ticket.type"])
                return self.branch(when, lambda: self.ticket_steps(depth - 1))
            labels = {
                "priority": self.pick(["urgent", ["high"], [], None, ""]),
                "segment": self.pick(["a", ["a", "b"]]),
            }
            return self.pick(
                [
                    self.node({"step": "set"}, attributes=labels, add={"segment": "vip"}, due_in_seconds=None),
                    self.node({"step": "emit", "event": "seen"}, data=self.pick(DATA)),
                    {"step": "wait", "seconds": self.pick(SECONDS)},
                    self.remote("step"),
                ]
            )

        return self.several(step, least=1)

    def ticket(self):
        return self.node({"trigger": self.pick(["ticket_created", "ticket_reopened"]), "steps": self.ticket_steps()})


def generated(seed):
    return Generator(seed).ticket() if seed % 3 == 2 else Generator(seed).routing()
