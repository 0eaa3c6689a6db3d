"""The attributes that exist, and what their values mean."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from typing import NamedTuple

from django.db.models import Q

from tickets.errors import Fault, Invalid, path_of
from tickets.models import Attribute, AttributeValue
from tickets.revisions import current_revisions
from tickets.text import fold

Labels = Mapping[str, Sequence[str]]
"""Values by attribute, as people wrote them."""
Attributes = Mapping[str, frozenset[str]]
"""Values by attribute, as they compare: folded, with aliases resolved."""
Shown = dict[str, str | list[str]]
"""Values by attribute, as users see them: a list where several are allowed."""


class Kind(NamedTuple):
    multiple: bool = False
    matched: bool = True


@dataclass(frozen=True, eq=False)
class Vocabulary:
    kinds: Mapping[str, Kind]
    # Both by (attribute, folded value). Aliases are resolved on reading, so adding one rewrites no ticket.
    aliases: Mapping[tuple[str, str], str] = field(default_factory=dict)
    response_seconds: Mapping[tuple[str, str], float] = field(default_factory=dict)

    @cached_property
    def matched(self) -> frozenset[str]:
        return frozenset(name for name, kind in self.kinds.items() if kind.matched)

    def label(self, name: str, value: str) -> str:
        return self.aliases.get((name, fold(value)), value)

    def key(self, name: str, value: str) -> str:
        return fold(self.label(name, value))

    def keys(self, labels: Labels) -> Attributes:
        return {
            name: frozenset([self.key(name, value) for value in values])
            for name, values in labels.items()
            if values and name in self.kinds
        }

    def shown(self, labels: Labels) -> Shown:
        shown: Shown = {}
        for name, kind in self.kinds.items():
            if values := labels.get(name):
                distinct = list(dict.fromkeys([self.label(name, value) for value in values]))
                shown[name] = distinct if kind.multiple or len(distinct) > 1 else distinct[0]
        return shown

    def response_target(self, labels: Labels) -> float | None:
        """The tightest target among a ticket's values."""
        if not self.response_seconds:
            return None
        pairs = ((name, self.key(name, value)) for name, values in labels.items() for value in values)
        return min((self.response_seconds[pair] for pair in pairs if pair in self.response_seconds), default=None)

    def unknown(self, names: Iterable[str], *path: str | int) -> list[Fault]:
        return [
            Fault(path_of(*path, name), f"Unknown attribute. The attributes are: {', '.join(self.kinds)}.")
            for name in names
            if name not in self.kinds
        ]

    def faults(self, labels: Labels, *path: str | int) -> list[Fault]:
        """Why a ticket could not have these values."""
        faults = []
        for name, values in labels.items():
            if name not in self.kinds:
                faults += self.unknown([name], *path)
            elif len(values) > 1 and not self.kinds[name].multiple and len(self.keys({name: values})[name]) > 1:
                faults.append(Fault(path_of(*path, name), "This attribute takes one value, not several."))
        return faults


DEFAULT_VOCABULARY = Vocabulary(
    {
        "language": Kind(),
        "country": Kind(),
        "type": Kind(),
        "segment": Kind(multiple=True),
        "priority": Kind(matched=False),
        "channel": Kind(matched=False),
    }
)


@lru_cache(maxsize=2)
def vocabulary_at(revision: int) -> Vocabulary:
    notable = AttributeValue.objects.filter(Q(alias_of__isnull=False) | Q(response_seconds__isnull=False))
    rows = list(notable.values_list("attribute__name", "key", "alias_of__label", "response_seconds"))
    return Vocabulary(
        {row.name: Kind(row.multiple, row.matched) for row in Attribute.objects.all()},
        aliases={(name, key): label for name, key, label, _ in rows if label is not None},
        # A value's own target comes last, and so wins over that of an alias.
        response_seconds={
            (name, fold(label or key)): seconds
            for name, key, label, seconds in sorted(rows, key=lambda row: row[2] is None)
            if seconds is not None
        },
    )


def current_vocabulary() -> Vocabulary:
    return vocabulary_at(current_revisions().attributes)


def record_values(pairs: Iterable[tuple[str, str]]) -> dict[tuple[str, str], AttributeValue]:
    """The row for each (attribute, value), by (attribute, folded value). The first spelling seen stays."""
    first: dict[tuple[str, str], str] = {}
    for name, value in pairs:
        first.setdefault((name, fold(value)), value)
    if not first:
        return {}
    ids = dict(Attribute.objects.values_list("name", "id"))
    for name in {name for name, _ in first} - ids.keys():
        raise Invalid("This attribute has just been deleted.", path_of("attributes", name))
    AttributeValue.objects.bulk_create(
        # Sorted, so that two writers wait for each other in one order and cannot deadlock.
        [AttributeValue(attribute_id=ids[name], key=key, label=first[name, key]) for name, key in sorted(first)],
        ignore_conflicts=True,
        batch_size=5_000,
    )
    rows = AttributeValue.objects.filter(key__in={key for _, key in first}).select_related("attribute")
    return {(row.attribute.name, row.key): row for row in rows}
