"""What a player believes that the other arms could have paid."""

from ..core.arrays import Floats, Ints
from ..core.random_source import Numbers, RandomSource
from .bandit import Bandit


class PseudoRewardModel:
    """This is the paper's: the most that each arm can truly pay, given what the pulled one paid.

    A model that is given, learned or wrong overrides `pseudo_rewards`.
    """

    def __init__(self, bandit: Bandit, random_source: RandomSource) -> None:
        self.bandit, self.random_source = bandit, random_source

    def pseudo_rewards(self, outcome: Numbers, arm: Ints, reward: Floats) -> Floats:
        """(runs, arms). `outcome` may only serve to look the reward up faster."""
        return self.bandit.pseudo_rewards(outcome, arm, reward)
