"""The gradient bandit (Sutton and Barto, section 2.8): pull arm k with a chance  π(k) ∝ exp(H(k)).

Then every preference moves:  H(k) += α·(reward − baseline)·(1 if k was pulled, else 0  − π(k)).
The step is in the rewards' units, so large rewards, or no baseline, can lock it onto a poor arm.
"""

from typing import Any

import numpy as np

from ..core.arrays import Floats, Ints
from ..core.fields import Choice, Number
from ..core.random_source import Stream
from .policy import Parameter, Policy, PolicyConfig, Pull


class Gradient(Policy):
    kind = "gradient"
    title = "Gradient"
    effort = 2
    parameters = (
        Parameter(Number("step_size", "Step size", low=0), "α", lambda problem, rounds: 0.1),
        Parameter(
            Choice("baseline", "Compare with the mean reward", (True, False)),
            "baseline",
            lambda problem, rounds: True,
        ),
    )

    def __init__(self, config: PolicyConfig) -> None:
        super().__init__(config)
        self.step_size = float(config.parameters["step_size"])
        self.has_baseline = bool(config.parameters["baseline"])
        start = 0.0 if self.has_baseline else -self.problem.origin
        self.baseline: Floats = np.full(self.runs, start)
        self.preferences: Floats = np.zeros(self.shape)
        self._draws = Stream(config.random_source, "arm")
        self._softmax()

    def choose(self, t: int) -> Ints:
        arm: Ints = np.add.reduce(self.cumulative <= self._draws[t], dtype=np.intp)
        return arm

    def update(self, pull: Pull) -> None:
        if self.has_baseline:
            self.baseline = self.baseline + (pull.reward - self.baseline) / pull.t
        step = self.step_size * (pull.reward - self.baseline)
        self.preferences -= step * self.chances
        self.preferences.ravel()[pull.cell] += step
        self._softmax()

    def _softmax(self) -> None:
        weights = np.exp(self.preferences - np.maximum.reduce(self.preferences))
        # Unlike `sum`, this adds in a fixed order, so round-off does not depend on the runs.
        running = np.add.accumulate(weights)
        self.chances: Floats = weights / running[-1]
        self.cumulative: Floats = running / running[-1]

    def details(self, t: int) -> dict[str, Any]:
        return {"draw": float(self._draws[t][0])}
