"""Which cells of a reward table are titles, names, states and probabilities."""

import math
import re
from collections.abc import Iterable
from dataclasses import dataclass
from difflib import get_close_matches
from itertools import islice, takewhile

from .. import limits
from ..errors import InputError
from .table_cells import MARGIN, Grid, Rows
from .table_numbers import MARKS, is_number, read_number

PROBABILITY_WORDS = {"probability", "probabilities", "prob", "prob.", "p(x)"}
PROBABILITY_LABELS = PROBABILITY_WORDS | {"p"}
STATE_WORDS = {"state", "states"}
COUNTER_WORDS = {"#", "id", "index", "observation", "outcome", "round", "t", "time", "trial"}
ARM_WORDS = {"arm", "arms"}
SUMMARY_WORDS = {"total", "totals", "sum", "mean"}
# Cells that were meant as numbers, however badly, and so are not the names of states.
FAILED_NUMBER = re.compile(r"\W*\d|#|[+-]?(nan|inf|infinity|n/?a|null|\W*)$", re.IGNORECASE)
_FOR_MEANS = '. Arms that have only a mean each need a scenario file, with kind = "bernoulli"'


@dataclass(frozen=True)
class Layout:
    """The grid is turned so that its first row is the header and each other row is a state."""

    grid: Grid
    state_column: int | None
    probability_column: int | None
    arm_columns: list[int]


def find_layout(rows: Rows) -> Layout:
    grid, probability = _orient(Grid.from_rows(_without_titles(rows)))
    if len(grid.cells) < 2:
        raise InputError("the table needs a header and at least one state")
    state = _state_column(grid, probability)
    arms = [column for column in range(grid.cells.shape[1]) if column not in (state, probability)]
    if not arms:
        raise InputError(f"the table has no arms{_FOR_MEANS}")
    layout = Layout(grid, state, probability, arms)
    if probability is None:
        _refuse_lost_label(layout)
        _refuse_lost_header(layout)
    _refuse_summaries(layout)
    return layout


def _without_titles(rows: Rows) -> Rows:
    top = list(islice(rows.values(), MARGIN))
    header = next(filter(_is_labelled, top), max(top, key=len))
    header_has_numbers = any(map(is_number, header))

    def is_title(row: list[str]) -> bool:
        if row is header or (len(row) > 1 and row[0].lower() in STATE_WORDS):
            return False
        if sum(map(bool, row)) == 1:
            return True
        # A comma splits a title into cells. Two signs of three tell it from a row of the table.
        signs = (len(row) < len(header), not any(map(is_number, row)), not header_has_numbers)
        return sum(signs) >= 2 and (_is_labelled(header) or not header_has_numbers)

    titles = len(list(takewhile(is_title, top)))
    return dict(islice(rows.items(), titles, None))


def _is_labelled(row: list[str]) -> bool:
    labels = PROBABILITY_LABELS | STATE_WORDS
    return sum(map(bool, row)) > 1 and not labels.isdisjoint(map(str.lower, row))


def _orient(grid: Grid) -> tuple[Grid, int | None]:
    """The grid with a row per state, and its column of probabilities."""
    # The word outranks the letter, which may also be the name of an arm or a state.
    for labels in (PROBABILITY_WORDS, PROBABILITY_LABELS):
        readings = [
            (turned, column)
            for turned in (grid, grid.transposed())
            for column, cell in enumerate(turned.cells[0])
            if cell.lower() in labels
        ]
        if [column for _, column in readings] == [0, 0]:
            return _orient_by_corner(grid), 0
        if len(readings) > 1:
            turned, column = readings[-1]
            raise turned.error(0, column, "this is a second label for the probabilities")
        if readings:
            return readings[0]
    return grid, None


def _orient_by_corner(grid: Grid) -> Grid:
    """A label in the corner heads a row and a column, so see which holds the probabilities."""
    for holds_probabilities in (_mostly_numbers, _sum_to_one):
        down, across = map(holds_probabilities, (grid.cells[1:, 0], grid.cells[0, 1:]))
        if down != across:
            return grid if down else grid.transposed()
    raise grid.error(
        0, 0, "the probabilities could run down or across from here; name the arms with words"
    )


def _mostly_numbers(cells: Iterable[str]) -> bool:
    sample = list(islice(cells, MARGIN))
    return 2 * sum(map(is_number, sample)) >= len(sample) > 0


def _sum_to_one(cells: Iterable[str]) -> bool:
    sums = (sum(read_number(cell, mark) for cell in cells) for mark in MARKS)
    return any(math.isclose(total, 1, abs_tol=0.05) for total in sums)


def _state_column(grid: Grid, probability: int | None) -> int | None:
    header = [cell.lower() for cell in grid.cells[0]]
    for column, label in enumerate(header):
        if label in STATE_WORDS:
            return column
    if probability == 0:
        return None
    corner, below = header[0], grid.cells[1:, 0]
    if (
        corner in COUNTER_WORDS
        or (corner == "x" and "y" not in header)  # X is the hidden state, but X and Y are arms.
        or (probability == 1 and corner in {"", *ARM_WORDS})
        or (not corner and _counts_up(below))
        or not any(map(FAILED_NUMBER.match, below))
    ):
        return 0
    if probability == 1:
        raise grid.error(
            0, 0, 'this could head the states or an arm; call it "state", or put it with the arms'
        )
    return None


def _counts_up(cells: Iterable[str]) -> bool:
    return any(
        all(cell == str(number) for number, cell in enumerate(cells, start)) for start in (0, 1)
    )


def _refuse_lost_label(layout: Layout) -> None:
    """Without this, a misspelt or missing label would quietly give another bandit."""
    for grid in (layout.grid, layout.grid.transposed()):
        for column, cell in enumerate(grid.cells[0, : limits.ARMS]):
            if get_close_matches(cell.lower(), ["probability", "probabilities"], cutoff=0.75):
                raise grid.error(0, column, f'if "{cell}" means probability, write "probability"')
    corner, first = layout.grid.cells[:2, 0]
    if layout.state_column == 0 and any(re.match(r"(?i)arms?\b", cell) for cell in (corner, first)):
        cause = 'a table with a row per arm needs a row labelled "probability"'
        raise InputError(cause + _FOR_MEANS)


def _refuse_lost_header(layout: Layout) -> None:
    header = layout.grid.cells[0]
    label = "" if layout.state_column is None else header[layout.state_column].lower()
    labelled = label in STATE_WORDS | COUNTER_WORDS
    if not labelled and all(map(is_number, header[layout.arm_columns])):
        cause = 'these are numbers, not names; add a header for the arms or a "probability" label'
        raise layout.grid.error(0, layout.arm_columns[0], cause)


def _refuse_summaries(layout: Layout) -> None:
    last_arm = (0, layout.arm_columns[-1])
    last_state = [] if layout.state_column is None else [(-1, layout.state_column)]
    for place in (last_arm, *last_state):
        if (name := layout.grid.cells[place]).lower() in SUMMARY_WORDS:
            raise layout.grid.error(*place, f'"{name}" looks like a summary; remove or rename it')
