"""A reward table from CSV, TSV or pasted cells. docs/reward-tables.md lists the forms."""

from dataclasses import dataclass

import numpy as np

from .. import limits
from ..arrays import Floats
from ..fields import describe
from .table_cells import MARGIN, Grid, find_delimiter, split_rows
from .table_layout import find_layout
from .table_numbers import MARKS, AmbiguousNumberError, find_decimal_mark, is_number, read_number


@dataclass(frozen=True, eq=False)
class RewardTable:
    names: tuple[str, ...]
    states: tuple[str, ...]  # empty if the file names none
    probabilities: Floats  # as written: the caller checks their sum
    rewards: Floats  # arms × states


def parse_reward_table(text: str) -> RewardTable:
    delimiter = find_delimiter(text)
    layout = find_layout(split_rows(text, delimiter))
    grid, arms = layout.grid, layout.arm_columns
    state_count = len(grid.cells) - 1
    limits.require_at_most(len(arms), limits.ARMS, "arms")
    limits.require_at_most(state_count, limits.STATES, "states")
    names = _arm_names(grid, arms)
    states = () if layout.state_column is None else _state_names(grid, layout.state_column)
    if layout.probability_column is None:
        equal = np.full(state_count, 1 / state_count)
        return RewardTable(names, states, equal, _numbers(grid, arms, delimiter))
    numbers = _numbers(grid, [layout.probability_column, *arms], delimiter)
    return RewardTable(names, states, numbers[0], numbers[1:])


def _arm_names(grid: Grid, columns: list[int]) -> tuple[str, ...]:
    names = tuple(" ".join(name.split()) for name in grid.cells[0, columns])
    for arm, (name, column) in enumerate(zip(names, columns, strict=True)):
        if not name:
            cause = "the cell is empty, so its arm has no name"
            # Decimal commas make the rows longer than the header.
            advice = "; or has a comma split a number below?" * (not grid.cells[0, column:].any())
            raise grid.error(0, column, cause + advice)
        if name in names[:arm]:
            raise grid.error(0, column, f'a second arm is named "{name}"')
    return names


def _state_names(grid: Grid, column: int) -> tuple[str, ...]:
    names = tuple(grid.cells[1:, column])
    if "" in names:
        raise grid.error(1 + names.index(""), column, "the cell is empty, so its state has no name")
    return names


def _numbers(grid: Grid, columns: list[int], delimiter: str) -> Floats:
    """A row of numbers for each of the columns."""
    cells: list[str] = grid.cells[1:, columns].ravel().tolist()

    def place(index: int) -> tuple[int, int]:
        return 1 + index // len(columns), columns[index % len(columns)]

    try:
        mark = find_decimal_mark(cells, delimiter)
    except AmbiguousNumberError as error:
        raise grid.error(*place(cells.index(error.cell)), str(error)) from None
    numbers = np.array([read_number(cell, mark) for cell in cells])
    if not np.isfinite(numbers).all():
        index = int(np.isfinite(numbers).argmin())
        row, column = place(index)
        raise grid.error(
            row, column, _why_unreadable(cells[index], mark) + _advice(grid, row, column)
        )
    return numbers.reshape(-1, len(columns)).T.copy()


def _why_unreadable(cell: str, mark: str) -> str:
    if not cell:
        return "the cell is empty"
    if is_number(cell):
        return f'"{cell}" does not fit the decimal {MARKS[mark]} of the other cells'
    return f"{describe(cell)} is not a number"


def _advice(grid: Grid, row: int, column: int) -> str:
    """For an unreadable cell that is a sign of something larger."""
    cell, first = grid.cells[row, column], grid.cells[row, 0]
    if len(words := cell.split()) > 1 and all(map(is_number, words)):
        return "; separate cells with commas, semicolons or tabs"
    if not cell and not grid.cells[row, 1:].any() and not is_number(first):
        return f"; if {describe(first)} is not a state, remove it"
    if len(grid.cells) > 2 and not any(map(is_number, grid.cells[1 : 1 + MARGIN, column])):
        return f"; if {describe(grid.cells[0, column])} is not an arm, remove it"
    return ""
