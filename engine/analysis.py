"""The truth about a bandit, which no policy sees."""

from dataclasses import dataclass

import numpy as np

from .arrays import Floats
from .bandits import Bandit
from .chance import Chance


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

    def verdict(self, arm: int) -> str:
        if arm in self.best:
            return "best"
        return "competitive" if arm in self.competitive else "non-competitive"


def gaps(bandit: Bandit, chance: Chance) -> Floats:
    """Each arm's distance from the best mean, (arms, runs)."""
    means = bandit.means(chance)
    return bandit.rules.tidy(means.max(axis=0) - means)


def analyze(bandit: Bandit, chance: Chance) -> Analysis:
    """The analysis for the first run of `chance`, which matters only where means are drawn."""
    rules = bandit.rules
    means, gap = bandit.means(chance)[:, 0], gaps(bandit, chance)[:, 0]
    best = np.flatnonzero(gap == 0).tolist()
    pseudo_rewards = bandit.expected_pseudo_rewards(best[0])
    pseudo_rewards[best[0]] = means[best[0]]
    pseudo_gaps = rules.tidy(means[best[0]] - pseudo_rewards)
    return Analysis(
        means=rules.tidy(means) + rules.origin,
        gaps=gap,
        pseudo_rewards=rules.tidy(pseudo_rewards) + rules.origin,
        pseudo_gaps=pseudo_gaps,
        best=tuple(best),
        competitive=tuple(np.flatnonzero((gap > 0) & (pseudo_gaps <= 0)).tolist()),
    )
