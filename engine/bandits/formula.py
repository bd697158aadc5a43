"""A hidden X is drawn, continuous or a vector, and arm k pays the formula g_k(X).

The pseudo-reward of arm l, given that arm k paid r, is the supremum of g_l where g_k = r. It is
bounded from above on a fine grid, so it is never too low, and a little too high at most.
"""

import math
from collections.abc import Mapping
from dataclasses import replace
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.random import Generator

from .. import limits
from ..arrays import Cells, Flags, Floats, Ints
from ..chance import Chance, Numbers, Stream
from ..errors import located
from ..formulas.components import DISTRIBUTIONS, Component, Discrete
from ..formulas.cover import Cover, cover
from ..formulas.grid import Grid
from ..formulas.operations import evaluate
from ..formulas.roots import with_plain_drivers
from ..formulas.survey import checked_at, survey
from ..formulas.switches import with_switches
from ..formulas.syntax import parse
from ..rules import centre
from .bandit import Bandit, Spec
from .envelope import Envelope

_MOST_CELLS, _MOST_STEPS, _LEVELS = 300_000, 16_384, 4096
_CELL_BUDGET, _LEVEL_BUDGET = 25_000_000, 10_000_000
"""Shared among all pairs of arms."""
_LEAST_ERRORS = (1e-11, 1e-5, 2e-4, 5e-4)
"""Of a mean, as a share of B, by the number of continuous components."""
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

    slow_to_build = True

    def __init__(
        self, names: tuple[str, ...], formulas: tuple[str, ...], components: Mapping[str, Component]
    ) -> None:
        self.formulas, self.components = formulas, dict(components)
        self._trees = []
        continuous = [name for name, c in components.items() if not isinstance(c, Discrete)]
        pairs = len(names) ** 2
        with np.errstate(all="ignore"):
            for arm, text in enumerate(formulas):
                with located(f"arm {arm + 1}"):
                    tree = with_switches(parse(text, components), continuous)
                    self._trees.append(with_plain_drivers(tree, components))
            self._cells = cells = min(_MOST_CELLS, _CELL_BUDGET // pairs)
            grid = Grid(components, self._trees, cells, _MOST_STEPS)
            attained, lower, upper = survey(self._trees, grid, cells)
            self._set_rules(names, attained, lower, upper)
            levels, origin = min(_LEVELS, _LEVEL_BUDGET // pairs), self.rules.origin
            self._envelope = Envelope(lower - origin, upper - origin, levels)
            self._integrate(grid, _LEAST_ERRORS[len(continuous)])

    @cached_property
    def sketch(self) -> Sketch:
        with np.errstate(all="ignore"):
            cells = min(_SKETCH_CELLS, self._cells)
            grid = Grid(self.components, self._trees, cells, _SKETCH_STEPS)
            cell, *bounds = cover(self._trees, grid.boxes)
            # Coarse cells can have loose bounds, even infinite ones.
            lower, upper = np.fmax(bounds[0], self._least), np.fmin(bounds[1], self._greatest)
            return Sketch(grid, self._at(grid.centres()), Cover(cell, lower, upper))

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
            name: {"distribution": kinds[type(component)], **component.spec()}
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
        np.fmax(rewards, self._least[..., None], out=rewards)
        rewards -= self.rules.origin
        return np.concatenate((rewards, hidden)).transpose(1, 0, 2).copy()

    def _at(self, points: Mapping[str, Floats]) -> Floats:
        values = np.empty((len(self._trees), *next(iter(points.values())).shape))
        for arm, tree in enumerate(self._trees):
            values[arm] = evaluate(tree, points)
        return values

    def _set_rules(
        self, names: tuple[str, ...], attained: Floats, lower: Floats, upper: Floats
    ) -> None:
        self._least, self._greatest = lower.min(axis=1)[:, None], upper.max(axis=1)[:, None]
        ends = [
            (_roundest(low.min(), seen.min()), _roundest(seen.max(), high.max()))
            for low, seen, high in zip(lower, attained, upper, strict=True)
        ]
        limits.require_sizeable(float(np.abs(ends).max()))
        rules, _ = centre(names, np.array(ends))
        continuous = bool((upper > lower).any())
        binary = not continuous and bool(np.isin(upper, (0, 1)).all())
        self.rules = replace(rules, binary=binary, continuous=continuous)

    def _integrate(self, grid: Grid, least_error: float) -> None:
        """From two pairs of opposite points in each cell: exact where a formula is straight."""
        chances, arms = grid.probabilities, self.rules.arms
        shares = np.random.default_rng(0).random((2, len(self.components), len(chances)))
        pairs, self._expected = np.zeros((2, arms, len(chances))), np.zeros((arms, arms))
        for pair, share in enumerate(shares):
            for side in (share, 1 - share):
                rewards = checked_at(self._trees, grid.within(side)) - self.rules.origin
                pairs[pair] += rewards * (chances / 4)
                for arm, own in enumerate(rewards):
                    self._expected[arm] += self._envelope.expected(arm, own, chances / 4)
        # The two pairs disagree where the grid is coarse for a formula, and so measure the error.
        standard_error = float(np.sqrt(((pairs[0] - pairs[1]) ** 2).sum(axis=1).max()))
        self.accuracy = max(least_error * self.rules.spread, 5 * standard_error)
        self._means = self.known_digits(pairs.sum(axis=2).sum(axis=0))


def _roundest(low: float, high: float) -> float:
    """The number with the fewest digits between a bound and a value that was attained."""
    middle, size = (low + high) / 2, max(abs(low), abs(high))
    first = -math.floor(math.log10(size or 1)) - 1
    candidates = (round(float(middle), digits) + 0.0 for digits in range(first, first + 17))
    slack = 1e-15 * size
    return next((value for value in candidates if low - slack <= value <= high + slack), middle)
