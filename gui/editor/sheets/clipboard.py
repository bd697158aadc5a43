"""Cells as the text that spreadsheets copy and paste."""

import csv
import io
import re

from engine.errors import InputError
from engine.experiment.export import as_text
from engine.reading.table_numbers import is_number

from .sheet import Cells, Sheet
from .states import StatesSheet

_HEADER_LINES = 5


def copied(sheet: Sheet, rows: range, columns: range) -> str:
    text = io.StringIO()
    writer = csv.writer(text, dialect="excel-tab")
    for row in rows[: sheet.shape[0] - rows.start]:
        cells = (sheet.text(row, column) for column in columns)
        writer.writerow(cell if is_number(cell) else as_text(cell) for cell in cells)
    return text.getvalue()


def pasted(sheet: Sheet, text: str) -> Cells:
    lines = io.StringIO(text.rstrip("\r\n"), newline=None)
    try:
        rows = list(csv.reader(lines, delimiter=_separator(sheet, text)))
    except csv.Error as error:
        raise InputError(f"The pasted cells cannot be read: {error}") from None
    return [[cell.removeprefix("'") for cell in row] for row in rows]


def is_whole_table(text: str) -> bool:
    """Words above rows of numbers. Ranges and formulas are cells, not a header."""
    lines = (re.split("[\t;,]", line) for line in text.strip().splitlines()[:_HEADER_LINES])
    rows = [cells for line in lines if len(cells := [*filter(str.strip, line)]) > 1]
    has_header = bool(rows) and not any(is_number(cell.split(" to ")[0]) for cell in rows[0][1:])
    return has_header and any(
        all(map(is_number, cells[1:])) and sum(map(is_number, cells)) > 1 for cells in rows
    )


def _separator(sheet: Sheet, text: str) -> str:
    """Spreadsheets use tabs. A line's only comma is a decimal one, and formulas have their own."""
    if "\t" in text or not isinstance(sheet, StatesSheet):
        return "\t"
    return ";" if ";" in text else "," if text.strip().splitlines()[0].count(",") > 1 else "\t"
