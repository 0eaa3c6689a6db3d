"""The workflows in force, parsed once a process."""

from collections.abc import Iterable
from functools import lru_cache

from agents.profile import Profile
from routing.models import Workflow, WorkflowVersion
from routing.workflows.definition import DEFAULT_NAME, Definition, Version
from tickets.revisions import current_revisions


class Workflows:
    def __init__(self, versions: Iterable[Version]) -> None:
        by_name = sorted(versions, key=lambda version: version.name)
        self.routing = {version.name: version for version in by_name if version.definition.routes_agents}
        self._ticket = [version for version in by_name if not version.definition.routes_agents]
        self.any_queued = any(version.definition.settings.execution == "queued" for version in by_name)
        self.any_heartbeats = any(version.definition.settings.heartbeat_seconds for version in self.routing.values())

    @property
    def default(self) -> Version:
        return self.routing[DEFAULT_NAME]

    def for_agent(self, agent: Profile) -> Version:
        """The workflow of their first team that names a published one, or else the default."""
        for name in agent.workflows:
            if name in self.routing:
                return self.routing[name]
        return self.default

    def on(self, trigger: str) -> list[Version]:
        return [version for version in self._ticket if version.definition.trigger == trigger]


@lru_cache(maxsize=1_000)
def stored_version(pk: int) -> Version:
    row = WorkflowVersion.objects.select_related("workflow").get(pk=pk)
    definition = Definition.model_validate(row.definition, context="stored")
    return Version(row.workflow.name, definition, row.number, row.pk)


@lru_cache(maxsize=2)
def workflows_at(revision: int) -> Workflows:
    published = Workflow.objects.filter(published__isnull=False).values_list("published", flat=True)
    return Workflows(map(stored_version, published))


def current_workflows() -> Workflows:
    return workflows_at(current_revisions().workflows)
