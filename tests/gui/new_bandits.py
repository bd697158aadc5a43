"""Kinds of bandit that the window does not know. Workers import this, so it is kept light."""

import numpy as np

from banditorium.engine.bandits import Bandit
from banditorium.engine.core.problem import ProblemSpec
from banditorium.engine.core.random_source import Stream

NAMES, SCALES = ("Arm 1", "Arm 2"), np.array([0.5, 1.0])


class Bare(Bandit):
    """Only what a bandit must have. Each arm pays a multiple of one uniform number."""

    problem = ProblemSpec(NAMES, low=0.0, high=1.0, spread=1.0, continuous=True)

    def means(self, random_source):
        return np.tile(SCALES[:, None] / 2, len(random_source.runs))

    def expected_pseudo_rewards(self, arm):
        return SCALES / 2

    def outcomes(self, random_source):
        return Stream(random_source, "outcome")

    def pay(self, outcome, arm, cell):
        return SCALES[arm] * outcome

    def pseudo_rewards(self, outcome, arm, reward):
        return outcome[:, None] * SCALES

    def payouts(self, outcome):
        return SCALES[:, None] * outcome


class Wrapper(Bandit):
    """It is no Table, but plays one and offers it."""

    def __init__(self, inner):
        self.inner, self.problem = inner, inner.problem

    state_list = reward_table = property(lambda self: self.inner)
    means = property(lambda self: self.inner.means)
    expected_pseudo_rewards = property(lambda self: self.inner.expected_pseudo_rewards)
    outcomes = property(lambda self: self.inner.outcomes)
    pay = property(lambda self: self.inner.pay)
    pseudo_rewards = property(lambda self: self.inner.pseudo_rewards)
    payouts = property(lambda self: self.inner.payouts)
