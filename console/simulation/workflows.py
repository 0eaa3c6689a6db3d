"""The runs that a list of workflow files asks for."""

from collections import Counter
from collections.abc import Sequence
from pathlib import Path

from pydantic_core import from_json

from console.simulation.files import reading
from routing.simulation.policy import Policy
from routing.workflows.definition import DEFAULT_NAME, DEFAULT_WORKFLOW, Definition, Version
from routing.workflows.validation import validate
from tickets import limits
from tickets.errors import Invalid
from tickets.vocabulary import Vocabulary

BUILT_IN = Path(DEFAULT_NAME)
# A file may be indented, which the limit on a workflow's size does not count.
LARGEST_FILE_BYTES = 16 * limits.WORKFLOW_BYTES


def read_policies(lists: Sequence[Sequence[Path]], vocabulary: Vocabulary, *, call_remote: bool) -> list[Policy]:
    """Each routing workflow is a run, together with the ticket workflows of its list."""
    stems = Counter(path.stem for path in {path for paths in lists for path in paths})
    policies = []
    for paths in lists or [[]]:
        versions = [Version(p.stem if stems[p.stem] == 1 else str(p), _read(p, vocabulary)) for p in paths]
        extras = [version for version in versions if not version.definition.routes_agents]
        routing = [version for version in versions if version.definition.routes_agents]
        for version in routing or [Version(DEFAULT_NAME, _read(BUILT_IN, vocabulary))]:
            name = " + ".join(each.name for each in (version, *extras))
            policies.append(Policy.of(name, version.definition, extras, call_remote=call_remote))
    return policies


def _read(path: Path, vocabulary: Vocabulary) -> Definition:
    if path == BUILT_IN:
        return validate(DEFAULT_WORKFLOW, vocabulary)
    with reading(path), path.open("rb") as file:
        if len(content := file.read(LARGEST_FILE_BYTES + 1)) > LARGEST_FILE_BYTES:
            raise Invalid(f"Too large: the limit is {limits.WORKFLOW_BYTES // 1024} KB.")
        try:
            raw = from_json(content.decode("utf-8-sig"))
        except ValueError as error:
            raise Invalid(f"This is not JSON in UTF-8: {error}.") from None
        return validate(raw, vocabulary)
