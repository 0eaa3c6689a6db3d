"""History, drafts, previews and files."""

import pytest
from django.core.management import CommandError, call_command
from django.db import IntegrityError

from routing.models import Assignment, WorkflowVersion
from routing.workflows.definition import DEFAULT_WORKFLOW
from tests.helpers import AGE, fault, routing_steps, when


def test_history_diff_and_rollback(api):
    edited = api.read("/workflows/default")
    edited["steps"][2]["scorers"].append(
        {"scorer": "multiply", "factor": 2, "when": when("ticket.country", "is", "IN")}
    )
    assert api.ok("PUT", "/workflows/default", edited | {"note": "India first"})["version"] == 2
    assert "token:tests has since published version 2" in fault(api.put("/workflows/default", edited), 409)[1]

    lines = api.read("/workflows/default/diff?from=1&to=2")["diff"].splitlines()
    (added,) = [line.lower() for line in lines if line[0] != " "]
    assert added.startswith("+")
    assert "multiply: factor 2, when ticket" in added
    assert api.ok("POST", "/workflows/default/rollback", {"version": 1})["steps"] == DEFAULT_WORKFLOW["steps"]
    assert [(v["version"], v["author"], v["note"]) for v in api.read("/workflows/default/versions")["results"][1:]] == [
        (2, "token:tests", "India first"),
        (3, "token:tests", "Rolled back to version 1"),
    ]
    with pytest.raises(IntegrityError):
        WorkflowVersion.objects.update(source="{}")


def test_a_draft_can_be_previewed_and_overwrites_nobody(api):
    api.agent("a", status="offline")
    api.ticket("old", age=100)
    api.ticket("new", age=1, country="IN")
    boost = {"scorer": "add", "ms": 10**6, "when": when("ticket.country", "exists")}
    draft = {
        "steps": routing_steps(
            [{"name": "aged", "min_wait_seconds": 0}, {"name": "again", "relax": ["type"]}], [AGE, boost]
        )
    }
    assert api.ok("PUT", "/workflows/default/draft", {"steps": []})["faults"]
    assert fault(api.put("/workflows/default/draft", draft), 409)[0] == "revision"
    assert api.ok("PUT", "/workflows/default/draft", draft | {"revision": 1})["faults"] == []

    previewed = api.read("/agents/a/preview?version=draft")["tickets"]
    assert [(t["id"], t["scorers"][1]["applied"]) for t in previewed] == [("new", True), ("old", False)]
    assert [t["id"] for t in api.read("/agents/a/preview")["tickets"]] == ["old", "new"]
    assert not Assignment.objects.exists()

    api.publish()
    assert fault(api.post("/workflows/default/draft/publish"), 409)[0] == "version"
    api.ok("PUT", "/workflows/default/draft", draft | {"revision": 2, "version": 2})
    assert api.ok("POST", "/workflows/default/draft/publish")["version"] == 3
    assert api.get("/workflows/default/draft").status_code == 404


def test_a_preview_is_of_the_workflow_that_governs_the_agent_unless_another_is_named(api):
    api.ok("PUT", "/workflows/eats", {"steps": routing_steps()})
    api.ok("PUT", "/workflows/eats/draft", {"steps": routing_steps()})
    api.ok("PUT", "/teams/Eats", {"workflow": "eats"})
    api.agent("a", teams=["Eats"])

    def previewed(query):
        answer = api.read(f"/agents/a/preview?{query}")
        return answer["workflow"], answer["workflow_version"]

    assert previewed("version=1") == ("eats", 1)
    assert previewed("version=draft") == ("eats", None)
    assert previewed("workflow=default") == ("default", 1)


def test_export_edit_and_import_as_files(api, tmp_path, capsys):
    call_command("export_workflows", tmp_path)
    call_command("import_workflows", tmp_path)
    assert "default is unchanged" in capsys.readouterr().out

    file = tmp_path / "default.json"
    file.write_text(file.read_text().replace('"urgent"', '"critical"'), encoding="utf-8-sig")
    (tmp_path / "other.json").write_text('{"steps": [{"step": "sort"}]}')
    with pytest.raises(CommandError, match=r"other.json: steps\[0\].step"):
        call_command("import_workflows", tmp_path)
    call_command("import_workflows", file, "--dry-run")
    assert api.read("/workflows/default")["version"] == 1
    call_command("import_workflows", file, "--note", "From git")
    assert '"critical"' in capsys.readouterr().out
    assert api.read("/workflows/default")["note"] == "From git"
