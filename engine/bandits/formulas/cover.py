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
from .switches import by_driver, thresholds
from .syntax import DRIVER, Call, Switch, Tree


class Cover(NamedTuple):
    cell: Ints
    """Which of the given cells each one is a part of."""
    lower: Floats
    upper: Floats
    """(formulas, cells)"""


def cover(trees: Sequence[Tree], boxes: Mapping[str, Range]) -> Cover:
    cells = _Cells(boxes, len(trees))
    for driver, switches in by_driver(trees).items():
        cells.split(driver, switches)
    lower, upper = np.empty((2, len(trees), len(cells.origin)))
    for row, tree in enumerate(trees):
        lower[row], upper[row] = cells.bounds(tree)
    return Cover(cells.origin, lower, upper)


def require_room(cells: int, formulas: int, what: str) -> None:
    limits.require_at_most(cells, min(limits.CELLS, limits.CELL_BOUNDS // formulas), what)


class _Cells:
    def __init__(self, boxes: Mapping[str, Range], formulas: int) -> None:
        self._formulas = formulas
        self.boxes = dict(boxes)
        self.origin: Ints = np.arange(len(next(iter(boxes.values())).low))
        self._drivers: dict[Tree, Floats] = {}
        """For each driver, a value that is on the cell's side of every threshold."""

    def bounds(self, tree: Tree) -> Range:
        match tree:
            case str():
                return self.boxes[tree]
            case Call():
                return OVER_RANGES[tree.operation](*map(self.bounds, tree.arguments))
            case Switch():
                value = evaluate(tree.steps, {DRIVER: self._drivers[tree.driver]})
            case _:
                value = np.array(tree)
        return Range(value, value)

    def split(self, driver: Tree, switches: set[Switch]) -> None:
        low, high, _ = np.broadcast_arrays(*self.bounds(driver), self.origin)
        low, high = np.fmax(low, -np.inf), np.fmin(high, np.inf)
        cuts = thresholds(switches, float(low.min()), float(high.max()))
        # Piece 2i + 1 is cut i itself, and piece 2i is the stretch below it.
        first, last = (
            cuts.searchsorted(end) + cuts.searchsorted(end, "right") for end in (low, high)
        )
        counts = np.maximum(last - first + 1, 1)
        require_room(int(counts.sum()), self._formulas, "cells between the formulas' jumps")
        parent = np.repeat(np.arange(len(counts)), counts)
        piece = (first + counts - counts.cumsum())[parent] + np.arange(len(parent))
        edges = np.concatenate(([-np.inf], cuts.repeat(2), [np.inf]))
        below, above = edges[piece], edges[piece + 1]
        low, high = low[parent], high[parent]

        self.origin = self.origin[parent]
        self.boxes = {
            name: Range(box.low[parent], box.high[parent]) for name, box in self.boxes.items()
        }
        self._drivers = {other: values[parent] for other, values in self._drivers.items()}
        self._drivers[driver] = np.clip(below / 2 + above / 2, low, high)
        if isinstance(driver, str):
            self.boxes[driver] = Range(np.maximum(low, below), np.minimum(high, above))
