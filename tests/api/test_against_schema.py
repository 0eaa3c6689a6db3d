"""Schemathesis sends what the OpenAPI schema allows, and what it forbids."""

import subprocess
import sys
from pathlib import Path

from drf_spectacular.drainage import GENERATOR_STATS
from drf_spectacular.generators import SchemaGenerator
from drf_spectacular.validation import validate_schema

CHECKS = "not_a_server_error,status_code_conformance,content_type_conformance,response_schema_conformance"
# Things that exist, so that calls get past "not found".
CONFIGURATION = """
[parameters]
"path.agent_id" = "a"
"path.ticket_id" = "t"
"""


def test_the_schema_is_valid():
    validate_schema(SchemaGenerator().get_schema(public=True))
    assert not GENERATOR_STATS


def test_no_call_gets_a_500_or_an_undocumented_answer(api, live_web, tmp_path):
    api.agent("a", capacity=100)
    for ticket in "tuv":
        api.ticket(ticket, language="hi")
    api.next("a")
    (tmp_path / "schemathesis.toml").write_text(CONFIGURATION)
    options = f"--checks {CHECKS} --phases examples,fuzzing --max-examples 15 --seed 1 --suppress-health-check all"
    result = subprocess.run(
        [
            Path(sys.executable).with_name("schemathesis"),
            "run",
            f"{live_web}/api/v1/schema",
            *options.split(),
            "--no-shrink",
            "--header",
            f"Authorization: Bearer {api.token}",
        ],
        cwd=tmp_path,
        capture_output=True,
        text=True,
        check=False,
    )
    assert result.returncode == 0, result.stdout[-6000:]
