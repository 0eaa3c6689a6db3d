import subprocess
import sys

from config.stack import PROJECT_ROOT


def bench(*arguments):
    command = [sys.executable, "manage.py", "bench", *arguments]
    return subprocess.run(command, cwd=PROJECT_ROOT, capture_output=True, text=True, timeout=300, check=False)


def test_a_scenario_runs_on_durable_servers_and_judges_each_figure():
    result = bench("calls", "--quick")
    assert result.returncode == 0, result.stdout + result.stderr
    assert "fsync on, synchronous_commit on" in result.stdout
    verdicts = [line.split("|")[-2].strip() for line in result.stdout.splitlines() if line.startswith("| p50")]
    assert [verdict in ("met", "missed") for verdict in verdicts] == [True, True, True, False]  # One has no target.


def test_an_unknown_scenario_is_named_beside_the_choices():
    result = bench("nxet")
    assert result.returncode == 2
    assert "there is no scenario nxet" in result.stderr
    assert "next" in result.stderr
