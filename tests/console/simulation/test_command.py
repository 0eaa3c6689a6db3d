import json
import os
import re
import subprocess
import sys
from io import StringIO
from pathlib import Path

import pytest
from django.core.management import CommandError, call_command

from config.stack import PROJECT_ROOT
from tests.helpers import routing_steps, when
from tests.routing.simulation.generated import generated

EXAMPLES = PROJECT_ROOT / "examples/workflows"
TICKETS = """id,created_at,handle_seconds,patience_seconds,priority,product,tier
1,1999-02-13 09:00:00,100,,normal,card,
2,1999-02-13 09:00:10,100,,normal,card,
3,1999-02-13 09:00:20,100,,high,loan,gold
4,1999-02-13 09:00:30,100,5,normal,card,
5,1999-02-13 09:00:40,100,,normal,<b>[red]boat,
"""
AGENTS = "id,teams,product\nasha,bank,card|loan\n"


@pytest.fixture(autouse=True)
def files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("tickets.csv").write_text(TICKETS)
    Path("agents.csv").write_text(AGENTS)
    groups = [{"name": "gold", "when": when("ticket.tier", "is", "gold")}, {"name": "rest"}]
    Path("gold.json").write_text(json.dumps({"steps": routing_steps(groups)}))


def simulate(*arguments):
    call_command(
        "simulate", "--tickets", "tickets.csv", "--agents", "agents.csv", *arguments, stdout=(out := StringIO())
    )
    return out.getvalue()


def runs(*arguments):
    return json.loads(simulate("--json", *arguments))["runs"]


def test_it_needs_no_server_and_repeats_itself(tmp_path):
    environment = {
        k: v for k, v in os.environ.items() if k not in ("DATABASE_URL", "REDIS_URL", "DJANGO_SETTINGS_MODULE")
    }
    command = [
        sys.executable,
        PROJECT_ROOT / "manage.py",
        "simulate",
        "--tickets",
        "tickets.csv",
        "--agents",
        "agents.csv",
    ]
    arguments = ["--json", "--scale-arrivals", "3.5", "--seed", "7"]
    environment["ROUTER_DATA_DIR"] = str(tmp_path / "data")
    done = subprocess.run([*command, *arguments], env=environment, capture_output=True, text=True, check=True)
    assert (done.stdout, done.stderr) == (simulate(*arguments), "")
    assert not (tmp_path / "data").exists()


def test_the_default_workflow_and_a_new_skill_column():
    (run,) = runs()
    assert (run["workflow"], run["served"], run["abandoned"], run["never_served"]) == ("default", 3, 1, 1)
    assert run["mean_wait_seconds"] == 90
    assert run["unserved"][0]["reason"] == "no_skill"


def test_side_by_side_with_targets():
    both = runs("--workflow", "default", "--workflow", "gold.json", "--attribute", "tier", "--target", "Tier:Gold=90")
    assert [(run["workflow"], run["missed_targets"]) for run in both] == [("default", 1), ("gold", 0)]


def test_ticket_workflows_join_the_runs_of_their_list():
    Path("boats.json").write_text(
        json.dumps({"trigger": "ticket_created", "steps": [{"step": "set", "attributes": {"product": "card"}}]})
    )
    found = runs(
        "--workflow", "default", "--workflow", "boats.json", "--workflow", *map(str, sorted(EXAMPLES.glob("*.json")))
    )
    assert [(run["workflow"], run["never_served"]) for run in found] == [
        ("default", 1),
        ("default + boats", 0),
        ("meet-targets + escalate", 1),
        ("oldest-first + escalate", 1),
    ]


def test_shifts_and_what_ifs():
    Path("shifts.csv").write_text("agent,start,end\nasha,1999-02-13 09:01,1999-02-13 10:00\n")
    what_if = ["--add-agents", "asha=3", "--give-skill", "bank:product=<b>[red]boat", "--baseline"]
    before, after = runs("--shifts", "shifts.csv", *what_if)
    assert (before["served"], before["mean_wait_seconds"]) == (3, 150)
    assert (after["served"], after["longest_wait_seconds"]) == (4, 60)


