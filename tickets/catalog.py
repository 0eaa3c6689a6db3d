"""Every category, indexed in memory, so that "which categories...?" is set algebra and not a query."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable
from dataclasses import dataclass, field, replace
from functools import wraps
from typing import Any, Concatenate, ParamSpec, TypeVar

from pyroaring import FrozenBitMap

from tickets.text import fold
from tickets.vocabulary import Attributes, Labels, Shown, Vocabulary

Categories = FrozenBitMap
"""A set of category ids."""
Identity = frozenset[tuple[str, str]]

NO_CATEGORIES = Categories()
NO_VALUES: frozenset[str] = frozenset()
# A few entries an agent, so this holds a floor of some ten thousand.
MEMO_ENTRIES = 150_000

Arguments = ParamSpec("Arguments")
Result = TypeVar("Result")


def identity(labels: Labels) -> Identity:
    """Equal for two tickets exactly when they belong to one category."""
    return frozenset([(name, fold(value)) for name, values in labels.items() for value in values])


def union(sets: Iterable[Categories]) -> Categories:
    return Categories.union(NO_CATEGORIES, NO_CATEGORIES, *sets)


@dataclass(frozen=True, eq=False)
class Catalog:
    """A snapshot: `extended` returns a new one, so a request never sees its categories change."""

    vocabulary: Vocabulary
    revision: int = 0
    everything: Categories = NO_CATEGORIES
    by_values: dict[str, dict[frozenset[str], Categories]] = field(default_factory=dict)
    # These four only grow, so snapshots share them.
    ids: dict[Identity, int] = field(default_factory=dict)
    labels: dict[int, Labels] = field(default_factory=dict)
    attributes: dict[int, Attributes] = field(default_factory=dict)
    shown: dict[int, Shown] = field(default_factory=dict)
    memo: dict[Hashable, Any] = field(default_factory=dict)

    def extended(self, categories: Iterable[tuple[int, Labels]], revision: int = 0) -> "Catalog":
        added = []
        members: defaultdict[tuple[str, frozenset[str]], list[int]] = defaultdict(list)
        for category, labels in categories:
            added.append(category)
            self.labels[category] = labels
            self.attributes[category] = attributes = self.vocabulary.keys(labels)
            self.shown[category] = self.vocabulary.shown(labels)
            self.ids[identity(labels)] = category
            for name in self.vocabulary.kinds:
                members[name, attributes.get(name, NO_VALUES)].append(category)
        by_values = {name: dict(self.by_values.get(name, {})) for name in self.vocabulary.kinds}
        for (name, values), ids in members.items():
            by_values[name][values] = by_values[name].get(values, NO_CATEGORIES) | Categories(ids)
        everything = self.everything | Categories(added)
        return replace(self, revision=revision, everything=everything, by_values=by_values, memo={})

    def where(self, name: str, test: Callable[[frozenset[str]], bool]) -> Categories:
        """The categories whose values for one attribute, possibly none, pass a test."""
        by_values = self.by_values.get(name) or {NO_VALUES: self.everything}
        return union([categories for values, categories in by_values.items() if test(values)])

    def having(self, name: str, keys: Iterable[str]) -> Categories:
        wanted = frozenset(keys)
        return self.where(name, lambda values: not wanted.isdisjoint(values))


def per_catalog(
    function: Callable[Concatenate[Catalog, Arguments], Result],
) -> Callable[Concatenate[Catalog, Arguments], Result]:
    """Cache a function of a catalog and hashable positional arguments, for as long as that catalog lives."""

    @wraps(function)
    def remembered(catalog: Catalog, /, *args: Arguments.args, **kwargs: Arguments.kwargs) -> Result:
        key = (function, *args)
        result: Result | None = catalog.memo.get(key)
        if result is None:
            if len(catalog.memo) >= MEMO_ENTRIES:
                catalog.memo.clear()
            result = catalog.memo[key] = function(catalog, *args, **kwargs)
        return result

    return remembered
