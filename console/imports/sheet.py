"""A CSV file or a workbook, as numbered rows of text."""

import csv
import re
import shutil
import subprocess
import sys
import weakref
import zipfile
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial
from io import TextIOWrapper
from pathlib import Path
from tempfile import NamedTemporaryFile
from typing import IO, TextIO

import charset_normalizer

from console.imports import limits, workbook
from console.imports.options import Options
from tickets.errors import Invalid

SEPARATORS = {",": "commas", ";": "semicolons", "\t": "tabs", "|": "bars"}
Progress = Callable[[float], None]
"""Is told what share of the work is done."""

_ZIP, _OLD_EXCEL = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"
_BLOCK = 2**20
_ENCODINGS = ["utf_8", "utf_32", "utf_16", "cp1252"]
_ANOTHER_SCRIPT = re.compile(rb"[\xc0-\xff]{4}")  # No Western word has four accents in a row.


class Sheet:
    """Holds no rows, so that it can be read any number of times in constant memory."""

    def __init__(self, path: Path, options: Options) -> None:
        self.path, self.most_rows = path, options.most_rows
        try:
            if path.exists() and not path.is_file() and not path.is_dir():  # A pipe can be read only once.
                with path.open("rb") as pipe, self._scratch() as copy:
                    shutil.copyfileobj(pipe, copy)
            if self.path.stat().st_size > limits.FILE_BYTES:
                raise Invalid(f"The file is larger than {limits.FILE_BYTES >> 20:,} MB. Split it.")
            with self.path.open("rb") as file:
                self.is_workbook = file.read(4) in (_ZIP, _OLD_EXCEL)
        except OSError as error:
            raise Invalid(f"Cannot read {path}: {error.strerror}.") from None
        if self.is_workbook:
            source = self.path
            with self._scratch() as text:
                _convert(source, options.sheet, text)
        self.encoding = "utf-8" if self.is_workbook else options.encoding or _encoding_of(self.path)

    def _scratch(self) -> IO[bytes]:
        """A file that stands in for the user's from now on."""
        file = NamedTemporaryFile(prefix="ticket-router-", delete=False)  # noqa: SIM115
        self.path = Path(file.name)
        weakref.finalize(self, self.path.unlink, missing_ok=True)
        return file

    def rows(
        self, separator: str, progress: Progress | None = None, *, strict: bool = True
    ) -> Iterator[tuple[int, list[str]]]:
        """Those that are not empty, numbered as a spreadsheet shows them."""
        number, last, size = 0, self.most_rows + limits.ROWS_ABOVE_HEADER + 1, self.path.stat().st_size
        try:
            with self.path.open("rb") as raw, TextIOWrapper(raw, self.encoding, newline="") as file:
                reader = csv.reader(_lines(file), delimiter=separator, skipinitialspace=True, strict=strict)
                for number, row in enumerate(reader, 1):
                    if any(cells := list(map(str.strip, row))):
                        yield number, cells
                    elif last < limits.ROWS:
                        last += 1  # A spreadsheet may save a million empty rows.
                    if number > last:
                        raise Invalid(f"The file has more than {self.most_rows:,} rows. Split it.")
                    if progress and not number % 2_000:
                        progress(raw.tell() / size)
        except csv.Error as error:
            cause = f"A quotation mark is misplaced or never closed, or a cell is too long ({error})."
            raise Invalid(cause, f"Row {number + 1}") from None
        except UnicodeError:
            cause = f"The text is not {self.encoding} throughout. Save it as UTF-8, or give its --encoding."
            raise Invalid(cause, f"Row {number + 1} or later") from None
        except LookupError:
            raise Invalid(f"There is no text encoding {self.encoding!r}.", "--encoding") from None


def _lines(file: TextIO) -> Iterator[str]:
    for line in iter(partial(file.readline, limits.LINE_LENGTH), ""):
        if len(line) == limits.LINE_LENGTH:
            raise csv.Error(f"a line has more than {limits.LINE_LENGTH:,} characters")
        yield line.removeprefix("\ufeff")


def _encoding_of(path: Path) -> str:
    with path.open("rb") as file:
        # Only bytes outside ASCII tell encodings apart, and the first may come late in a large file.
        sample = next((block for block in iter(partial(file.read, _BLOCK), b"") if not block.isascii()), b"")
        while sample and not sample[-2:].isascii() and len(sample) < 2 * _BLOCK and (more := file.read(4)):
            sample += more  # So that no character is cut in two.
    # The surest that fits, and not the one that looks tidiest: that reads a short UTF-8 "€5" as Windows-1252.
    matches = charset_normalizer.from_bytes(sample, threshold=100, cp_isolation=_ENCODINGS, preemptive_behaviour=False)
    fitting = {name for match in matches for name in match.could_be_from_charset}
    for name in _ENCODINGS:
        if name in fitting and not (name == "cp1252" and _ANOTHER_SCRIPT.search(sample)):
            return name.replace("_", "-")
    raise Invalid("This is no workbook, nor text in UTF-8, UTF-16 or Windows-1252. If it is text, give its --encoding.")


def _convert(path: Path, sheet: str | None, out: IO[bytes]) -> None:
    # If the archive is damaged, the reader below says so.
    with suppress(zipfile.BadZipFile, NotImplementedError, ValueError, OSError), zipfile.ZipFile(path) as archive:
        if sum(member.file_size for member in archive.infolist()) > limits.WORKBOOK_UNPACKED_BYTES:
            raise Invalid(f"The workbook unpacks to over {limits.WORKBOOK_UNPACKED_BYTES >> 20} MB. Save it as CSV.")
    command = [sys.executable, "-P", workbook.__file__, str(path), str(limits.WORKBOOK_MEMORY_BYTES), sheet or ""]
    try:
        done = subprocess.run(command, stdout=out, stderr=subprocess.PIPE, timeout=limits.WORKBOOK_SECONDS, check=False)
    except subprocess.TimeoutExpired:
        raise Invalid(f"The workbook takes over {limits.WORKBOOK_SECONDS} s to open. Save it as CSV.") from None
    if done.returncode == workbook.REFUSED:
        raise Invalid(f"The workbook cannot be read: {done.stderr.decode(errors='replace')[:500]}.")
    if done.returncode:
        memory = limits.WORKBOOK_MEMORY_BYTES >> 20
        raise Invalid(f"The workbook is damaged, or needs more than {memory:,} MB of memory. Save it as CSV.")
