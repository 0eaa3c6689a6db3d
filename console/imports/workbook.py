"""Prints one sheet of a workbook as CSV. Arguments: the file, a memory limit in bytes, and perhaps a sheet's name.

It runs as a process of its own, because the reader holds a whole sheet, a small workbook can stand for gigabytes of
cells, and the reader aborts when it is refused memory.
"""

import csv
import os
import resource
import sys
from pathlib import Path

from python_calamine import CalamineError, CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

REFUSED = 3
EXACT_BELOW = 1e15  # A spreadsheet keeps 15 digits.


def cell_text(cell: object) -> object:
    if isinstance(cell, float) and cell.is_integer():
        return int(cell) if abs(cell) < EXACT_BELOW else f"{cell:.14E}"
    return cell


def print_sheet(path: str, wanted: str) -> None:
    with Path(path).open("rb") as file:  # Given a path, the reader would trust its extension.
        workbook = CalamineWorkbook.from_filelike(file)
    shown = [
        sheet.name
        for sheet in workbook.sheets_metadata
        if sheet.typ == SheetTypeEnum.WorkSheet and sheet.visible == SheetVisibleEnum.Visible
    ]
    if wanted and wanted not in workbook.sheet_names:
        raise CalamineError(f"it has no sheet {wanted!r}, only {', '.join(map(repr, shown))}")
    sheets = (workbook.get_sheet_by_name(name, load_merged_cells=False) for name in ([wanted] if wanted else shown))
    filled = [sheet for sheet in sheets if sheet.start]
    if len(filled) > 1:
        raise CalamineError(f"it has the sheets {', '.join(repr(s.name) for s in filled)}. Choose one with --sheet")
    with os.fdopen(sys.stdout.fileno(), "w", encoding="utf-8", newline="") as out:
        for sheet in filled:
            csv.writer(out).writerows(map(cell_text, row) for row in sheet.iter_rows())


if __name__ == "__main__":
    source, memory, name = sys.argv[1:]
    for limit, size in ((resource.RLIMIT_AS, int(memory)), (resource.RLIMIT_FSIZE, int(memory))):
        hard = resource.getrlimit(limit)[1]
        resource.setrlimit(limit, (size if hard == resource.RLIM_INFINITY else min(size, hard), hard))
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    try:
        print_sheet(source, name)
    except CalamineError as error:
        sys.stderr.write(str(error))
        sys.exit(REFUSED)
