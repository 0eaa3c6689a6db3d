"""The runs that a list of workflow files asks for."""

from collections import Counter
from collections.abc import Sequence
from pathlib import Path

from console.simulation.files import reading
from routing.simulation.policy import Policy
from routing.workflows.definition import DEFAULT_NAME, DEFAULT_WORKFLOW, Definition, Version
from routing.workflows.validation import FILE_BYTES, read_json, validate
from tickets.vocabulary import Vocabulary

BUILT_IN = Path(DEFAULT_NAME)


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
        return validate(read_json(file.read(FILE_BYTES + 1)), vocabulary)
