"""The truth about a bandit, which no policy sees."""

from dataclasses import dataclass

import numpy as np

from .arrays import Floats
from .bandits import Bandit, Table
from .chance import Chance

_STATES_THAT_LOOK_LIKE_DATA = 10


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
    caveats: tuple[str, ...] = ()
    too_close: tuple[int, ...] = ()
    """Worse arms whose pseudo-gap's sign is not known. They are not in `competitive`."""

    def verdict(self, arm: int) -> str:
        if arm in self.best:
            return "best"
        if arm in self.too_close:
            return "too close to call"
        return "competitive" if arm in self.competitive else "non-competitive"

    @property
    def conclusion(self) -> str:
        count = f"C = {len(self.competitive)}"
        if len(self.means) == 1:
            return f"{count}: with one arm, no policy has any regret"
        if len(self.best) > 1:
            return f"{count}, but several arms are best, and the theorems assume a unique one"
        return (
            f"{count}: C-UCB’s regret {'grows like ln t' if self.competitive else 'stays bounded'}"
        )


def gaps(bandit: Bandit, chance: Chance) -> Floats:
    """Each arm's distance from the best mean, (arms, runs)."""
    means = bandit.means(chance)
    return _tidy(bandit, means.max(axis=0) - means)


def against(bandit: Bandit, chance: Chance, arm: int) -> tuple[Floats, Floats]:
    """Every arm's expected pseudo-reward from pulls of `arm`, and its pseudo-gap to that arm."""
    mean, expected = bandit.means(chance)[arm, 0], bandit.expected_pseudo_rewards(arm)
    expected[arm] = mean
    return _tidy(bandit, expected) + bandit.rules.origin, _tidy(bandit, mean - expected)


def analyze(bandit: Bandit, chance: Chance) -> Analysis:
    """The analysis for the first run of `chance`, which matters only where means are drawn."""
    gap = gaps(bandit, chance)[:, 0]
    best = np.flatnonzero(gap == 0).tolist()
    pseudo_rewards, pseudo_gaps = against(bandit, chance, best[0])
    return Analysis(
        means=_tidy(bandit, bandit.means(chance)[:, 0]) + bandit.rules.origin,
        gaps=gap,
        pseudo_rewards=pseudo_rewards,
        pseudo_gaps=pseudo_gaps,
        best=tuple(best),
        competitive=tuple(np.flatnonzero((gap > 0) & (pseudo_gaps <= 0)).tolist()),
        caveats=_caveats(bandit, best[0]),
    )


def _tidy(bandit: Bandit, values: Floats) -> Floats:
    """Drop the digits that are only round-off, or the error of an integral."""
    known = bandit.known_digits(values)
    return bandit.rules.tidy(np.where(np.abs(known) < 1.001 * bandit.accuracy, 0.0, known))


def _caveats(bandit: Bandit, best: int) -> tuple[str, ...]:
    if not isinstance(bandit, Table) or bandit.rules.arms == 1 or not bandit.is_invertible(best):
        return ()
    equally_likely = np.ptp(bandit.probabilities) == 0 and bandit.states > 2
    if not (equally_likely or bandit.states >= _STATES_THAT_LOOK_LIKE_DATA):
        return ()
    return (
        f"{bandit.rules.names[best]} is invertible only because all its {bandit.states:,} values "
        "are distinct. If they are observations, that flatters C-UCB: round them, or give bounds.",
    )
