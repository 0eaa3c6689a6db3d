"""What a stored simulation compares: the live workflows, and the same with a draft in the place of one."""

from collections.abc import Callable

from agents.models import Team
from routing.simulation import history
from routing.simulation.compare import Comparison, compare
from routing.simulation.models import Simulation
from routing.simulation.policy import Policy
from routing.simulation.whatif import WhatIf
from routing.workflows.definition import DEFAULT_NAME, Version
from routing.workflows.published import stored_version
from routing.workflows.validation import validate
from tickets.errors import parse
from tickets.vocabulary import current_vocabulary


def replay(simulation: Simulation, on_progress: Callable[[float], None]) -> Comparison:
    live = {version.name: version for version in map(stored_version, simulation.live_versions)}
    name = simulation.workflow
    label = f"live v{live[name].number}" if name in live else "live"
    policies = [Policy(label, list(live.values()), simulation.call_remote)]
    notes = []
    if simulation.draft is not None:
        draft = validate(simulation.draft, current_vocabulary())
        if draft.routes_agents and name != DEFAULT_NAME and not Team.objects.filter(workflow=name).exists():
            notes.append(f"No team uses {name}, so its draft was run in the place of the default workflow.")
            name = DEFAULT_NAME
        policies.append(Policy("draft", list({**live, name: Version(name, draft)}.values()), simulation.call_remote))
    scenario = history.scenario_of(
        history.period_of(simulation.first_day, simulation.last_day),
        policies[0],
        always_present=simulation.always_present,
        handle_seconds=simulation.handle_seconds,
        with_content=any(policy.reads_content for policy in policies),
    )
    scenario.notes = [*notes, *scenario.notes]
    what_if = parse(WhatIf, simulation.what_if)
    return compare(scenario, policies, what_if, baseline=simulation.draft is None, on_progress=on_progress)
