"""What the user may say about a file, and how a command takes it."""

from argparse import ArgumentParser
from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import UTC, tzinfo
from typing import Any
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError

from console.imports import limits
from tickets.errors import Invalid


@dataclass(frozen=True)
class Options:
    columns: Mapping[str, str] = field(default_factory=dict)
    """The field, by header."""
    values: Mapping[tuple[str, str], str] = field(default_factory=dict)
    """The replacement, by (field, value)."""
    nulls: tuple[str, ...] = ()
    zone: tzinfo = UTC
    day_first: bool | None = None
    encoding: str | None = None
    sheet: str | None = None
    most_rows: int = limits.ROWS
    shared: bool = False
    """These options serve several files, so a mapping that does not fit one of them is no fault."""


def add_reading_arguments(parser: ArgumentParser) -> None:
    def repeatable(flag: str, metavar: str, text: str) -> None:
        parser.add_argument(flag, action="append", default=[], metavar=metavar, help=f"{text} Repeatable.")

    repeatable("--map", "COLUMN=FIELD", "Read a column as a field, an attribute, 'data' or 'ignore'.")
    repeatable("--map-value", "FIELD:FROM=TO", "Replace a value.")
    repeatable("--null", "TEXT", "Read this text as an empty cell.")
    parser.add_argument("--timezone", default="UTC", help="The zone of times that name none. Default: UTC.")
    order = parser.add_mutually_exclusive_group()
    order.add_argument("--day-first", action="store_true", help="01/02/2026 is 1 February.")
    order.add_argument("--month-first", action="store_true", help="01/02/2026 is 2 January.")
    parser.add_argument("--encoding", help="For text that is not UTF-8, UTF-16 or Windows-1252, such as cp932.")
    parser.add_argument("--sheet", help="The sheet to read, in a workbook that has several.")


def options_from(arguments: Mapping[str, Any], *, shared: bool = False) -> Options:
    """From the arguments that `add_reading_arguments` declares."""
    return Options(
        columns=dict(map(_column_mapping, arguments["map"])),
        values=dict(map(value_mapping, arguments["map_value"])),
        nulls=tuple(arguments["null"]),
        zone=zone_named(arguments["timezone"]),
        day_first=True if arguments["day_first"] else False if arguments["month_first"] else None,
        encoding=arguments["encoding"],
        sheet=arguments["sheet"],
        shared=shared,
    )


def _column_mapping(text: str) -> tuple[str, str]:
    column, _, name = text.rpartition("=")
    if not column.strip() or not name.strip():
        raise Invalid(f"Write {text!r} as COLUMN=FIELD, such as number=id.", "--map")
    return column.strip(), name.strip()


def value_mapping(text: str) -> tuple[tuple[str, str], str]:
    name, _, change = text.partition(":")
    old, equals, new = change.rpartition("=")
    if not equals:
        raise Invalid(f"Write {text!r} as FIELD:FROM=TO, such as status:Parked=paused.", "--map-value")
    return (name.strip(), old.strip()), new.strip()


def zone_named(name: str) -> tzinfo:
    try:
        return ZoneInfo(name)
    except (ZoneInfoNotFoundError, ValueError, OSError):
        raise Invalid(f"There is no time zone {name!r}. Use a name such as Europe/Berlin.", "--timezone") from None
