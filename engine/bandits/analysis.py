"""The truth about a bandit, which no policy sees."""

from dataclasses import dataclass
from weakref import WeakKeyDictionary

import numpy as np

from ..core.arrays import Floats
from ..core.problem import EPSILON
from ..core.random_source import RandomSource
from . import Bandit, Formula, Samples
from .tabular import Tabular

_TINY = 1e-290
_ABSOLUTE_MEANS: WeakKeyDictionary[Bandit, Floats] = WeakKeyDictionary()
"""Kept, as every game asks for the gaps, and a table can have a million states."""


@dataclass(frozen=True)
class Analysis:
    """Arms count from 0. With several best arms, pseudo-gaps are measured against the first."""

    means: Floats
    gaps: Floats
    pseudo_rewards: Floats
    """Expected, from pulls of the best arm."""
    pseudo_gaps: Floats
    best: tuple[int, ...]
    competitive: tuple[int, ...]
    too_close: tuple[int, ...] = ()
    """Worse arms whose pseudo-gap's sign is not known. They are not in `competitive`."""

    def verdict(self, arm: int) -> str:
        if arm in self.best:
            return "best"
        if arm in self.too_close:
            return "too close to call"
        return "competitive" if arm in self.competitive else "non-competitive"


def gaps(bandit: Bandit, random_source: RandomSource) -> Floats:
    """Each arm's distance from the best mean, (arms, runs)."""
    if isinstance(bandit, Formula):
        return np.repeat(bandit.gaps[:, None], len(random_source.runs), axis=1)
    means = bandit.means(random_source)
    sizes = _sizes(bandit, means)
    best = np.take_along_axis(sizes, means.argmax(axis=0, keepdims=True), axis=0)
    return _tidy(bandit, means.max(axis=0) - means, np.maximum(sizes, best))


def against(bandit: Bandit, random_source: RandomSource, arm: int) -> tuple[Floats, Floats]:
    """Every arm's expected pseudo-reward from pulls of `arm`, and its pseudo-gap to that arm."""
    if isinstance(bandit, Formula):
        return bandit.against(arm)
    means, expected = bandit.means(random_source)[:, :1], bandit.expected_pseudo_rewards(arm)
    mean = expected[arm] = means[arm, 0]
    sizes = np.maximum(_sizes(bandit, means)[:, 0], np.abs(expected))
    return (
        _tidy(bandit, expected, sizes) + bandit.problem.origin,
        _tidy(bandit, mean - expected, np.maximum(sizes, sizes[arm])),
    )


def analyze(bandit: Bandit, random_source: RandomSource) -> Analysis:
    """For the first of the runs. Which run matters only where means are drawn."""
    gap = gaps(bandit, random_source)[:, 0]
    best = np.flatnonzero(gap == 0).tolist()
    pseudo_rewards, pseudo_gaps = against(bandit, random_source, best[0])
    if isinstance(bandit, Formula):
        means, too_close = bandit.known_means.copy(), bandit.too_close
    else:
        exact, too_close = bandit.means(random_source)[:, :1], ()
        means = _tidy(bandit, exact, _sizes(bandit, exact))[:, 0] + bandit.problem.origin
    not_ruled_out = np.flatnonzero((gap > 0) & (pseudo_gaps <= 0)).tolist()
    return Analysis(
        means=means,
        gaps=gap,
        pseudo_rewards=pseudo_rewards,
        pseudo_gaps=pseudo_gaps,
        best=tuple(best),
        competitive=tuple(arm for arm in not_ruled_out if arm not in too_close),
        too_close=too_close,
    )


def _sizes(bandit: Bandit, means: Floats) -> Floats:
    """The size of the terms that add up to each mean, which sets its round-off, (arms, runs)."""
    if not isinstance(bandit, Tabular | Samples):
        return np.abs(means)
    if bandit not in _ABSOLUTE_MEANS:
        _ABSOLUTE_MEANS[bandit] = _absolute_means(bandit)
    return np.broadcast_to(_ABSOLUTE_MEANS[bandit][:, None], means.shape)


def _absolute_means(bandit: Tabular | Samples) -> Floats:
    origin = bandit.problem.origin
    if isinstance(bandit, Samples):
        arms = map(bandit.distribution, range(bandit.problem.arms))
        return np.array([np.average(abs(v - origin), weights=np.diff(n)) for v, n in arms])
    rows = zip(bandit.lower, bandit.upper, strict=True)
    largest = (np.maximum(origin - lower, upper - origin) for lower, upper in rows)
    return np.array([(row * bandit.probabilities).sum() for row in largest])


def _tidy(bandit: Bandit, values: Floats, sizes: Floats) -> Floats:
    """Drop the digits that are only round-off: 2.9800000000000004 is 2.98."""
    sizes = np.where(np.isfinite(sizes), sizes, 1)
    digits = 13 - np.floor(np.log10(np.maximum(sizes, _TINY))).astype(int)
    rounded = np.zeros(values.shape)
    for count in np.unique(digits).tolist():
        rounded[digits == count] += np.round(values[digits == count], count)
    return np.where(np.abs(values) <= 16 * EPSILON * sizes + 2 * bandit.problem.noise, 0.0, rounded)
