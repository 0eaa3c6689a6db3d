"""A sheet with its header found and its columns understood: rows of values, by field."""

import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from functools import lru_cache
from itertools import islice
from pathlib import Path
from typing import Any

from console.imports import limits
from console.imports.columns import DATA, IGNORE, Column, Field, choices, columns_of, listed, plain, target_named
from console.imports.dates import DateReader, orders_of
from console.imports.options import Options
from console.imports.sheet import SEPARATORS, Progress, Sheet
from tickets.errors import Fault, Invalid
from tickets.text import fold

Values = dict[str, Any]
"""By field or `data.KEY`, without empty cells. A field that takes several values has a list."""
Reader = Callable[[str], Any]

DATE_ORDER = "Date order"
_NOTE = re.compile(r"\s|^\W+$|^#\D")
_TOTAL = re.compile(r"(grand |sub)?totals?\b[\s\d:]*(\(.*\))?", re.IGNORECASE)


class Table:
    """Opening one reads only the top of the file, and leaves faults in the columns to `records`."""

    def __init__(self, path: Path | str, fields: Sequence[Field], options: Options) -> None:
        self.sheet, self.options = Sheet(Path(path), options), options
        self.separator, self.header_row, self.headers = self._find_header(fields)
        self.fields = {field.name: field for field in fields}
        self.columns, self.column_faults = columns_of(self.headers, fields, options)
        self._faults: dict[tuple[str, str], tuple[int, int]] = {}
        self.must_be_empty: list[int] = []
        self._nulls = {"", *(text.strip() for text in options.nulls)}
        for _, cells in islice(self.rows(), 200):
            for column in self.columns:
                if not column.example and (text := cells[column.positions[0]]) not in self._nulls:
                    column.example = text[:60]

    def _find_header(self, fields: Sequence[Field]) -> tuple[str, int, list[str]]:
        """The separator and the row that name the fields best. What stands above is a title."""
        known = {plain(name): field.required for field in fields for name in (field.name, *field.headers)}
        known |= {plain(header): known.get(plain(name), False) for header, name in self.options.columns.items()}
        best: tuple[tuple[int, ...], str, int, list[str]] | None = None
        for separator in "," if self.sheet.is_workbook else SEPARATORS:
            try:
                for number, cells in islice(self.sheet.rows(separator, strict=False), limits.ROWS_ABOVE_HEADER + 1):
                    found = [known[name] for cell in cells[: limits.COLUMNS] if (name := plain(cell[:200])) in known]
                    width = sum(map(bool, cells))
                    rank = (any(found), min(len(found), 2), min(width, 2) if found else width, -number, len(found))
                    if best is None or rank > best[0]:
                        best = rank, separator, number, cells
            except Invalid:
                if best is None:
                    raise
        if best is None:
            raise Invalid("The file is empty.")
        if len(best[3]) > limits.COLUMNS:
            raise Invalid(f"The file has more than {limits.COLUMNS:,} columns.", f"Row {best[2]}")
        if any("\x00" in header for header in best[3]):
            raise Invalid("The file holds NUL characters. If it is UTF-16 text, give --encoding utf-16-le.")
        return best[1:]

    @property
    def format(self) -> str:
        kind = f"{self.sheet.encoding} text separated by {SEPARATORS[self.separator]}"
        return f"{'a workbook' if self.sheet.is_workbook else kind}, with the header in row {self.header_row}"

    def has(self, target: str) -> bool:
        return any(column.target == target for column in self.columns)

    def rows(self, progress: Progress | None = None) -> Iterator[tuple[int, list[str]]]:
        """The rows below the header, at least as wide as it. Joined exports repeat the header."""
        width = len(self.headers)
        for number, cells in self.sheet.rows(self.separator, progress):
            if number > self.header_row and cells != self.headers:
                yield number, cells if len(cells) >= width else cells + [""] * (width - len(cells))

    def refuse(self, row: int, target: str, cause: str) -> None:
        """Notes a fault. `records` raises them together at its end, unless there are too many to go on."""
        # Repeats are only counted, so that one unknown status does not hide the next.
        first, repeats = self._faults.get((target, cause), (row, -1))
        self._faults[target, cause] = first, repeats + 1
        if len(self._faults) >= limits.FAULTS_SHOWN:
            self.raise_faults(Fault("", f"Stopped looking after {len(self._faults)} faults."))

    def records(self, progress: Progress | None = None) -> Iterator[tuple[int, Values]]:
        """The good rows. Raises Invalid at the end if any was bad, so act on none before then."""
        self._faults = {}
        plan = self._plan()
        required = [name for name, field in self.fields.items() if field.required]
        width, nulls = len(self.headers), self._nulls
        for number, cells in self.rows(progress):
            if (len(cells) > width or not all(cells)) and self._is_stray(number, cells):
                continue
            values: Values = {}
            is_good = True
            for position, target, read, keeps_empty in plan:
                if (text := cells[position]) in nulls and not keeps_empty:
                    continue
                try:
                    if (value := read("" if text in nulls else text) if read else text) is not None:
                        values[target] = _joined(values[target], value) if target in values else value
                except ValueError as error:
                    self.refuse(number, target, str(error))
                    is_good = False
            if is_good and self._has_all(number, values, required):
                yield number, values
        self.raise_faults()

    def raise_faults(self, *more: Fault) -> None:
        faults = []
        for (target, cause), (row, repeats) in sorted(self._faults.items(), key=lambda item: item[1]):
            headers = [column.header for column in self.columns if target and column.target == target]
            where = f", column {listed(headers)}" if headers else ""
            others = f", and {repeats:,} more like it" if repeats else ""
            faults.append(Fault(f"Row {row}{where}{others}", cause))
        if faults:
            raise Invalid.of([*faults, *more])

    def _has_all(self, number: int, values: Values, required: Sequence[str]) -> bool:
        for name in required:
            if name not in values:
                self.refuse(number, name, f"The cell is empty, and every row needs its {name}.")
                return False
        return True

    def _is_stray(self, number: int, cells: list[str]) -> bool:
        if any(cells[len(self.headers) :]):
            cause = f"It has more cells than the header's {len(self.headers)}. Put quotes around text that holds"
            self.refuse(number, "", f"{cause} {SEPARATORS[self.separator]}.")
            return True
        is_alone = len(cells) > 1 and not any(cells[1:]) and _NOTE.search(cells[0])
        if is_alone or _TOTAL.fullmatch(cells[0]):
            self.refuse(number, "", f"{cells[0][:60]!r} looks like a note or a total. Remove the row, or fill it in.")
            return True
        return False

    def _plan(self) -> list[tuple[int, str, Reader | None, bool]]:
        """For each cell that is read: its position, target and reader, and whether emptiness is mapped to a value."""
        faults, fields = list(self.column_faults), list(self.fields.values())
        for field in fields:
            if field.required and not self.has(field.name):
                cause = f"No column holds the {field.name}. Name one with --map COLUMN={field.name}."
                faults.append(Fault(f"Row {self.header_row}", f"{cause} The columns are: {listed(self.headers)}."))
        replacements: dict[str, dict[str, str]] = {}
        for (name, old), new in self.options.values.items():
            if self.has(target := target_named(name, "", fields)):
                replacements.setdefault(target, {})[fold(old)] = new
            elif not self.options.shared:
                faults.append(Fault("--map-value", f"No column is read as {name!r}. {choices(name, fields)}"))
        if faults:
            raise Invalid.of(faults[: limits.FAULTS_SHOWN])

        plan: list[tuple[int, str, Reader | None, bool]] = [(at, "", _unnamed, False) for at in self.must_be_empty]
        for column in self.columns:
            if column.target not in ("", IGNORE):
                changes = replacements.get(column.target, {})
                read = self._reader(column, changes)
                plan += [(position, column.target, read, "" in changes) for position in column.positions]
        return plan

    def _reader(self, column: Column, changes: dict[str, str]) -> Reader | None:
        field = self.fields.get(column.target) or Field(column.target)
        parse = self._date_reader(column) if field.is_date else field.parse
        repeats = sum(len(other.positions) for other in self.columns if other.target == column.target) > 1

        def one(text: str) -> Any:
            text = changes.get(fold(text), text)
            return (parse(text) if parse else text) if text else None

        def several(text: str) -> list[Any] | None:
            parts = [changes.get(fold(part), part) for part in map(str.strip, text.split("|")) if part or not text]
            texts = [piece.strip() for part in parts for piece in part.split("|")]
            return [parse(piece) if parse else piece for piece in texts if piece not in self._nulls] or None

        if field.several:
            return lru_cache(maxsize=4_096)(several)
        if repeats and column.target.startswith(f"{DATA}."):
            return lambda text: [value] if (value := one(text)) else None
        return one if changes else parse

    def _date_reader(self, column: Column) -> DateReader:
        if self.options.day_first is None:
            reader = DateReader(self.options.zone, *self._date_order(column))
        else:
            reader = DateReader(self.options.zone, self.options.day_first, "as you chose")
        order = f"{reader.order}, {reader.reason}; " if reader.reason else ""
        column.note = f"{order}times without a zone are {reader.zone}"
        return reader

    def _date_order(self, column: Column) -> tuple[bool | None, str]:
        """The first date that can be read only one way decides for the whole column."""
        question = None
        with suppress(Invalid):  # A broken row is reported in its turn.
            for number, cells in self.rows():
                for text in (cells[position] for position in column.positions):
                    if len(orders := orders_of(text)) == 1:
                        return next(iter(orders)), f"as {text!r} in row {number} shows"
                    if orders and not question:
                        either = " or ".join(f"{day.day} {day:%B %Y}" for day in orders.values())
                        question = f"{text!r} in row {number}, column {column.header!r}, may be {either}"
        if question:
            cause = f"{question}, and no other row tells. Choose --day-first or --month-first."
            raise Invalid(cause, DATE_ORDER)
        return None, ""


def _unnamed(text: str) -> None:
    raise ValueError(f"{text[:60]!r} stands in a column with no header. Give it one, or use --map COLUMN=ignore.")


def _joined(first: Any, second: Any) -> Any:
    """Two columns hold one field."""
    if isinstance(first, list):
        return first + second
    if first != second:
        raise ValueError(f"It takes one value, but has both {str(first)[:60]!r} and {str(second)[:60]!r}.")
    return first


def data_in(values: Values, keys: Sequence[tuple[str, str]]) -> dict[str, Any]:
    return {key: values[target] for target, key in keys if target in values}


def data_keys(table: Table) -> list[tuple[str, str]]:
    """Each target under `data`, with its key."""
    return [(c.target, c.target.partition(".")[2]) for c in table.columns if c.target.startswith(f"{DATA}.")]
