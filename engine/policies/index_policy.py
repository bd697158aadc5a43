"""A policy that scores every arm and pulls the candidate with the highest score."""

from abc import abstractmethod
from collections.abc import Iterable

import numpy as np

from ..core.arrays import Floats, Ints
from ..explain.scene import Status, Tone
from .policy import Policy, PolicyConfig, Pull
from .ranking import Ranking


class IndexPolicy(Policy):
    def __init__(self, config: PolicyConfig) -> None:
        super().__init__(config)
        self.index: Floats = np.zeros_like(self.means)

    @abstractmethod
    def score(self, t: int) -> Floats: ...

    def narrow(self, t: int, index: Floats) -> Floats:
        """`index`, with −∞ for the arms that are not candidates."""
        return index

    def tolerance(self, t: int) -> float:
        return self.problem.round_off(t)

    def choose(self, t: int) -> Ints:
        self.index = self.score(t)
        return self.tie_breaker.highest(self.narrow(t, self.index), t, self.tolerance(t))

    def ranking(self, t: int, arm: int) -> Ranking:
        left = np.where(self.candidates, self.index, -np.inf)
        return Ranking(self, left[:, 0], arm, self.tolerance(t))

    def comparisons(self, t: int, arm: int) -> Iterable[tuple[float, float]]:
        return self.ranking(t, arm).comparisons()

    def best_mean(self, t: int) -> dict[int, Status]:
        """A status for the arms that a greedy player would pull."""
        means = np.nan_to_num(self.observed_means(), nan=-np.inf)
        leaders = (means >= means.max() - self.tolerance(t)) & (self.pulls[:, 0] > 0)
        status = Status(Tone.IN, "Highest mean", "Leads")
        return dict.fromkeys(np.flatnonzero(leaders).tolist(), status)


class StandardErrors(IndexPolicy):
    """For scores of the form mean + width / √n, which are ∞ for an arm not yet pulled."""

    def __init__(self, config: PolicyConfig) -> None:
        super().__init__(config)
        self.means.fill(np.inf)
        self.inverse_root: Floats = np.zeros_like(self.means)

    def learn(self, pull: Pull) -> None:
        super().learn(pull)
        self.inverse_root.ravel()[pull.cell] = np.reciprocal(np.sqrt(self.pulls.take(pull.cell)))

    def widened(self, width: float | Floats) -> Floats:
        index = self.inverse_root * width
        index += self.means
        return index
