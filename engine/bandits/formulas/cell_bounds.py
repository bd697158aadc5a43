"""Bounds on every formula over each cell of a grid, by interval arithmetic.

A cell with a jump in it becomes one cell for each side of the jump, and one for the jump itself.
Otherwise two arms that jump together would seem able to be high at once.
"""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from ...core import limits
from ...core.arrays import Floats, Ints
from .operations import OVER_RANGES, Range, evaluate
from .switches import by_operand, thresholds
from .syntax import OPERAND, Call, Switch, Tree


class CellBounds(NamedTuple):
    cell: Ints
    """For each cell, the index of the box that it was split from."""
    lower: Floats
    upper: Floats
    """(formulas, cells)"""


def cell_bounds(trees: Sequence[Tree], boxes: Mapping[str, Range]) -> CellBounds:
    cells = _Subdivision(boxes, len(trees))
    for operand, switches in by_operand(trees).items():
        cells.split(operand, switches)
    lower, upper = np.empty((2, len(trees), len(cells.origin)))
    for row, tree in enumerate(trees):
        lower[row], upper[row] = cells.bounds(tree)
    return CellBounds(cells.origin, lower, upper)


def require_within_cell_limit(cells: int, formulas: int, what: str) -> None:
    limits.require_at_most(cells, min(limits.CELLS, limits.CELL_BOUNDS // formulas), what)


class _Subdivision:
    def __init__(self, boxes: Mapping[str, Range], formulas: int) -> None:
        self._formulas = formulas
        self.boxes = dict(boxes)
        self.origin: Ints = np.arange(len(next(iter(boxes.values())).low))
        self._operands: dict[Tree, Floats] = {}
        """For each operand, a value that is on the cell's side of every threshold."""

    def bounds(self, tree: Tree) -> Range:
        match tree:
            case str():
                return self.boxes[tree]
            case Call():
                return OVER_RANGES[tree.operation](*map(self.bounds, tree.arguments))
            case Switch():
                value = evaluate(tree.steps, {OPERAND: self._operands[tree.operand]})
            case _:
                value = np.array(tree)
        return Range(value, value)

    def split(self, operand: Tree, switches: set[Switch]) -> None:
        low, high, _ = np.broadcast_arrays(*self.bounds(operand), self.origin)
        low, high = np.fmax(low, -np.inf), np.fmin(high, np.inf)
        cuts = thresholds(switches, float(low.min()), float(high.max()))
        # Piece 2i + 1 is cut i itself, and piece 2i is the interval below it.
        first, last = (
            cuts.searchsorted(end) + cuts.searchsorted(end, "right") for end in (low, high)
        )
        counts = np.maximum(last - first + 1, 1)
        require_within_cell_limit(
            int(counts.sum()), self._formulas, "cells between the formulas' jumps"
        )
        parent = np.repeat(np.arange(len(counts)), counts)
        piece = (first + counts - counts.cumsum())[parent] + np.arange(len(parent))
        edges = np.concatenate(([-np.inf], cuts.repeat(2), [np.inf]))
        below, above = edges[piece], edges[piece + 1]
        low, high = low[parent], high[parent]

        self.origin = self.origin[parent]
        self.boxes = {
            name: Range(box.low[parent], box.high[parent]) for name, box in self.boxes.items()
        }
        self._operands = {other: values[parent] for other, values in self._operands.items()}
        self._operands[operand] = np.clip(below / 2 + above / 2, low, high)
        if isinstance(operand, str):
            self.boxes[operand] = Range(np.maximum(low, below), np.minimum(high, above))
