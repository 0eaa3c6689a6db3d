"""Conditions are data. One evaluation answers for a single ticket, or for every category at once."""

import math
import operator
from collections.abc import Callable, Iterable, Mapping
from functools import cached_property, reduce
from typing import Annotated, Any, Literal, Self, TypeVar

from pydantic import Field, PlainValidator, model_validator

from agents.profile import ANY, Profile
from scoring.plugins import Node, fault_at, reference
from tickets.catalog import NO_CATEGORIES, Catalog, Categories, per_catalog
from tickets.text import fold_text
from tickets.vocabulary import Vocabulary

Truth = TypeVar("Truth", bool, Categories)
ORDERINGS = {"lt": operator.lt, "lte": operator.le, "gt": operator.gt, "gte": operator.ge}


def _is_number(value: object) -> bool:
    return isinstance(value, int | float) and not isinstance(value, bool)


def _number(value: Any) -> float:
    """Text counts, since imported files hold nothing else. Anything unreadable is NaN, which equals nothing."""
    try:
        return math.nan if isinstance(value, bool) else float(value)
    except (TypeError, ValueError, OverflowError):
        return math.nan


class Comparison(Node):
    field: str
    op: Literal["is", "in", "exists", "contains", "lt", "lte", "gt", "gte"]
    value: Any = None

    @model_validator(mode="after")
    def value_fits_operator(self) -> Self:
        if self.op == "exists":
            fits, expected = self.value is None, "no value"
        elif self.op == "contains":
            fits, expected = isinstance(self.value, str) and bool(self.value.strip()), "some text"
        elif self.op in ORDERINGS:
            fits, expected = _is_number(self.value) and math.isfinite(_number(self.value)), "a number"
        else:
            fits = isinstance(self.value, list) == (self.op == "in") and all(
                isinstance(item, str | int | float) for item in self.wanted
            )
            expected = "a list of values" if self.op == "in" else "one value"
        if not fits:
            raise fault_at("value", f"The operator {self.op!r} takes {expected}")
        return self

    @cached_property
    def subject(self) -> str:
        """`ticket` or `agent`."""
        return self.field.partition(".")[0]

    @cached_property
    def key(self) -> str:
        """The rest of the field: `language`, `team`, `data.order.total`."""
        return self.field.partition(".")[2]

    @cached_property
    def wanted(self) -> list[Any]:
        return self.value if isinstance(self.value, list) else [self.value]

    def test(self, vocabulary: Vocabulary) -> Callable[[Iterable[Any]], bool]:
        """A test of the field's values. It holds when any value passes, so never for a missing field."""
        if self.op == "exists":
            return lambda values: any(True for _ in values)
        if compare := ORDERINGS.get(self.op):
            return lambda values: any(compare(_number(value), self.value) for value in values)
        if self.op == "contains":
            part = fold_text(self.value)
            return lambda values: any(part in fold_text(str(value)) for value in values)

        def key(value: object) -> str:
            return vocabulary.key(self.key, str(value)) if self.key in vocabulary.kinds else fold_text(str(value))

        texts = set(map(key, self.wanted))
        numbers = {_number(value) for value in self.wanted if _is_number(value)} - {math.nan}
        return lambda values: any(key(v) in texts or (bool(numbers) and _number(v) in numbers) for v in values)

    def in_data(self, data: Mapping[str, Any]) -> list[Any]:
        """The values of a `data.<key>` field. Dots reach into objects, unless a key itself has them."""
        path = self.key.removeprefix("data.")
        found: Any = data
        for part in [path] if path in data else path.split("."):
            found = found.get(part) if isinstance(found, Mapping) else None
        return [value for value in (found if isinstance(found, list) else [found]) if value not in (None, "")]

    def holds_for_agent(self, agent: Profile, vocabulary: Vocabulary) -> bool:
        if self.key.startswith("data."):
            return self.test(vocabulary)(self.in_data(agent.data))
        if self.key == "team":
            return self.test(vocabulary)(agent.teams)
        values = agent.values(self.key)
        return (ANY in values and self.op in ("is", "in") and bool(self.wanted)) or self.test(vocabulary)(values)

    def evaluate(self, leaf: Callable[["Comparison"], Truth], everything: Truth) -> Truth:
        return leaf(self)


def _parse(raw: object) -> "Comparison | All | AnyOf | Not":
    if not isinstance(raw, dict):
        raise ValueError("A condition is an object with 'field' and 'op', or with one of 'all', 'any' and 'not'")
    kinds: dict[str, type[All | AnyOf | Not]] = {"all": All, "any": AnyOf, "not": Not}
    return next((kinds[key] for key in raw if key in kinds), Comparison).model_validate(raw)


Condition = Annotated[Any, PlainValidator(_parse), reference("Condition")]


class All(Node):
    all: list[Condition]

    def evaluate(self, leaf: Callable[[Comparison], Truth], everything: Truth) -> Truth:
        return reduce(operator.and_, (part.evaluate(leaf, everything) for part in self.all), everything)


class AnyOf(Node):
    any: list[Condition]

    def evaluate(self, leaf: Callable[[Comparison], Truth], everything: Truth) -> Truth:
        nothing = everything ^ everything
        return reduce(operator.or_, (part.evaluate(leaf, everything) for part in self.any), nothing)


class Not(Node):
    negated: Condition = Field(alias="not")

    def evaluate(self, leaf: Callable[[Comparison], Truth], everything: Truth) -> Truth:
        excluded: Truth = self.negated.evaluate(leaf, everything)
        return everything ^ excluded


@per_catalog
def _passing(catalog: Catalog, comparison: Comparison) -> Categories:
    return catalog.where(comparison.key, comparison.test(catalog.vocabulary))


def select(condition: Condition | None, catalog: Catalog, agent: Profile) -> Categories:
    """The categories for which a condition holds, for this agent. No condition holds for all."""

    def leaf(comparison: Comparison) -> Categories:
        if comparison.subject == "ticket":
            return _passing(catalog, comparison)
        return catalog.everything if comparison.holds_for_agent(agent, catalog.vocabulary) else NO_CATEGORIES

    return catalog.everything if condition is None else condition.evaluate(leaf, catalog.everything)
