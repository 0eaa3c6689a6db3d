"""`simulate`, from the start of the command to its end"""

import json
from collections.abc import Iterator
from pathlib import Path

from benchmarks import files
from benchmarks.harness import Bench
from benchmarks.programs import Finished, manage
from benchmarks.report import Row, Target

SPEED = Target("≥", 10_000, "figure")


def simulate(tickets: Path, agents: Path, *options: object) -> tuple[int, Finished]:
    """Returns how many tickets it served, and what that took."""
    finished = manage({}, "simulate", "--json", "--tickets", tickets, "--agents", agents, *options)
    return json.loads(finished.output)["runs"][0]["served"], finished


def run(bench: Bench) -> Iterator[Row]:
    shape, folder = bench.shape(), bench.folder("simulator")
    agents = files.write_agents(folder / "agents.csv", shape)
    _, idle = simulate(files.write_tickets(folder / "one.csv", shape, 1), agents)
    served, large = simulate(files.write_tickets(folder / "many.csv", shape, bench.size(1_000_000, 20_000)), agents)
    yield Row(f"{served:,} generated tickets served by {shape.agents:,} agents", served / large.seconds, "/s")
    yield Row(
        "Peak memory", large.peak_megabytes, "MB", ("one ticket", idle.peak_megabytes), Target("≤", 1_000, "figure")
    )

    calls, agents, shifts = (bench.data_file(f"bank-{name}.csv") for name in ("calls", "agents", "shifts"))
    served, bank = simulate(calls, agents, "--shifts", shifts)
    start_up = manage({}, "simulate", "--help").seconds
    yield Row(f"The bank's {served:,} calls", served / bank.seconds, "/s", target=SPEED)
    yield Row(
        f"The same, less {start_up:.1f} s to start Django", served / (bank.seconds - start_up), "/s", target=SPEED
    )
