import argparse
import pkgutil
import signal
import sys
from importlib import import_module
from pathlib import Path
from time import monotonic

from rich.console import Console

from benchmarks import report, scenarios
from benchmarks.harness import Bench, Skipped, open_bench
from config.cli import STOP_SIGNALS, interrupt
from config.stack import StackError

SCENARIOS = [module.name for module in pkgutil.iter_modules(scenarios.__path__)]
console = Console(highlight=False, width=None if sys.stdout.isatty() else 200)


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser("./run bench", description="Times the product beside its baselines.")
    names = f"any of {', '.join(SCENARIOS)}; or all (default: next)"
    parser.add_argument("scenarios", nargs="*", default=["next"], metavar="SCENARIO", help=names)
    parser.add_argument("--quick", action="store_true", help="small sizes, to see that it runs")
    parser.add_argument("--data", type=Path, metavar="DIR", help="a folder with the ServiceNow and bank files")
    arguments = parser.parse_args()
    if unknown := set(arguments.scenarios) - {*SCENARIOS, "all"}:
        parser.error(f"there is no scenario {', '.join(sorted(unknown))}. Choose {names}")
    return arguments


def run_scenario(name: str, bench: Bench) -> bool:
    """Returns whether it ran without a fault. A missed target is a result, not a fault."""
    scenario, started, rows = import_module(f"benchmarks.scenarios.{name}"), monotonic(), []
    console.print(f"\n## {name}: {scenario.__doc__}", markup=False, style="bold")
    try:
        with bench.cleanup, console.status("Running"):
            for row in scenario.run(bench):
                rows.append(row)
    except Skipped as reason:
        console.print(f"Skipped: {reason}", markup=False)
    except StackError as fault:
        console.print(f"Failed: {fault}", markup=False, style="red")
        return False
    finally:
        if rows:
            console.print(report.table(rows), f"Took {monotonic() - started:.0f} s.")
    return True


def main() -> int:
    arguments = parse_arguments()
    names = SCENARIOS if "all" in arguments.scenarios else arguments.scenarios
    console.print(report.hardware())
    with open_bench(quick=arguments.quick, data=arguments.data) as bench:
        settings = ("server_version", "fsync", "synchronous_commit", "shared_buffers")
        shown = (f"{name} {value}" for name in settings for (value,) in bench.control.execute(f"SHOW {name}"))
        console.print(f"PostgreSQL: {', '.join(shown)}")
        if arguments.quick:
            console.print("Quick sizes: the targets are meant for the full ones.")
        return [run_scenario(name, bench) for name in names].count(False)


if __name__ == "__main__":
    for signum in STOP_SIGNALS:
        signal.signal(signum, interrupt)
    try:
        sys.exit(main())
    except StackError as error:
        sys.exit(str(error))
    except KeyboardInterrupt:
        sys.exit(130)
