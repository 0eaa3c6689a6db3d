from typing import Annotated

from pydantic import Field

from agents.profile import Profile
from agents.state import AgentState
from routing.run import Backlog, Group, Run, Window
from routing.steps.contract import RoutingStep, register
from scoring.conditions import Condition, select
from scoring.plugins import Node
from tickets import limits
from tickets.catalog import Catalog, per_catalog, union
from tickets.inputs import Name, Seconds, Value


class PriorityGroup(Node):
    """A ticket is in every group whose tests it passes."""

    name: Value
    when: Condition | None = None
    min_wait_seconds: Seconds | None = None
    """Only tickets that have waited at least this long."""
    due_within_seconds: Seconds | None = None
    """Only tickets this close to their deadline, or past it."""
    relax: Annotated[list[Name], Field(json_schema_extra={"format": "attributes"})] = []
    """Attributes for which this group does not demand the skill."""
    enabled: bool = True


@register
class Prioritize(RoutingStep):
    """Sorts the work that this agent can handle into strict priority groups."""

    name = "prioritize"
    stage = 0
    queue = "prioritize"

    groups: list[PriorityGroup] = Field(min_length=1, max_length=limits.GROUPS)

    def run(self, run: Run, backlog: Backlog) -> None:
        run.groups = self.groups_for(run.catalog, run.agent, run.state)

    def groups_for(self, catalog: Catalog, agent: Profile, state: AgentState | None) -> tuple[Group, ...]:
        """Without a state, the agent's limits are left out."""
        if not agent.limits or state is None:
            return _groups(catalog, self, agent, ())
        return _groups(catalog, self, agent, agent.at_limit([catalog.attributes[c] for c in state.holding or ()]))


@per_catalog
def _groups(
    catalog: Catalog, step: Prioritize, agent: Profile, at_limit: tuple[tuple[str, str], ...]
) -> tuple[Group, ...]:
    enabled = [group for group in step.groups if group.enabled]
    barred = union([catalog.having(name, [value]) for name, value in at_limit])
    eligible = {relax: agent.eligible(catalog, relax) - barred for relax in {tuple(g.relax) for g in enabled}}
    return tuple(
        Group(
            group.name,
            eligible[tuple(group.relax)] & select(group.when, catalog, agent),
            Window(group.min_wait_seconds, group.due_within_seconds),
        )
        for group in enabled
    )
