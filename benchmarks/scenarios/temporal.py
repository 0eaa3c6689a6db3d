"""`next` beside Temporal's development server, which keeps its state in memory and does no routing work"""

import asyncio
import shutil
import subprocess
from collections.abc import Iterator
from contextlib import AsyncExitStack
from functools import partial
from importlib.util import find_spec

from benchmarks.harness import Bench, Skipped
from benchmarks.measure import Sample, interleave, timed
from benchmarks.programs import running
from benchmarks.report import Row, Target
from config.stack import StackError, binaries
from config.stack.system import HOST, free_port, wait_until

SETTINGS = ("system.enableEagerWorkflowStart=true", "frontend.enableServerVersionCheck=false")


def start_server(bench: Bench) -> str:
    program = shutil.which("temporal") or binaries.fetch("temporalio-cli", 1) / "temporal"
    address = f"{HOST}:{(port := free_port())}"
    command = [program, "server", "start-dev", "--headless", "--ip", HOST, "--port", port, "--log-level", "error"]
    command += [f"--dynamic-config-value={setting}" for setting in SETTINGS]
    environment = {"TEMPORAL_VERSION_CHECK_DISABLED": "1", "HOME": str(bench.folder("temporal"))}
    bench.cleanup.enter_context(running(command, environment, stdout=subprocess.DEVNULL))
    probe = [str(program), "operator", "namespace", "describe", "--namespace", "default", "--address", address]
    if not wait_until(
        lambda: not subprocess.run(probe, env=environment, capture_output=True, check=False).returncode, 60
    ):
        raise StackError("Temporal's development server did not start.")
    return address


def run(bench: Bench) -> Iterator[Row]:
    if not find_spec("temporalio"):
        raise Skipped("It needs Temporal's client: ./run tool pip install --editable '.[temporal]'")
    from benchmarks.baselines.temporal import starter

    site, address = bench.site(bench.shape()).warm_up(), start_server(bench)
    loop, worker = bench.cleanup.enter_context(asyncio.Runner()), AsyncExitStack()
    bench.cleanup.callback(lambda: loop.run(worker.aclose()))
    start = loop.run(worker.enter_async_context(starter(address)))

    def temporal_round() -> Sample:
        return sum((timed(lambda: loop.get_loop().run_until_complete(start())) for _ in range(50)), Sample())

    ours, theirs = interleave(bench.size(20), partial(site.round, 100), temporal_round)
    yield Row("p50", ours.p50, "ms", ("four empty local activities", theirs.p50), Target("≤", 0.2))
    yield Row("p99", ours.p99, "ms", ("four empty local activities", theirs.p99), Target("≤", 0.2))
