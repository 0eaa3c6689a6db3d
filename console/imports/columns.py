"""Which column holds which field."""

import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from difflib import get_close_matches
from typing import Any

from console.imports.options import Options
from tickets.errors import Fault
from tickets.text import fold_text
from tickets.vocabulary import Vocabulary

DATA, IGNORE = "data", "ignore"


@dataclass(frozen=True)
class Field:
    name: str
    parse: Callable[[str], Any] | None = None
    """Turns a value's text into the value, or raises ValueError with the cause."""
    headers: Sequence[str] = ()
    """What helpdesks call it, the surest first."""
    required: bool = False
    several: bool = False
    is_date: bool = False
    attribute: str = ""


@dataclass
class Column:
    """Every column of one header: Jira repeats a header for each value."""

    header: str
    positions: list[int]
    target: str = ""
    """A field's name, `data.KEY`, `ignore`, or nothing if the column is unknown."""
    note: str = ""
    example: str = ""


def plain(text: str) -> str:
    """The form in which headers and status words compare: `Created At`, `created_at` and `createdAt` are one."""
    folded = fold_text(text)
    inner = re.fullmatch(r"custom field \((.+)\)", folded)
    return re.sub(r"[\s_\-.:*'’#\u200b]", "", inner[1] if inner else folded) or folded


def attribute_fields(
    vocabulary: Vocabulary, own: Iterable[Field], parse: Callable[[str], Any] | None, headers: dict[str, Sequence[str]]
) -> list[Field]:
    """An attribute that shares its name with a field goes by `attributes.NAME`."""
    taken = {DATA, IGNORE, *(field.name for field in own)}
    return [
        Field(f"attributes.{n}" if n in taken else n, parse, headers.get(n, ()), several=True, attribute=n)
        for n in vocabulary.kinds
    ]


def columns_of(headers: Sequence[str], fields: Sequence[Field], options: Options) -> tuple[list[Column], list[Fault]]:
    """The user's mapping comes first, then a field's own name, then what helpdesks call it."""
    by_header: dict[str, Column] = {}
    for position, written in enumerate(headers):
        header = written or f"column {position + 1}"
        by_header.setdefault(fold_text(header), Column(header, [])).positions.append(position)
    columns = list(by_header.values())
    alike: dict[str, list[Column]] = {}
    for column in columns:
        alike.setdefault(plain(column.header), []).append(column)

    faults = []
    for header, name in options.columns.items():
        exact = by_header.get(fold_text(header))
        chosen = [exact] if exact else alike.get(plain(header), [])
        if not chosen:
            faults.append(Fault("--map", f"There is no column {header!r}. The columns are: {listed(headers)}."))
        for column in chosen:
            column.target = target_named(name, column.header, fields)
            if not column.target:
                faults.append(Fault("--map", f"There is no field {name!r}. {choices(name, fields)}"))

    for names_of in (lambda field: [field.name], lambda field: field.headers):
        taken = {column.target for column in columns}
        for field in (field for field in fields if field.name not in taken):
            free = ([c for c in alike.get(plain(name), ()) if not c.target] for name in names_of(field))
            for column in next(filter(None, free), ()):
                column.target = field.name
    for column in columns:
        if not column.target and column.header.lower().startswith(f"{DATA}."):
            column.target = target_named(column.header, column.header, ())
    return columns, [] if options.shared else faults


def target_named(name: str, header: str, fields: Sequence[Field]) -> str:
    kind, _, key = name.partition(".")
    if kind.lower() == DATA:
        return f"{DATA}.{key or header}"
    if name.lower() == IGNORE:
        return IGNORE
    names = {plain(f"attributes.{f.attribute}"): f.name for f in fields if f.attribute}
    names |= {plain(field.name): field.name for field in fields} | {field.name: field.name for field in fields}
    return names.get(name) or names.get(plain(name), "")


def choices(wrong: str, fields: Sequence[Field]) -> str:
    names = [field.name for field in fields]
    close = get_close_matches(fold_text(wrong)[:100], names, n=1)
    return (f"Did you mean {close[0]!r}? " if close else "") + f"The fields are: {', '.join([*names, DATA, IGNORE])}."


def listed(texts: Sequence[str], most: int = 30) -> str:
    return ", ".join(repr(text[:60]) for text in texts[:most]) + (" and more" if len(texts) > most else "")
