"""Random: pull each arm with chance 1/K. It never learns, so its regret is t times the mean gap."""

from typing import Any

import numpy as np

from ..core.arrays import Ints
from ..core.random_source import Stream
from .policy import Policy, PolicyConfig


class RandomPolicy(Policy):
    kind = "random"
    title = "Random"

    def __init__(self, config: PolicyConfig) -> None:
        super().__init__(config)
        self._draws = Stream(config.random_source, "arm")

    def choose(self, t: int) -> Ints:
        return (self._draws[t] * self.arms).astype(np.intp)

    def details(self, t: int) -> dict[str, Any]:
        return {"draw": float(self._draws[t][0])}
