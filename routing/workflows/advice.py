"""Warnings: what is allowed in a workflow, but probably not meant."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import chain, combinations, islice, product

from agents.profile import Profile
from routing.steps.prioritize import Prioritize, PriorityGroup
from routing.steps.ticket import Set
from routing.workflows.definition import DEFAULT_WORKFLOW, Definition
from routing.workflows.validation import nodes
from scoring.conditions import Comparison, select
from tickets.catalog import Catalog, union
from tickets.errors import Fault, path_of
from tickets.models import AttributeValue
from tickets.vocabulary import Vocabulary

# Past this many imagined tickets, a group is given the benefit of the doubt.
MOST_CASES = 500
_NOBODY = Profile(0, "")
_ANOTHER_VALUE = "\x00"


def warnings_for(definition: Definition, vocabulary: Vocabulary) -> list[Fault]:
    found = list(_unseen_values(definition, vocabulary))
    for path, node in nodes(definition):
        if isinstance(node, Prioritize):
            found += _group_warnings(path, node, vocabulary)
    return found


def _unseen_values(definition: Definition, vocabulary: Vocabulary) -> Iterator[Fault]:
    asked = list(_values_asked_for(definition, vocabulary))
    keys = {vocabulary.key(name, value) for _, name, value in asked}
    seen = set(AttributeValue.objects.filter(key__in=keys).values_list("attribute__name", "key"))
    seen.update(_values_set_by(definition, vocabulary), _values_of_a_fresh_install(vocabulary))
    for path, name, value in asked:
        if (name, vocabulary.key(name, value)) not in seen:
            yield Fault(f"{path}.value", f"No ticket or skill has the {name} {value!r}.")


def _values_asked_for(definition: Definition, vocabulary: Vocabulary) -> Iterator[tuple[str, str, str]]:
    """Each as the path of its comparison, the attribute and the value."""
    for path, node in nodes(definition):
        if isinstance(node, Comparison) and node.op in ("is", "in") and node.key in vocabulary.kinds:
            yield from ((path, node.key, str(value)) for value in node.wanted)


def _values_set_by(definition: Definition, vocabulary: Vocabulary) -> Iterator[tuple[str, str]]:
    for step in definition.step_at.values():
        if isinstance(step, Set):
            for labels in (step.attributes, step.add):
                yield from ((name, key) for name, keys in vocabulary.keys(labels).items() for key in keys)


def _values_of_a_fresh_install(vocabulary: Vocabulary) -> Iterator[tuple[str, str]]:
    """What the default workflow asks for is no slip, until the attribute turns out to have other values."""
    for _, name, value in _values_asked_for(Definition.model_validate(DEFAULT_WORKFLOW), vocabulary):
        if not AttributeValue.objects.filter(attribute__name=name).exists():
            yield name, vocabulary.key(name, value)


def _group_warnings(prefix: str, step: Prioritize, vocabulary: Vocabulary) -> Iterator[Fault]:
    enabled = [(at, group) for at, group in enumerate(step.groups) if group.enabled]
    if not enabled:
        yield Fault(f"{prefix}.groups", "Every group is switched off, so nobody gets a ticket.")
    for place, (at, group) in enumerate(enabled):
        path = path_of(prefix, "groups", at)
        if group.relax and any(not later.relax for _, later in enabled[place:]):
            yield Fault(path, "This group relaxes skills, yet stands above groups that demand them.")
        wider = [earlier for _, earlier in enabled[:place] if _admits_all_of(earlier, group)]
        if _is_empty(group, [], vocabulary):
            yield Fault(path, "This group can never match: no ticket can meet its condition.")
        elif any(g.when is None for g in wider) or (wider and _is_empty(group, wider, vocabulary)):
            yield Fault(path, "This group can never match: groups above it take all of its tickets.")


def _admits_all_of(earlier: PriorityGroup, group: PriorityGroup) -> bool:
    """Conditions aside."""
    due = earlier.due_within_seconds
    return (
        (earlier.min_wait_seconds or 0) <= (group.min_wait_seconds or 0)
        and (due is None or (group.due_within_seconds is not None and group.due_within_seconds <= due))
        and set(earlier.relax) >= set(group.relax)
    )


def _is_empty(group: PriorityGroup, above: Sequence[PriorityGroup], vocabulary: Vocabulary) -> bool:
    """Tries a ticket for every way of combining the values that the conditions mention."""
    mentioned: defaultdict[str, set[str]] = defaultdict(lambda: {_ANOTHER_VALUE})
    for _, node in nodes([each.when for each in (group, *above)]):
        if isinstance(node, Comparison):
            if node.subject != "ticket" or node.op not in ("is", "in", "exists"):
                return False
            mentioned[node.key].update(str(value) for value in node.wanted if value is not None)

    def choices(name: str) -> list[tuple[str, ...]]:
        most = len(mentioned[name]) if vocabulary.kinds[name].multiple else 1
        subsets = chain.from_iterable(combinations(mentioned[name], size) for size in range(most + 1))
        return list(islice(subsets, MOST_CASES + 1))

    cases = list(islice(product(*map(choices, mentioned)), MOST_CASES + 1))
    if len(cases) > MOST_CASES:
        return False
    catalog = Catalog(vocabulary).extended(enumerate(dict(zip(mentioned, case, strict=True)) for case in cases))
    return not select(group.when, catalog, _NOBODY) - union(select(g.when, catalog, _NOBODY) for g in above)
