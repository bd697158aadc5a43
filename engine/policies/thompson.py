"""Thompson sampling: draw a plausible mean for each arm from its posterior, and pull the highest.

For rewards of 0 and 1 the posterior is  Beta(1 + wins, 1 + losses).  Otherwise it is
N(mean, (B/2)² / pulls),  and arms not yet pulled go first.
"""

import numpy as np

from ..core.arrays import Floats
from ..core.random_source import Stream
from ..core.samplers import single_normals, single_uniforms
from .gamma import gamma
from .index_policy import IndexPolicy
from .policy import PolicyConfig


class Thompson(IndexPolicy):
    kind = "thompson"
    title = "Thompson"
    effort = 3

    def __init__(self, config: PolicyConfig) -> None:
        super().__init__(config)
        width = self.arms * (2 if self.problem.binary else 1)
        self._normals = Stream(config.random_source, "sample", width, single_normals)
        self._uniforms = Stream(config.random_source, "accept", width, single_uniforms)

    def score(self, t: int) -> Floats:
        return self._beta_samples(t) if self.problem.binary else self._normal_samples(t)

    def _beta_samples(self, t: int) -> Floats:
        """Beta(a, b) is X / (X + Y), for X from Gamma(a) and Y from Gamma(b)."""
        shapes = np.concatenate((self.totals, self.pulls - self.totals))  # wins, and then losses
        shapes += 1
        gammas = gamma(shapes, self._normals[t], self._uniforms[t])
        x, y = gammas[: self.arms], gammas[self.arms :]
        return x / (x + y)

    def _normal_samples(self, t: int) -> Floats:
        samples = self.problem.spread / 2 * self._normals[t].astype(np.float64) * self.inverse_root
        samples += self.means
        return samples
