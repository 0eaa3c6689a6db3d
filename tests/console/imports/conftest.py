from io import StringIO
from itertools import count

import openpyxl
import pytest
from django.core.management import call_command


@pytest.fixture
def save(tmp_path):
    """Writes text, bytes, or a workbook of the given rows (by sheet, if a dict), and returns the path."""
    numbers = count()

    def save(content, encoding="utf-8"):
        path = tmp_path / f"export-{next(numbers)}"
        if isinstance(content, str | bytes):
            path.write_bytes(content.encode(encoding) if isinstance(content, str) else content)
            return path
        workbook = openpyxl.Workbook(write_only=True)
        for name, rows in (content if isinstance(content, dict) else {"Export": content}).items():
            sheet = workbook.create_sheet(name)
            for row in rows:
                sheet.append(row)
        workbook.save(path)
        return path

    return save


@pytest.fixture
def run(db, save):
    """`run("tickets", text, *options)` is the command, and returns what it prints."""

    def run(kind, content, *options):
        out = StringIO()
        call_command(f"import_{kind}", str(save(content)), *options, stdout=out)
        return out.getvalue()

    return run
