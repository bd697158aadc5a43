"""A hidden X is drawn, continuous or a vector, and arm k pays the formula g_k(X).

The pseudo-reward of arm l, given that arm k paid r, is the supremum of g_l where g_k = r. It is
bounded from above on a fine grid, so it is never too low, and a little too high at most.
"""

import math
from collections.abc import Mapping
from dataclasses import asdict, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.random import Generator

from .. import limits
from ..arrays import Cells, Flags, Floats, Ints
from ..chance import Chance, Numbers, Stream
from ..errors import InputError, located
from ..formulas.components import DISTRIBUTIONS, Component, Discrete
from ..formulas.cover import Cover, cover
from ..formulas.grid import Grid, place
from ..formulas.operations import evaluate
from ..formulas.roots import with_plain_drivers
from ..formulas.switches import with_switches
from ..formulas.syntax import parse
from ..rules import centre
from .bandit import Bandit, Spec
from .envelope import Envelope

_MOST_CELLS, _CELL_BUDGET, _MOST_STEPS, _LEVELS = 300_000, 25_000_000, 16_384, 4096
_SKETCH_CELLS, _SKETCH_STEPS = 14_400, 400
_LEAST_DRAWS = 4
"""Asking for this many numbers a round keeps blocks short enough to stay in the cache."""


class Sketch(NamedTuple):
    """The formulas on a coarse grid, for drawing."""

    grid: Grid
    values: Floats
    """At the centre of each cell, (arms, cells)."""
    bounds: Cover

    def fitting(self, arm: int, reward: float) -> Flags:
        """Which of `bounds`' cells can give the reward."""
        low, high = self.bounds.lower[arm], self.bounds.upper[arm]
        slack = 1e-12 * (high.max() - low.min() + abs(reward))
        fits: Flags = (low - slack <= reward) & (reward <= high + slack)
        return fits


