"""The truth about a bandit, which no policy sees."""

from dataclasses import dataclass

import numpy as np

from ..core.arrays import Floats
from ..core.random_source import RandomSource
from . import Bandit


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


def against(bandit: Bandit, random_source: RandomSource, arm: int) -> tuple[Floats, Floats]:
    """Every arm's expected pseudo-reward from pulls of `arm`, and its pseudo-gap to that arm."""
    return bandit.against(bandit.means(random_source)[:, :1], arm)


def analyze(bandit: Bandit, random_source: RandomSource) -> Analysis:
    """For the first of the runs. Which run matters only where means are drawn."""
    means = bandit.means(random_source)[:, :1]
    gaps = bandit.gaps(means)[:, 0]
    best = np.flatnonzero(gaps == 0).tolist()
    pseudo_rewards, pseudo_gaps = bandit.against(means, best[0])
    not_ruled_out = np.flatnonzero((gaps > 0) & (pseudo_gaps <= 0)).tolist()
    return Analysis(
        means=bandit.shown_means(means),
        gaps=gaps,
        pseudo_rewards=pseudo_rewards,
        pseudo_gaps=pseudo_gaps,
        best=tuple(best),
        competitive=tuple(arm for arm in not_ruled_out if arm not in bandit.too_close),
        too_close=bandit.too_close,
    )
