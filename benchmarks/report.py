"""Figures beside their baselines and targets, as Markdown tables."""

import operator
import os
import platform
import re
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from typing import Literal, NamedTuple

from rich import box
from rich.table import Table

COMPARISONS = {"≤": operator.le, "≥": operator.ge}


class Target(NamedTuple):
    sign: Literal["≤", "≥"]
    bound: float
    of: Literal["ratio", "difference", "figure"] = "ratio"


class Row(NamedTuple):
    what: str
    figure: float
    unit: str
    beside: tuple[str, float] | None = None
    """The baseline's name and figure."""
    target: Target | None = None

    @property
    def is_met(self) -> bool | None:
        if self.target is None:
            return None
        judged = self.figure
        if self.target.of != "figure":
            assert self.beside, "A relative target needs a baseline."
            judged = judged / self.beside[1] if self.target.of == "ratio" else judged - self.beside[1]
        return bool(COMPARISONS[self.target.sign](judged, self.target.bound))

    def cells(self) -> list[str]:
        baseline = ratio = target = ""
        if self.beside:
            name, figure = self.beside
            baseline, ratio = f"{name}: {self._shown(figure)}", f"{self.figure / figure:.3g}×" if figure else ""
        if self.target:
            sign, bound, of = self.target
            amount = f"{bound:,.10g} {self.unit}"
            target = f"{sign} " + {"ratio": f"{bound:g}×", "difference": f"+{amount}", "figure": amount}[of]
        verdict = {None: "", True: "[green]met", False: "[red]missed"}[self.is_met]
        return [self.what, self._shown(self.figure), baseline, ratio, target, verdict]

    def _shown(self, figure: float) -> str:
        return f"{figure:,.{0 if figure >= 100 or isinstance(figure, int) else 2}f} {self.unit}".rstrip()


def table(rows: Iterable[Row]) -> Table:
    shown = Table("Measured", "Figure", "Beside", "Ratio", "Target", "Result", box=box.MARKDOWN)
    for row in rows:
        shown.add_row(*row.cells())
    return shown


def hardware() -> str:
    processor = platform.machine()
    with suppress(OSError, IndexError):
        processor = re.findall(r"model name\s*: (.*)", Path("/proc/cpuinfo").read_text())[0]
    memory = os.sysconf("SC_PAGE_SIZE") * os.sysconf("SC_PHYS_PAGES") / 2**30
    return (
        f"{processor}, {os.cpu_count()} cores, {memory:.0f} GB, {platform.system()}, "
        f"Python {platform.python_version()}; load average {os.getloadavg()[0]:.1f}"
    )