class Formula(Bandit):
    """An outcome has each arm's reward, and then each component of X."""

    def __init__(
        self, names: tuple[str, ...], formulas: tuple[str, ...], components: Mapping[str, Component]
    ) -> None:
        self.formulas, self.components = formulas, dict(components)
        self._trees = []
        with np.errstate(all="ignore"):
            for arm, text in enumerate(formulas):
                with located(f"arm {arm + 1}"):
                    tree = with_switches(parse(text, components))
                    self._trees.append(with_plain_drivers(tree, components))
            cells = min(_MOST_CELLS, _CELL_BUDGET // len(names) ** 2)
            grid = Grid(components, self._trees, cells, _MOST_STEPS)
            attained = self._checked_at(grid.corners())
            bounds = _checked(cover(self._trees, grid.boxes), grid)
        self._set_rules(names, attained, bounds)
        origin = self.rules.origin
        self._envelope = Envelope(bounds.lower - origin, bounds.upper - origin, _LEVELS)
        self._integrate(grid)

    @cached_property
    def sketch(self) -> Sketch:
        with np.errstate(all="ignore"):
            grid = Grid(self.components, self._trees, _SKETCH_CELLS, _SKETCH_STEPS)
            return Sketch(grid, self._at(grid.centres()), cover(self._trees, grid.boxes))

    def hidden(self, outcome: Numbers) -> dict[str, Floats]:
        return dict(zip(self.components, outcome[self.rules.arms :], strict=True))

    def means(self, chance: Chance) -> Floats:
        return np.repeat(self._means[:, None], len(chance.runs), axis=1)

    def expected_pseudo_rewards(self, arm: int) -> Floats:
        return np.array(self._expected[arm], float)

    def outcomes(self, chance: Chance) -> Stream:
        return Stream(chance, "outcome", _LEAST_DRAWS, self._draw, self._with_rewards)

    def pay(self, outcome: Numbers, arm: Ints, cell: Cells) -> Floats:
        return outcome.take(cell)

    def pseudo_rewards(self, outcome: Numbers, arm: Ints, reward: Floats) -> Floats:
        return self._envelope.at(arm, reward)

    def payouts(self, outcome: Numbers) -> Floats:
        return outcome[: self.rules.arms] + self.rules.origin

    def ceilings(self, arm: int) -> tuple[Floats, Floats]:
        return self._envelope.profile(arm, self.rules.origin)

    def _own_keys(self) -> Spec:
        kinds = {kind: name for name, kind in DISTRIBUTIONS.items()}
        latent = {
            name: {"distribution": kinds[type(component)]}
            | {key: value for key, value in asdict(component).items() if value != ""}
            for name, component in self.components.items()
        }
        return {"kind": "formula", "rewards": self.formulas, "latent": latent}

    def _draw(self, generator: Generator, shape: tuple[int, ...]) -> Floats:
        rounds, _, runs = shape
        return np.stack([c.draw(generator, (rounds, runs)) for c in self.components.values()])

    def _with_rewards(self, hidden: Floats, runs: slice) -> Floats:
        with np.errstate(all="ignore"):
            rewards = self._at(dict(zip(self.components, hidden, strict=True)))
        # A formula could still fail on a sliver between the grid's points.
        np.fmax(rewards, self._least[:, None, None], out=rewards)
        rewards -= self.rules.origin
        return np.concatenate((rewards, hidden)).transpose(1, 0, 2).copy()

    def _at(self, points: Mapping[str, Floats]) -> Floats:
        values = np.empty((len(self._trees), *next(iter(points.values())).shape))
        for arm, tree in enumerate(self._trees):
            values[arm] = evaluate(tree, points)
        return values

    def _checked_at(self, points: Mapping[str, Floats]) -> Floats:
        values = np.empty((len(self._trees), len(next(iter(points.values())))))
        for arm, tree in enumerate(self._trees):
            undefined = np.zeros(values.shape[1], bool)
            values[arm] = evaluate(tree, points, undefined)
            _refuse(arm, undefined | np.isnan(values[arm]), "undefined at", points)
            _refuse(arm, np.abs(values[arm]) > limits.MAGNITUDE, "unbounded at", points)
        return values

    def _set_rules(self, names: tuple[str, ...], attained: Floats, bounds: Cover) -> None:
        self._least = bounds.lower.min(axis=1)
        ends = [
            (_roundest(low.min(), seen.min()), _roundest(seen.max(), high.max()))
            for low, seen, high in zip(bounds.lower, attained, bounds.upper, strict=True)
        ]
        limits.require_sizeable(float(np.abs(ends).max()))
        rules, _ = centre(names, np.array(ends))
        continuous = bool((bounds.upper > bounds.lower).any())
        binary = not continuous and bool(np.isin(bounds.upper, (0, 1)).all())
        self.rules = replace(rules, binary=binary, continuous=continuous)
        varying = sum(not isinstance(c, Discrete) for c in self.components.values())
        self.accuracy = (1e-11, 1e-5, 2e-4, 5e-4)[varying] * (rules.high - rules.low)

    def _integrate(self, grid: Grid) -> None:
        """From two opposite points in each cell, which is exact where a formula is straight."""
        shares = np.random.default_rng(0).random((len(self.components), len(grid.probabilities)))
        first, second = (
            self._checked_at(grid.within(s)) - self.rules.origin for s in (shares, 1 - shares)
        )
        self._means = ((first + second) / 2 * grid.probabilities).sum(axis=1)
        self._expected = np.array(
            [
                self._envelope.expected(
                    arm, np.append(one, other), np.tile(grid.probabilities / 2, 2)
                )
                for arm, (one, other) in enumerate(zip(first, second, strict=True))
            ]
        )


def _checked(bounds: Cover, grid: Grid) -> Cover:
    for arm, (lower, upper) in enumerate(zip(bounds.lower, bounds.upper, strict=True)):
        bad = ~(np.maximum(np.abs(lower), np.abs(upper)) <= limits.MAGNITUDE)
        if bad.any():
            near = {name: values[bounds.cell] for name, values in grid.centres().items()}
            _refuse(arm, np.isnan(lower + upper) & (lower != -upper), "undefined near", near)
            _refuse(arm, bad, "unbounded near", near)
    return bounds


def _refuse(arm: int, where: Flags, fault: str, points: Mapping[str, Floats]) -> None:
    if where.any():
        with located(f"arm {arm + 1}"):
            raise InputError(f"the formula is {fault} {place(points, int(where.argmax()))}")


def _roundest(low: float, high: float) -> float:
    """The number with the fewest digits between a bound and a value that was attained."""
    middle, size = (low + high) / 2, max(abs(low), abs(high))
    first = -math.floor(math.log10(size or 1)) - 1
    candidates = (round(float(middle), digits) + 0.0 for digits in range(first, first + 17))
    slack = 1e-15 * size
    return next((value for value in candidates if low - slack <= value <= high + slack), middle)
