"""A data file's cells as text, which remember their place in the file."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import chain, islice
from typing import Any

import numpy as np

from ...core import limits
from ...core.arrays import Ints
from .options import DataError

Strings = np.ndarray[Any, np.dtypes.StringDType]

HEAD_ROWS = 1000
"""How many rows a preview reads."""
_ROWS_AT_ONCE, _CELLS_AT_ONCE = 500, 5000


@dataclass(frozen=True, eq=False)
class Cells:
    text: Strings
    """Spaces around a cell are dropped only when it is read, as most cells never are."""
    row_numbers: Ints
    column_numbers: Ints
    delimiter: str = ""
    """What separates the cells, or "" in a workbook."""
    turned: bool = False
    complete: bool = True
    sheet: str = ""
    sheets: tuple[str, ...] = ()
    """The names of a workbook's sheets that hold numbers."""

    @classmethod
    def from_rows(cls, rows: Iterable[Sequence[str]], most: int, delimiter: str = "") -> "Cells":
        """Up to `most` rows, without the empty ones. Short rows are padded."""
        text, height, rows = np.empty((most, 0), np.dtypes.StringDType()), 0, islice(rows, most)
        at_once = 1
        while block := list(islice(rows, at_once)):
            lengths = set(map(len, block))
            if (width := max(lengths)) > text.shape[1]:
                limits.require_at_most(most * width, limits.DATA_CELLS, "cells")
                narrow, text = text[:height], np.empty((most, width), text.dtype)
                text[:height, : narrow.shape[1]] = narrow
            width = text.shape[1]
            if lengths != {width}:
                block = [[*row, *[""] * (width - len(row))] for row in block]
            text[height : height + len(block)].reshape(-1)[:] = list(chain.from_iterable(block))
            height += len(block)
            at_once = min(_ROWS_AT_ONCE, _CELLS_AT_ONCE // (width + 1) + 1)
        numbers = np.arange(1, height + 1), np.arange(1, text.shape[1] + 1)
        cells = cls(text[:height], *numbers, delimiter).without_empty_rows()
        if not cells.text.size:
            raise DataError("the table is empty")
        return cells

    @property
    def height(self) -> int:
        return len(self.row_numbers)

    @property
    def width(self) -> int:
        return len(self.column_numbers)

    def row(self, index: int, most: int | None = None) -> list[str]:
        return list(map(str.strip, self.text[index, :most].tolist()))

    def column(self, index: int, most: int | None = None) -> list[str]:
        # In blocks, as one long call would keep the window's thread waiting.
        whole = self.text[:most, index]
        blocks = (whole[at : at + _CELLS_AT_ONCE] for at in range(0, len(whole), _CELLS_AT_ONCE))
        return [cell.strip() for block in blocks for cell in block.tolist()]

    def part(self, rows: slice | Ints) -> "Cells":
        return replace(self, text=self.text[rows], row_numbers=self.row_numbers[rows])

    def below(self, rows: int) -> "Cells":
        return self.part(slice(rows, None))

    def transposed(self) -> "Cells":
        return replace(
            self,
            text=self.text.T,
            row_numbers=self.column_numbers,
            column_numbers=self.row_numbers,
            turned=not self.turned,
        )

    def without_empty_rows(self) -> "Cells":
        empty, start = np.arange(self.height), 0
        # Most rows have text in their first cells, so the rest need no check.
        while len(empty) and start < self.width:
            part = self.text[:, start : 2 * start + 1]
            part = part if len(empty) == self.height else part[empty]
            empty, start = empty[(np.strings.strip(part) == "").all(axis=1)], 2 * start + 1
        if not len(empty):
            return self
        kept = np.delete(np.arange(self.height), empty)
        # If only rows at the ends are empty, a slice avoids a copy.
        is_run = len(kept) and kept[-1] - kept[0] + 1 == len(kept)
        return self.part(slice(kept[0], kept[-1] + 1) if is_run else kept)

    def without_empty_columns(self) -> "Cells":
        return self.transposed().without_empty_rows().transposed()

    def place(self, row: int, column: int) -> str:
        numbers = self.row_numbers[row], self.column_numbers[column]
        return "row {}, column {}".format(*numbers[:: -1 if self.turned else 1])
