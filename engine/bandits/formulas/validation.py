"""Checks that formulas have a bounded value on the whole domain, and finds their bounds."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from ...core import limits
from ...core.arrays import Flags, Floats, Ints
from ...errors import InputError, located
from .cell_bounds import cell_bounds
from .grid import DomainGrid, place
from .operations import Range, evaluate
from .syntax import Tree

_MOST_HALVINGS, _OVERSHOOT = 16, 0.002


class CheckedBounds(NamedTuple):
    attained: Floats
    """Each formula's least and greatest value at the points that were tried."""
    lower: Floats
    upper: Floats
    """(formulas, cells)"""


def checked_bounds(trees: Sequence[Tree], grid: DomainGrid, spare_cells: int) -> CheckedBounds:
    """Halves cells whose bounds exceed a formula's known range, adding at most `spare_cells`."""
    attained, boxes = checked_values(trees, grid.corners()), grid.boxes
    lowers, uppers = [], []
    for halvings_left in range(_MOST_HALVINGS, -1, -1):
        centres = {name: low / 2 + high / 2 for name, (low, high) in boxes.items()}
        attained = np.hstack((attained, checked_values(trees, centres)))
        least, most = attained.min(axis=1, keepdims=True), attained.max(axis=1, keepdims=True)
        attained, slack = np.hstack((least, most)), _OVERSHOOT * (most - least)
        cell, lower, upper = cell_bounds(trees, boxes)
        tight = ((least - slack <= lower) & (upper <= most + slack)).all(axis=0)
        loose = np.unique(cell[~tight])
        sides = [name for name, (low, high) in boxes.items() if (low < high).any()]
        spare_cells -= len(loose) << len(sides)
        if not (len(loose) and sides and halvings_left and spare_cells >= 0):
            break
        stays = ~np.isin(cell, loose)
        lowers.append(lower[:, stays])
        uppers.append(upper[:, stays])
        boxes = _halved(boxes, loose, sides)
    for arm, (low, high) in enumerate(zip(lower, upper, strict=True)):
        _refuse(arm, np.isnan(low) | np.isnan(high), "undefined near", centres, cell)
        _refuse(arm, np.maximum(-low, high) > limits.MAGNITUDE, "unbounded near", centres, cell)
    return CheckedBounds(attained, np.hstack((*lowers, lower)), np.hstack((*uppers, upper)))


def checked_values(trees: Sequence[Tree], points: Mapping[str, Floats]) -> Floats:
    values = np.empty((len(trees), len(next(iter(points.values())))))
    for arm, tree in enumerate(trees):
        undefined = np.zeros(values.shape[1], bool)
        values[arm] = evaluate(tree, points, undefined)
        _refuse(arm, undefined | np.isnan(values[arm]), "undefined at", points)
        _refuse(arm, np.abs(values[arm]) > limits.MAGNITUDE, "unbounded at", points)
    return values


def _halved(boxes: Mapping[str, Range], chosen: Ints, sides: list[str]) -> dict[str, Range]:
    halves = {name: Range(low[chosen], high[chosen]) for name, (low, high) in boxes.items()}
    for side in sides:
        low, high = halves[side]
        middle = low / 2 + high / 2
        halves = {name: Range(*np.tile(box, 2)) for name, box in halves.items()}
        halves[side] = Range(np.append(low, middle), np.append(middle, high))
    return halves


def _refuse(
    arm: int, where: Flags, fault: str, points: Mapping[str, Floats], point: Ints | None = None
) -> None:
    if where.any():
        first = int(where.argmax() if point is None else point[where.argmax()])
        with located(f"arm {arm + 1}"):
            raise InputError(f"the formula is {fault} {place(points, first)}")
