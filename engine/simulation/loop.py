"""The one stepping loop: a policy against a bandit, in all runs of a cohort at once."""

from functools import reduce
from typing import NamedTuple

import numpy as np

from ..core.arrays import Floats, Ints, constant
from ..core.random_source import Numbers, RandomSource
from ..policies.policy import PolicyConfig, Pull, State
from .scenario import Player, Scenario
from .script import Script


class Checkpoint(NamedTuple):
    round: int
    realised_regret: Floats
    policy: State


class Game:
    def __init__(
        self,
        scenario: Scenario,
        player: Player,
        random_source: RandomSource,
        script: Script | None = None,
    ) -> None:
        """A `script` is for a single run."""
        self.bandit = bandit = scenario.bandit
        random_ties, parameters = scenario.ties == "random", scenario.parameters(player)
        self.policy = player.policy(
            PolicyConfig(bandit.problem, scenario.rounds, random_source, random_ties, parameters)
        )
        self.round = 0
        self.gaps = bandit.gaps(bandit.means(random_source))
        runs = len(random_source.runs)
        self.realised_regret: Floats = np.zeros(runs)
        self._outcomes = bandit.outcomes(random_source)
        self._script = script
        self._row, self._columns = constant(runs), np.arange(runs)
        self._best = self.gaps.argmin(axis=0)
        self._best_cell = self._best * self._row + self._columns

    def outcome(self, t: int) -> Numbers:
        fixed = self._script.outcome(t) if self._script else None
        return self._outcomes[t] if fixed is None else fixed

    def choose(self) -> Ints:
        return self.policy.choose(self.round + 1)

    def play(self, arm: Ints) -> None:
        self.round = t = self.round + 1
        bandit, outcome, cell = self.bandit, self.outcome(t), arm * self._row + self._columns
        reward = bandit.pay(outcome, arm, cell)
        missed = bandit.pay(outcome, self._best, self._best_cell) - reward
        self.realised_regret = self.realised_regret + missed  # `+=` is slower on a single run
        pseudo = (
            bandit.pseudo_rewards(outcome, arm, reward) if self.policy.uses_pseudo_rewards else None
        )
        self.policy.learn(Pull(t, arm, cell, reward, pseudo))

    def play_until(self, last_round: int) -> None:
        while self.round < last_round:
            self.play(self.choose())

    @property
    def regret(self) -> Floats:
        return pseudo_regret(self.policy.pulls, self.gaps)

    def save(self) -> Checkpoint:
        return Checkpoint(self.round, self.realised_regret.copy(), self.policy.save())

    def restore(self, checkpoint: Checkpoint) -> None:
        self.round, self.realised_regret = checkpoint.round, checkpoint.realised_regret.copy()
        self.policy.restore(checkpoint.policy)


def pseudo_regret(pulls: Numbers, gaps: Floats) -> Floats:
    """Σ gap × pulls over the arms, added in one order whatever the shape, so to the same bits."""
    regret: Floats = reduce(np.add, pulls * gaps)
    return regret
