"""Restates `x^2 >= 0.16` as `x >= 0.4`, so that jumps at one place are seen to be shared."""

import math
from collections.abc import Mapping
from functools import reduce

import numpy as np

from ...core.arrays import Floats
from .cell_bounds import cell_bounds
from .components import Component, Uniform
from .operations import Range, evaluate
from .switches import thresholds, to_significant_digits, with_switches
from .syntax import OPERAND, Call, Switch, Tree, names_in

_STEPS, _HALVINGS, _MOST_JUMPS, _NEAR_STEPS = 4096, 45, 24, 6
_SHORT_DIGITS, _MOVED = 9, 1e-11


def with_solved_thresholds(tree: Tree, components: Mapping[str, Component]) -> Tree:
    if isinstance(tree, Call):
        return Call(
            tree.operation,
            tuple(with_solved_thresholds(part, components) for part in tree.arguments),
        )
    if (
        isinstance(tree, Switch)
        and not isinstance(tree.operand, str)
        and len(names := names_in(tree)) == 1
    ):
        (name,) = names
        if isinstance(component := components[name], Uniform):
            return _solved(tree, name, np.linspace(component.low, component.high, _STEPS + 1))
    return tree


def _solved(switch: Switch, name: str, x: Floats) -> Tree:
    """The switch as a sum of steps in `name`. It is kept if the grid `x` may miss a jump."""
    undefined = np.zeros(len(x), bool)
    values = evaluate(switch, {name: x}, undefined)
    jumps = np.flatnonzero(np.diff(values))
    if (
        undefined.any()
        or not 0 < len(jumps) <= _MOST_JUMPS
        or np.any(np.diff(jumps) <= _NEAR_STEPS)
    ):
        return switch
    unsure = np.flatnonzero(
        np.bincount(cell_bounds([switch], {name: Range(x[:-1], x[1:])}).cell) > 1
    )
    if (np.abs(unsure[:, None] - jumps).min(axis=1) > _NEAR_STEPS).any():
        return switch
    low, high, before, after = x[jumps], x[jumps + 1], values[jumps], values[jumps + 1]
    for _ in range(_HALVINGS):
        middle = (low + high) / 2
        unchanged = evaluate(switch, {name: middle}) == before
        low, high = np.where(unchanged, middle, low), np.where(unchanged, high, middle)
    if (evaluate(switch, {name: high}) != after).any():
        return switch
    if not np.isfinite(evaluate(switch.operand, {name: high})).all():
        return switch
    terms: list[Tree] = [float(values[0])]
    for root, was, becomes in zip(high.tolist(), before, after, strict=True):
        # Rounding the threshold moved the root a little, so a short number near it is preferred.
        short = to_significant_digits(root, _SHORT_DIGITS)
        place = short if math.isclose(root, short, rel_tol=_MOVED) else to_significant_digits(root)
        # On the jump itself the operand is at its threshold, whatever round-off says.
        operand = float(evaluate(switch.operand, {name: np.array(root)}))
        levels = thresholds([switch], operand, operand)
        stays = evaluate(switch.steps, {OPERAND: levels[np.abs(levels - operand).argmin()]}) == was
        passed = with_switches(Call(">" if stays else ">=", (name, place)), [name])
        terms.append(Call("*", (passed, float(becomes - was))))
    return reduce(lambda total, term: Call("+", (total, term)), terms)
