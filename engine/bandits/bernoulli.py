"""Independent arms that pay 0 or 1. One says nothing of another: every pseudo-reward is 1."""

import numpy as np

from ..arrays import Cells, Floats, Ints
from ..chance import Chance, Numbers, Stream
from ..rules import Rules
from .bandit import Bandit


class Bernoulli(Bandit):
    def __init__(
        self, names: tuple[str, ...], means: Floats | None = None, per_run: bool = False
    ) -> None:
        """Without `means` they are drawn from U(0, 1): once for the seed, or for each run."""
        self.rules = Rules(names, low=0.0, high=1.0, spread=1.0, binary=True)
        self.fixed_means = means
        self.per_run = per_run

    def means(self, chance: Chance) -> Floats:
        if self.fixed_means is not None:
            means = self.fixed_means[:, None]
        else:
            source = chance if self.per_run else Chance(chance.seed, range(1))
            means = Stream(source, "means", self.rules.arms)[1]
        return np.broadcast_to(means, (self.rules.arms, len(chance.runs))).copy()

    def expected_pseudo_rewards(self, arm: int) -> Floats:
        return np.ones(self.rules.arms)

    def outcomes(self, chance: Chance) -> Stream:
        means = self.means(chance)
        return Stream(
            chance,
            "outcome",
            self.rules.arms,
            convert=lambda uniform, runs: uniform < means[:, runs],
        )

    def pay(self, outcome: Numbers, arm: Ints, cell: Cells) -> Floats:
        return outcome.take(cell).astype(np.float64)

    def pseudo_rewards(self, outcome: Numbers, arm: Ints) -> Floats:
        return np.ones((len(arm), self.rules.arms))

    def payouts(self, outcome: Numbers) -> Floats:
        return outcome.astype(np.float64)
