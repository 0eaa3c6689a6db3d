"""The workflows in force during one run."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

from routing.models import Trigger
from routing.steps.contract import If, RoutingStep, Step
from routing.steps.score import Score
from routing.workflows.definition import DEFAULT_NAME, DEFAULT_WORKFLOW, Definition, Version
from routing.workflows.published import Workflows
from routing.workflows.settings import Timings
from routing.workflows.validation import nodes
from scoring.contract import Scorer
from scoring.plugins import Node
from scoring.remote import RemoteTask


@dataclass(frozen=True, eq=False)
class Policy:
    name: str
    versions: Sequence[Version]
    """The default routing workflow, any that teams name, and the ticket workflows."""
    call_remote: bool = False

    @classmethod
    def of(
        cls, name: str, routing: Definition | None = None, others: Iterable[Version] = (), *, call_remote: bool = False
    ) -> "Policy":
        """One routing workflow for everybody: by default, that of a fresh install."""
        default = Version(DEFAULT_NAME, routing or Definition.model_validate(DEFAULT_WORKFLOW))
        return cls(name, [default, *others], call_remote)

    @cached_property
    def workflows(self) -> Workflows:
        if self.call_remote:
            return Workflows(self.versions)
        return Workflows(Version(v.name, _without_remote(v.definition), v.number) for v in self.versions)

    @cached_property
    def _nodes(self) -> list[Node]:
        return [node for version in self.versions for _, node in nodes(version.definition)]

    @property
    def reads_content(self) -> bool:
        """Whether anything could read a ticket's subject or data, which otherwise need not be kept in memory."""
        return bool(self.workflows.on(Trigger.CREATED)) or any(
            (isinstance(node, Scorer) and not node.oldest_first)
            or (isinstance(node, RoutingStep) and node.stage is None)
            for node in self._nodes
        )

    def notes(self) -> Iterator[str]:
        """Where a run differs from what production would do."""
        remote = {node.task for node in self._nodes if isinstance(node, RemoteTask) and getattr(node, "enabled", True)}
        if remote and not self.call_remote:
            yield f"{self.name}: remote scorers and steps were left out ({', '.join(sorted(remote))})."
        if any(isinstance(node, Timings) and node.hold_seconds for node in self._nodes):
            yield f"{self.name}: hold_seconds is not simulated. Agents keep each ticket until it is done."
        for version in self.workflows.on(Trigger.REOPENED):
            yield f"{self.name}: {version.name} never ran, because simulated tickets are not reopened."


def _without_remote(definition: Definition) -> Definition:
    def local(steps: Sequence[Step]) -> list[Step]:
        return [rebuilt(step) for step in steps if not isinstance(step, RemoteTask)]

    def rebuilt(step: Step) -> Step:
        if isinstance(step, If):
            return step.model_copy(update={"then": local(step.then), "otherwise": local(step.otherwise)})
        if isinstance(step, Score):
            return step.model_copy(update={"scorers": [s for s in step.scorers if not isinstance(s, RemoteTask)]})
        return step

    return Definition.model_construct(
        trigger=definition.trigger, settings=definition.settings, steps=local(definition.steps)
    )