def test_a_file_as_people_save_it_gives_the_same():
    clean = runs()
    header, *rows = TICKETS.replace(",", ";").replace("1999-02-13", "13.02.1999").splitlines()
    header = header.replace("created_at", "Eingang").replace("handle_seconds", "Handle Seconds")
    Path("tickets.csv").write_text("\r\n".join(["Export", "", header, *reversed(rows), ";;;"]), encoding="utf-16")
    assert runs("--map", "Eingang=created_at") == clean


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_workflow_file_is_read_in_the_encodings_that_the_admin_takes(encoding):
    Path("plain.json").write_text(json.dumps({"steps": routing_steps()}), encoding=encoding)
    assert [run["workflow"] for run in runs("--workflow", "plain.json")] == ["plain"]


def test_missing_handling_times_are_drawn_only_on_request():
    Path("tickets.csv").write_text("id,created_at\n1,1999-02-13 09:00\n2,1999-02-13 09:00\n")
    with pytest.raises(CommandError, match="--handle-seconds"):
        simulate()
    assert "drawn at random, with a mean of 60 s: 2." in simulate("--handle-seconds", "60")
    assert runs("--handle-seconds", "60", "--seed", "1") != runs("--handle-seconds", "60", "--seed", "2")


@pytest.mark.parametrize(
    ("name", "content", "arguments", "cause"),
    [
        ("tickets.csv", TICKETS.replace(",100,5", ",soon,5"), [], "tickets.csv, Row 5, column 'handle_seconds'"),
        ("tickets.csv", TICKETS.replace("1999-02-13 09:00:10", ""), [], "every row needs its created_at"),
        ("tickets.csv", TICKETS.splitlines()[0], [], "tickets.csv: There are no tickets"),
        ("s.csv", "agent,start,end\nbo,1999-02-13,1999-02-14", ["--shifts", "s.csv"], "s.csv, Row 2.*no agent 'bo'"),
        ("w.json", "{", ["--workflow", "w.json"], "w.json: This is not JSON"),
        ("w.json", "[" * 100_000, ["--workflow", "w.json"], "w.json: This is not JSON"),
        ("x", "", ["--workflow", "gold.json"], r"gold.json, steps\[0\].groups\[0\].when.field: Unknown field"),
        ("x", "", ["--workflow", "absent.json"], "absent.json: No such file"),
        ("x", "", ["--target", "tier:gold=9"], "--attribute"),
        ("x", "", ["--target", "high"], "like priority:high=30"),
        ("x", "", ["--map", "teir=type"], "None of the files has a column 'teir'"),
        ("x", "", ["--map", "tier=tpye"], "no field 'tpye'"),
        ("x", "", ["--scale-arrivals", "nan"], "finite"),
        ("x", "", ["--report", "tickets.csv"], "ends in .html"),
        ("x", "", ["--report", "absent/report.html"], "no folder absent"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_bad_input_names_its_cause(name, content, arguments, cause):
    Path(name).write_text(content)
    with pytest.raises(CommandError, match=cause):
        simulate(*arguments)


def test_the_table_and_the_report_say_who_gains_and_keep_text_as_text():
    table = simulate("--workflow", "default", "gold.json", "--attribute", "tier", "--report", "report.html")
    assert re.search(r"gold +−56% +80 s", table)
    assert "<b>[red]boat" in table
    page = Path("report.html").read_text()
    gains, loses = page.split("Who gains")[1].split("</section>")[0].split("Who loses")
    assert "180 s → 80 s" in gains
    assert "<b>card</b>" in loses
    assert "<b>[red]" not in page
    assert not re.search(r"<script|<link|https?:|url\(", page)


def test_the_example_misses_fewer_targets_than_oldest_first():
    given = generated(4000, agents=8)
    rows = [f"{a.id},{a.created_at},{a.handle_seconds:.1f},{a.attributes['priority'][0]}" for a in given.arrivals]
    Path("tickets.csv").write_text("\n".join(["id,created_at,handle_seconds,priority", *rows]))
    Path("agents.csv").write_text("id\n" + "".join(f"a{number}\n" for number in range(8)))
    workflows = [str(EXAMPLES / name) for name in ("oldest-first.json", "meet-targets.json")]
    oldest, example = runs("--workflow", *workflows, "--target", "priority:high=30", "--target", "priority:normal=90")
    assert example["missed_targets"] < 0.7 * oldest["missed_targets"]
