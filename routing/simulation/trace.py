"""What happened in one run."""

from array import array
from collections import Counter, defaultdict
from datetime import datetime
from enum import IntEnum
from typing import Literal

Reason = Literal["no_skill", "no_group", "nobody_available"]


class Fate(IntEnum):
    NEVER_SERVED = 0
    SERVED = 1
    ABANDONED = 2


class Trace:
    """A ticket is known by its place among the arrivals. Arrays keep a million of them small."""

    def __init__(self, tickets: int, start: datetime) -> None:
        self.fate = bytearray(tickets)
        self.wait = array("d", [0]) * tickets
        self.agent = array("q", [0]) * tickets
        self.had_target = bytearray(tickets)
        self.missed = bytearray(tickets)
        self.order = array("q")
        """The served tickets, in the order of their assignment."""
        self.by_group: defaultdict[str, array[int]] = defaultdict(lambda: array("q"))
        self.unserved: Counter[tuple[tuple[tuple[str, str], ...], Reason]] = Counter()
        """How many were left at the end, by their attributes and the reason."""
        self.overtime: defaultdict[int, float] = defaultdict(float)
        """By agent: the seconds spent finishing tickets after a shift."""
        self.failures: Counter[str] = Counter()
        """By scorer or step."""
        self.end = start
        """The last arrival or finish."""

    def judge(self, place: int, due_at: datetime | None, now: datetime) -> None:
        """A ticket has waited until now. A new deadline does not undo the miss of an old one."""
        if due_at:
            self.had_target[place] = True
            self.missed[place] |= due_at < now
