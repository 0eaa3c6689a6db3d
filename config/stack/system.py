"""What the stack needs from the operating system."""

import ctypes
import signal
import socket
import sys
import time
from collections.abc import Callable

HOST = "127.0.0.1"
PR_SET_PDEATHSIG = 1


def free_port(wanted: int = 0) -> int:
    """Return `wanted`, or any free port if none is given. Raises OSError if it is taken."""
    with socket.socket() as probe:
        probe.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
        probe.bind((HOST, wanted))
        return int(probe.getsockname()[1])


def wait_until(condition: Callable[[], object], seconds: float) -> bool:
    deadline = time.monotonic() + seconds
    while not condition():
        if time.monotonic() > deadline:
            return False
        time.sleep(0.02)
    return True


def when_orphaned(signum: signal.Signals) -> Callable[[], object] | None:
    """A `preexec_fn` by which Linux signals the child when its parent dies, even by `kill -9`."""
    if sys.platform != "linux":
        return None
    prctl = ctypes.CDLL(None).prctl
    return lambda: prctl(PR_SET_PDEATHSIG, int(signum))
