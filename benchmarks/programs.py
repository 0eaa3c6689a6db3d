"""Running other programs, and reading their memory from Linux's /proc."""

import os
import re
import signal
import subprocess
import sys
import tempfile
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from time import perf_counter
from typing import Any, NamedTuple

from benchmarks.harness import Skipped
from config.stack import PROJECT_ROOT, StackError
from config.stack.system import when_orphaned


class Finished(NamedTuple):
    seconds: float
    peak_megabytes: float
    output: str


@contextmanager
def running(command: Sequence[object], environment: Mapping[str, str], **options: Any) -> Iterator[subprocess.Popen]:
    child = subprocess.Popen(
        [str(word) for word in command],
        cwd=PROJECT_ROOT,
        env={**os.environ, **environment},
        stdin=subprocess.DEVNULL,
        preexec_fn=when_orphaned(signal.SIGKILL),  # noqa: PLW1509
        **options,
    )
    try:
        yield child
    finally:
        child.kill()
        child.wait()


def manage(environment: Mapping[str, str], *arguments: object) -> Finished:
    """Runs a command as `./run` would. Its time includes starting Python and Django."""
    command, started, peak = [sys.executable, "manage.py", *arguments], perf_counter(), 0.0
    with (
        tempfile.TemporaryFile("w+") as output,
        running(command, environment, stdout=output, stderr=output) as child,
    ):
        # getrusage would count this process's own memory, which the child had until it called exec.
        while child.returncode is None:
            peak = max(peak, _megabytes(child.pid, "status", "VmHWM"))
            with suppress(subprocess.TimeoutExpired):
                child.wait(0.05)
        seconds = perf_counter() - started
        output.seek(0)
        if child.returncode:
            raise StackError(f"{arguments[0]} failed: {output.read()[-2000:]}")
        return Finished(seconds, peak, output.read())


def family_megabytes(pid: int) -> float:
    """Of a process and its descendants. A page that several share is split between them."""
    children = [int(n) for task in Path(f"/proc/{pid}/task").glob("*/children") for n in task.read_text().split()]
    return _megabytes(pid, "smaps_rollup", "Pss") + sum(map(family_megabytes, children))


def _megabytes(pid: int, file: str, field: str) -> float:
    if not Path("/proc/self").exists():
        raise Skipped("Measuring memory needs Linux.")
    found = re.search(rf"^{field}:\s*(\d+) kB", Path(f"/proc/{pid}/{file}").read_text(), re.MULTILINE)
    return int(found[1]) / 1024 if found else 0
