"""Delimited text as cells that remember their place in the file."""

import csv
import io
import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import compress, count, islice

import numpy as np
from numpy.typing import NDArray

from .. import limits
from ..errors import InputError

# Room for titles, headers and labels, before it is known which cells those are.
MARGIN = 20

Rows = dict[int, list[str]]  # by their number in the file


@dataclass(frozen=True)
class Grid:
    cells: NDArray[np.object_]
    row_numbers: list[int]
    column_numbers: list[int]
    turned: bool = False

    @classmethod
    def from_rows(cls, rows: Rows) -> "Grid":
        """Pad the short rows and leave out the empty columns."""
        width = max(map(len, rows.values()))
        cells = np.array([row + [""] * (width - len(row)) for row in rows.values()], dtype=object)
        used = np.flatnonzero(cells.any(axis=0))
        return cls(cells[:, used], list(rows), (used + 1).tolist())

    def transposed(self) -> "Grid":
        return Grid(self.cells.T, self.row_numbers, self.column_numbers, not self.turned)

    def error(self, row: int, column: int, cause: str) -> InputError:
        if self.turned:
            row, column = column, row
        place = f"row {self.row_numbers[row]}, column {self.column_numbers[column]}"
        return InputError(f"{place}: {cause}")


def find_delimiter(text: str) -> str:
    """A tab or semicolon on most lines wins, because commas also occur inside numbers."""
    lines = (re.sub(r'"[^"]*"', "", line).rstrip(" \r\n") for line in _lines(text))
    sample = list(islice((line for line in lines if re.search("[\t;,]", line.strip())), MARGIN))
    for delimiter in ";\t":
        if 2 * sum(delimiter in line.rstrip() for line in sample) > len(sample):
            return delimiter
    return ","


def split_rows(text: str, delimiter: str) -> Rows:
    """The rows that hold anything, each up to its last filled cell."""
    rows: Rows = {}
    columns: set[int] = set()
    for number, record in _records(text, delimiter):
        row = list(map(str.strip, record))
        while row and not row[-1]:
            row.pop()
        if row:
            rows[number] = row
            columns.update(compress(count(), row))
            _refuse_too_large(len(rows), len(columns))
    if not rows:
        raise InputError("the table is empty")
    return rows


def _records(text: str, delimiter: str) -> Iterator[tuple[int, list[str]]]:
    reader = csv.reader(_lines(text), delimiter=delimiter, skipinitialspace=True, strict=True)
    number = 0
    try:
        for number, record in enumerate(reader, start=1):
            yield number, record
    except csv.Error as error:
        raise InputError(f"row {number + 1}: check the quotation marks ({error})") from None


def _lines(text: str) -> Iterator[str]:
    return io.StringIO(text.removeprefix("\ufeff"), newline="")


def _refuse_too_large(height: int, width: int) -> None:
    if min(height, width) > limits.ARMS + MARGIN:
        raise InputError(f"the table is past the limit of {limits.ARMS:,} arms")
    if max(height, width) > limits.STATES + MARGIN:
        raise InputError(f"the table is past the limit of {limits.STATES:,} states")
