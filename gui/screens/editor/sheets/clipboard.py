"""Cells as the text that spreadsheets copy and paste."""

import csv
import io
import re

from banditorium.engine.errors import InputError
from banditorium.engine.io.data.numbers import is_number
from banditorium.engine.io.writing.results_csv import as_text

from .ranges import is_range
from .samples import TIMES, SamplesSheet
from .sheet import Cells, InputSheet, Sheet
from .states import StatesSheet

_HEADER_LINES, _HEADER_CHARACTERS = 5, 50_000
_COMMA_OR_SEMICOLON = r"[;,](?![^\[(]*[\])])"  # but not the one in [2, 4]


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


def is_whole_table(sheet: InputSheet, text: str) -> bool:
    """Whether `text` is a header above rows of data, and not just cells for this sheet."""
    lines = text[:_HEADER_CHARACTERS].strip().splitlines()[:_HEADER_LINES]
    separator = "\t" if "\t" in "".join(lines) else _COMMA_OR_SEMICOLON
    split = ([*filter(None, map(str.strip, re.split(separator, line)))] for line in lines)
    rows, dashed = [cells for cells in split if len(cells) > 1], "lower" in sheet.spec

    def is_entry(cell: str) -> bool:
        """Whether the cell uses the editor's own notation, such as a range."""
        return is_range(cell, dashed) or (isinstance(sheet, SamplesSheet) and _is_counted(cell))

    if len(rows) < 2 or any(is_entry(cell) for cells in rows for cell in cells[1:]):
        return False
    if is_entry(rows[0][0]) or any(is_number(cell.removeprefix("=")) for cell in rows[0][1:]):
        return False
    # Formulas are words too, so on their sheets only several columns of numbers are a table.
    return sheet.wide_column is None or any(
        all(map(is_number, cells[1:])) and sum(map(is_number, cells)) > 1 for cells in rows
    )


def _is_counted(cell: str) -> bool:
    parts = TIMES.split(cell)
    return len(parts) == 2 and all(is_number(part.strip()) for part in parts)


def _separator(sheet: Sheet, text: str) -> str:
    """Spreadsheets use tabs. A line's only comma is a decimal one, and formulas have their own."""
    if "\t" in text or not isinstance(sheet, StatesSheet | SamplesSheet):
        return "\t"
    if ";" in text:
        return ";"
    return "," if len(re.findall(_COMMA_OR_SEMICOLON, text.strip().splitlines()[0])) > 1 else "\t"
