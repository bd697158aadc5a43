"""Restates `x^2 >= 0.16` as `x >= 0.4`, so that jumps at one place are seen to be shared."""

import math
from collections.abc import Mapping
from functools import reduce

import numpy as np

from ...core.arrays import Floats
from .components import Component, Uniform
from .cover import cover
from .operations import Range, evaluate
from .switches import snapped, thresholds, with_switches
from .syntax import DRIVER, Call, Switch, Tree, names_in

_STEPS, _HALVINGS, _MOST_JUMPS, _NEAR_STEPS = 4096, 45, 24, 6
_SHORT_DIGITS, _MOVED = 9, 1e-11


def with_plain_drivers(tree: Tree, components: Mapping[str, Component]) -> Tree:
    if isinstance(tree, Call):
        return Call(
            tree.operation, tuple(with_plain_drivers(part, components) for part in tree.arguments)
        )
    if (
        isinstance(tree, Switch)
        and not isinstance(tree.driver, str)
        and len(names := names_in(tree)) == 1
    ):
        (name,) = names
        if isinstance(component := components[name], Uniform):
            return _restated(tree, name, np.linspace(component.low, component.high, _STEPS + 1))
    return tree


def _restated(switch: Switch, name: str, x: Floats) -> Tree:
    """The switch itself, unless its jumps are few and the grid is sure to have found them all."""
    undefined = np.zeros(len(x), bool)
    values = evaluate(switch, {name: x}, undefined)
    jumps = np.flatnonzero(np.diff(values))
    if (
        undefined.any()
        or not 0 < len(jumps) <= _MOST_JUMPS
        or np.any(np.diff(jumps) <= _NEAR_STEPS)
    ):
        return switch
    unsure = np.flatnonzero(np.bincount(cover([switch], {name: Range(x[:-1], x[1:])}).cell) > 1)
    if (np.abs(unsure[:, None] - jumps).min(axis=1) > _NEAR_STEPS).any():
        return switch
    low, high, before, after = x[jumps], x[jumps + 1], values[jumps], values[jumps + 1]
    for _ in range(_HALVINGS):
        middle = (low + high) / 2
        unchanged = evaluate(switch, {name: middle}) == before
        low, high = np.where(unchanged, middle, low), np.where(unchanged, high, middle)
    if (evaluate(switch, {name: high}) != after).any():
        return switch
    if not np.isfinite(evaluate(switch.driver, {name: high})).all():
        return switch
    terms: list[Tree] = [float(values[0])]
    for root, was, becomes in zip(high.tolist(), before, after, strict=True):
        # The threshold was rounded, which moves the root: back, if a shorter number is that near.
        short = snapped(root, _SHORT_DIGITS)
        place = short if math.isclose(root, short, rel_tol=_MOVED) else snapped(root)
        # On the jump itself the driver is at its threshold, whatever round-off says.
        driver = float(evaluate(switch.driver, {name: np.array(root)}))
        levels = thresholds([switch], driver, driver)
        stays = evaluate(switch.steps, {DRIVER: levels[np.abs(levels - driver).argmin()]}) == was
        passed = with_switches(Call(">" if stays else ">=", (name, place)), [name])
        terms.append(Call("*", (passed, float(becomes - was))))
    return reduce(lambda total, term: Call("+", (total, term)), terms)
