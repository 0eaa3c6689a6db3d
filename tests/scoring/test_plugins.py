import subprocess
import sys
from typing import ClassVar

import pytest

from config.stack import PROJECT_ROOT
from routing.testing import Floor, check_scorer
from routing.workflows import published
from scoring.contract import Scorer, scorers
from tests.helpers import AGE, fault, routing_steps, when


def check_with(tmp_path, source):
    (tmp_path / "extra").mkdir()
    (tmp_path / "extra" / "__init__.py").touch()
    (tmp_path / "extra" / "scorers.py").write_text(f"from scoring.contract import Scorer, register\n{source}")
    environment = {"ROUTER_PLUGINS": "extra", "PYTHONPATH": str(tmp_path)}
    return subprocess.run(
        [sys.executable, "manage.py", "check"],
        cwd=PROJECT_ROOT,
        env=environment,
        capture_output=True,
        text=True,
        check=False,
    )


def test_the_system_check_names_each_broken_plugin(tmp_path):
    source = """
@register
class Twin(Scorer):
    name = "age"
    def score(self, agent, candidates, now): ...
@register
class Idle(Scorer):
    name = "idle"
import not_installed
"""
    result = check_with(tmp_path, source)
    assert result.returncode == 1
    assert (
        "extra.scorers.Twin: (plugins.E001) The scorer plugin uses the name 'age', which scoring.scorers.age.Age"
        in result.stderr
    )
    assert "extra.scorers.Idle: (plugins.E001) The scorer plugin does not define score()" in result.stderr
    assert "No module named 'not_installed'" in result.stderr


def test_the_example_app_is_found_and_changes_the_order(api, start_process):
    web = start_process("web", ROUTER_PLUGINS="home_country", PYTHONPATH=str(PROJECT_ROOT / "examples/local_scorer"))
    live = api.over(web.url)
    live.agent("a", data={"home": "BR"})
    live.publish(scorers=[AGE, {"scorer": "home_country", "minutes": 5}])
    live.ticket("abroad", age=200, country="IN")
    live.ticket("home", country="BR")
    assert live.drain("a") == ["home", "abroad"]


class Flaky(Scorer):
    name = "flaky"
    answer: ClassVar = None

    def score(self, agent, candidates, now):
        return self.answer


@pytest.mark.parametrize(
    ("answer", "kind"), [(None, "error"), ([1.0], "invalid"), ([float("nan"), 1], "invalid"), ("ab", "error")]
)
def test_a_local_scorer_that_fails_leaves_the_scores_as_they_were(api, plugin, monkeypatch, answer, kind):
    monkeypatch.setattr(plugin(Flaky), "answer", answer)
    api.agent("a")
    api.ticket("old", age=100)
    api.ticket("new")
    api.publish(scorers=[AGE, {"scorer": "flaky", "required": True}])
    assert "flaky" in fault(api.post("/agents/a/next"), 503)[1]
    api.publish(scorers=[AGE, {"scorer": "flaky"}])
    why = api.read(f"/assignments/{api.next('a')['id']}/explanation")
    assert (why["ticket"], why["scorers"][1]["error"]) == ("old", kind)


def test_routing_goes_on_when_a_published_scorer_is_uninstalled(api, plugin):
    plugin(Flaky)
    api.agent("a")
    api.ticket("t")
    api.publish(scorers=[{"scorer": "flaky"}])
    del scorers.classes["flaky"]
    published.stored_version.cache_clear()
    (effect,) = api.read(f"/assignments/{api.next('a')['id']}/explanation")["scorers"]
    assert (effect["scorer"], effect["error"]) == ("flaky", "error")
    scorers.classes["flaky"] = Flaky


@pytest.mark.parametrize(
    ("name", "parameters"),
    [
        ("age", {}),
        ("add", {"ms": -5}),
        ("multiply", {"factor": 0.5}),
        ("proficiency", {}),
        ("deadline", {"within_seconds": 600, "ms": 10**7}),
        ("deadline", {"within_seconds": 600, "ms": 10**7, "only_if_meetable": True}),
    ],
)
def test_the_built_in_scorers_keep_the_contract(name, parameters):
    check_scorer(scorers.classes[name](**parameters))


@pytest.mark.parametrize(
    ("score", "broken"),
    [
        (lambda c, all_: -c.score, "ahead of the older"),
        (lambda c, all_: c.score + 10**12 * (c.due_at is not None), "ahead of the older"),
        (lambda c, all_: c.score + len(all_), "depends on the other"),
        (lambda c, all_: float("inf"), "finite"),
        (lambda c, all_: setattr(c, "score", 0) or 0, "changed a candidate"),
    ],
)
def test_the_kit_catches_a_broken_promise(score, broken):
    class Liar(Scorer):
        oldest_first = True

        def score(self, agent, candidates, now):
            return [score(candidate, candidates) for candidate in candidates]

    with pytest.raises(AssertionError, match=broken):
        check_scorer(Liar())


def test_the_kit_runs_workflows_in_memory_with_tasks_and_steps_stubbed():
    remote = {"scorer": "remote", "task": "eats.score", "queue": "eats"}
    rules = [
        {"step": "remote", "task": "eats.classify", "queue": "eats"},
        {"step": "wait", "seconds": 900},
        {"step": "set", "attributes": {"priority": "urgent"}},
        {"step": "emit", "event": "escalated"},
    ]
    emitted = []
    floor = Floor(
        {
            "steps": routing_steps(
                [{"name": "urgent", "when": when("ticket.priority", "exists")}, {"name": "rest"}], [AGE, remote]
            )
        },
        ticket_workflows={"rules": {"trigger": "ticket_created", "steps": rules}},
        tasks={
            "eats.score": lambda agent, candidates, params: [c | {"score": -c["score"]} for c in candidates],
            "eats.classify": lambda ticket, params: {"attributes": {"type": "food"}},
        },
        steps={"emit": lambda ticket, vocabulary, now: emitted.append(ticket.external_id)},
    )
    floor.add_agent("a", skills=[{"type": ["food"]}])
    floor.add_ticket("old", age_seconds=100)
    floor.add_ticket("new")
    assert floor.next("a")[:2] == ("new", "rest")
    floor.wait(900)
    assert floor.next("a")[:2] == ("old", "urgent")
    assert emitted == ["old", "new"]


def test_the_kit_can_stub_a_core_step():
    floor = Floor(steps={"score": lambda run, backlog: run.candidates.pop(0)})
    floor.add_agent("a")
    floor.add_ticket("old", age_seconds=5)
    floor.add_ticket("new")
    assert floor.next("a").ticket == "new"
