import re
from argparse import ArgumentParser, ArgumentTypeError
from collections import Counter
from pathlib import Path
from typing import Any

from django.conf import settings
from django.core.management.base import BaseCommand, CommandError
from rich.console import Console
from rich.progress import Progress

from console.imports import cells
from console.imports.options import add_reading_arguments, options_from
from console.simulation import report, terminal
from console.simulation.files import ScenarioFiles, reading
from console.simulation.workflows import read_policies
from routing.simulation.compare import Comparison, compare
from routing.simulation.whatif import WhatIf
from tickets.errors import Invalid, RouterError, parse

# Into a file or a pipe, where nothing needs to wrap.
UNLIMITED_WIDTH = 400


def _parts(pattern: str, text: str, example: str) -> list[str]:
    if not (found := re.fullmatch(pattern, text.strip())):
        raise ArgumentTypeError(f"write {text!r} like {example}")
    return [part.strip() for part in found.groups()]


def _seconds(text: str) -> float:
    try:
        return cells.seconds(text)
    except ValueError as error:
        raise ArgumentTypeError(error) from None


def _target(text: str) -> tuple[tuple[str, str], float]:
    attribute, value, seconds = _parts(r"([^:]+):(.+)=(.+)", text, "priority:high=30")
    return (attribute, value), _seconds(seconds)


def _copies(text: str) -> Counter[str]:
    agent, number = _parts(r"(.+)=\s*(\d{1,9})", text, "maria=2")
    return Counter({agent: int(number)})


def _skill(text: str) -> dict[str, str]:
    parts = _parts(r"(.+?):([^:=]+)=(.+)", text, "billing:language=pt")
    return dict(zip(("team", "attribute", "value"), parts, strict=True))


class Command(BaseCommand):
    help = "Plays a file of tickets through workflows, on a virtual clock, and compares the waits. Needs no server."
    requires_system_checks = ["plugins"]

    def add_arguments(self, parser: ArgumentParser) -> None:
        def repeatable(flag: str, metavar: str, text: str, **more: Any) -> None:
            parser.add_argument(flag, action="append", default=[], metavar=metavar, help=f"{text} Repeatable.", **more)

        add = parser.add_argument
        add("--tickets", type=Path, required=True, metavar="FILE", help="With created_at and handle_seconds.")
        add("--agents", type=Path, required=True, metavar="FILE", help="A column that is no field is a skill.")
        add("--shifts", type=Path, metavar="FILE", help="With agent, start and end. Default: always present.")
        text = "A run for each routing workflow, with any ticket workflows listed beside it. 'default' is built in."
        repeatable("--workflow", "FILE", text, type=Path, nargs="+")
        repeatable("--target", "ATTRIBUTE:VALUE=SECONDS", "A response target.", type=_target)
        repeatable("--attribute", "NAME", "A column of tickets that workflows and targets may read.")
        add("--handle-seconds", type=_seconds, metavar="MEAN", help="Draw missing handling times with this mean.")
        add("--remote", action="store_true", help="Call remote scorers and steps, through REDIS_URL.")
        add("--seed", type=int, default=0, help="For everything drawn at random. Default: 0.")
        add("--scale-arrivals", type=float, default=1.0, metavar="FACTOR", help="1.2 is a fifth more tickets.")
        repeatable("--add-agents", "AGENT=NUMBER", "More agents with this one's skills and shifts.", type=_copies)
        repeatable("--remove-agent", "AGENT", "Leave an agent out.")
        repeatable("--give-skill", "TEAM:ATTRIBUTE=VALUE", "Add a value to a team's skills.", type=_skill)
        add("--baseline", action="store_true", help="Also run the first workflow without those four changes.")
        add("--json", action="store_true", help="Print JSON instead of tables.")
        add("--report", type=Path, metavar="FILE.html", help="Also write a report with charts.")
        add_reading_arguments(parser)

    def handle(self, *args: Any, **options: Any) -> None:
        try:
            _check(options)
            comparison = _simulate(options)
            self._print(comparison, as_json=options["json"])
            if path := options["report"]:
                with reading(path):
                    path.write_text(report.standalone(comparison), encoding="utf-8")
        except RouterError as error:
            raise CommandError("\n".join(map(str, error.faults))) from None

    def _print(self, comparison: Comparison, *, as_json: bool) -> None:
        if as_json:
            self.stdout.write(comparison.model_dump_json(indent=2))
            return
        is_terminal = self.stdout.isatty()
        width = None if is_terminal else UNLIMITED_WIDTH
        console = Console(markup=False, emoji=False, highlight=False, width=width, force_terminal=is_terminal)
        with console.capture() as captured:
            console.print(*terminal.tables(comparison), sep="\n")
        self.stdout.write(captured.get())


def _check(options: dict[str, Any]) -> None:
    """What would otherwise go wrong only after a long run."""
    if options["remote"] and not settings.REDIS_URL:
        raise Invalid("Set REDIS_URL to the Redis that the remote workers read.", "--remote")
    if (path := options["report"]) and path.suffix.lower() not in (".html", ".htm"):
        raise Invalid("Give a name that ends in .html.", "--report")
    if path and not path.parent.is_dir():
        raise Invalid(f"There is no folder {path.parent}.", "--report")


def _simulate(options: dict[str, Any]) -> Comparison:
    what_if = {
        "scale_arrivals": options["scale_arrivals"],
        "add_agents": dict(sum(options["add_agents"], Counter())),
        "remove_agents": options["remove_agent"],
        "give_skills": options["give_skill"],
    }
    changes = parse(WhatIf, what_if)
    files = ScenarioFiles(
        options["tickets"],
        options["agents"],
        options["shifts"],
        options_from(options, shared=True),
        dict(options["target"]),
        options["attribute"],
        options["handle_seconds"],
    )
    policies = read_policies(options["workflow"], files.vocabulary, call_remote=options["remote"])
    errors = Console(stderr=True)
    with Progress(console=errors, transient=True, disable=not errors.is_terminal) as bar:
        task = bar.add_task("Reading", total=1)
        scenario = files.read(
            seed=options["seed"],
            with_content=any(policy.reads_content for policy in policies),
            progress=lambda share: bar.update(task, completed=share),
        )
        bar.reset(task, description="Simulating")
        return compare(
            scenario,
            policies,
            changes,
            baseline=options["baseline"],
            seed=options["seed"],
            on_progress=lambda share: bar.update(task, completed=share),
        )
