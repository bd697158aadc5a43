"""KL-UCB: pull the highest q with n·kl(mean, q) ≤ ln(t − 1).

Rewards are rescaled to [0, 1] by the least and greatest of all arms. Its bonus is never above
Hoeffding's on that range, and far below near either end. On Gaussian arms kl is (mean − q)²/2sd².
"""

import math
from typing import ClassVar

import numpy as np

from ..core.arrays import Floats
from ..core.number_format import NumberFormat, counted, plain
from ..core.problem import EPSILON
from ..explain.scene import Rule
from .bernoulli_kl import highest_within
from .optimist import Optimist
from .policy import LEARN


class KlUcb(Optimist):
    kind = "kl-ucb"
    title = "KL-UCB"
    effort = 4
    outline: ClassVar[tuple[Rule, ...]] = (
        Rule("Estimate", "Take each arm's mean so far."),
        Rule("Add a bonus", "Go up to the highest mean that its pulls leave plausible."),
        Rule("Pull", "Pull the highest index: mean plus bonus."),
        LEARN,
    )

    def score(self, t: int) -> Floats:
        problem, allowance = self.problem, math.log(max(t - 1, 1))
        if problem.sd is not None:
            return self.widened(problem.sd * math.sqrt(2 * allowance))
        span = problem.high - problem.low
        if not allowance or not span:
            return self.means.copy()
        shares = (self.means - problem.low) / span
        bounds = highest_within(shares, allowance / np.maximum(self.pulls, 1))
        # The maximum keeps the ∞ of an arm not yet pulled.
        return np.maximum(problem.low + span * bounds, self.means)

    def tolerance(self, t: int) -> float:
        # Near either end of the range, the index magnifies round-off in the mean.
        return super().tolerance(t) + 1024 * EPSILON * self.problem.reach

    def bonus_caption(self) -> str:
        problem = self.problem
        if problem.sd is not None:
            return f"bar: the bonus. kl(p, q) = (p − q)² / (2 × {plain(problem.sd)}²)"
        low, high = problem.low + problem.origin, problem.high + problem.origin
        if (low, high) == (0, 1) or low == high:
            return "bar: the bonus. kl(p, q) = p ln(p/q) + (1 − p) ln((1 − p)/(1 − q))"
        return f"bar: the bonus. In kl, rewards from {plain(low)} to {plain(high)} count as 0 to 1"

    def bonuses(self, t: int, fmt: NumberFormat) -> str:
        fewest = int(self.pulls[:, 0].argmin())
        bonus = fmt(self.index[fewest, 0] - self.means[fewest, 0])
        pulls = counted(self.pulls[fewest, 0], "pull")
        return f"Until pulls × kl reaches ln {t - 1}.\n{self.names[fewest]}, {pulls}: +{bonus}."

    def spell_out(self, t: int, arm: int, fmt: NumberFormat) -> str:
        problem, pulls = self.problem, int(self.pulls[arm, 0])
        mean, index = self.means[arm, 0], self.index[arm, 0]
        shown, span = fmt(index + problem.origin), problem.high - problem.low
        if problem.sd is not None:
            p, q = fmt(mean + problem.origin), shown
        elif mean >= problem.high - self.tolerance(t):
            return f"No reward is higher, so its index is {shown}."
        else:
            digits = fmt if span == 1 else NumberFormat(3)
            p, q = (digits((value - problem.low) / span) for value in (mean, index))
        equation = f"{pulls}·kl({p}, q) = ln {t - 1} at q = {q}"
        return f"{equation}." if q == shown else f"{equation}: index {shown}."
