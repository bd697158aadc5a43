"""Thompson sampling: draw a plausible mean for each arm from its posterior, and pull the highest.

For rewards of 0 and 1 the posterior is Beta(1 + wins, 1 + losses). Otherwise it is
N(mean, (B/2)² / n), and arms not yet pulled go first.
"""

from dataclasses import replace
from typing import ClassVar

import numpy as np

from ..core.arrays import Floats
from ..core.number_format import NumberFormat, plain
from ..core.random_source import Stream
from ..core.samplers import single_normals, single_uniforms
from ..explain.scene import Beliefs, Marks, Rule, Status, Step, Tone
from .gamma import gamma
from .index_policy import StandardErrors
from .policy import PolicyConfig

_DEVIATIONS = np.linspace(-3.5, 3.5, 41)


class Thompson(StandardErrors):
    kind = "thompson"
    title = "Thompson"
    effort = 3
    outline: ClassVar[tuple[Rule, ...]] = (
        Rule("Believe", "Each arm has a posterior: where its mean may lie."),
        Rule("Sample", "Draw one value from each posterior."),
        Rule("Pull", "Pull the arm with the highest sample."),
        Rule("Learn", "Update the posterior of the arm that was pulled."),
    )

    def __init__(self, config: PolicyConfig) -> None:
        super().__init__(config)
        width = self.arms * (2 if self.problem.binary else 1)
        self._normals = Stream(config.random_source, "sample", width, single_normals)
        self._uniforms = Stream(config.random_source, "accept", width, single_uniforms)

    def score(self, t: int) -> Floats:
        if not self.problem.binary:
            return self.widened(self.problem.spread / 2 * self._normals[t].astype(np.float64))
        gammas = gamma(self._beta_shapes(), self._normals[t], self._uniforms[t])
        wins = gammas[: self.arms]
        return wins / (wins + gammas[self.arms :])

    def _beta_shapes(self) -> Floats:
        """1 + wins above 1 + losses, (2 × arms, runs)."""
        shapes = np.concatenate((self.totals, self.pulls - self.totals))
        shapes += 1
        return shapes

    def belief(self, arm: int, fmt: NumberFormat) -> tuple[str, str]:
        if self.problem.binary:
            a, b = self._beta_shapes()[arm :: self.arms, 0]
            return "posterior", f"Beta({a:.0f}, {b:.0f})"
        if not self.pulls[arm, 0]:
            return "posterior", "none"
        deviation = self.problem.spread / 2 * self.inverse_root[arm, 0]
        return "posterior", f"{fmt(self.shown(self.means)[arm])} ± {fmt(deviation)}"

    def explain(self, t: int, arm: int, fmt: NumberFormat) -> list[Step]:
        samples = self.shown(self.index)
        believed = replace(
            self.scene(fmt, self.best_mean(t)),
            beliefs=self._beliefs(),
            caption="shape: the posterior, wide where the mean is likely",
        )
        sampled = replace(believed, samples=Marks("sample", samples))
        statuses = list(believed.statuses)
        statuses[arm] = Status(Tone.LEAD, "Highest sample", "Top")
        if np.isinf(samples[arm]):
            draw = "An arm that was never pulled has no posterior, and counts as ∞."
            pull = "Never pulled, so it goes first."
        else:
            source = self._posterior(arm, fmt)
            draw = f"{self.names[arm]} draws {fmt(samples[arm])}\nfrom {source}."
            pull = f"Its sample is {fmt(samples[arm])}."
        return [
            Step("Believe", self._model(), believed),
            Step("Sample", draw, sampled),
            Step(
                "the highest sample",
                f"{pull}\n{self.ranking(t, arm).margin(fmt)}",
                replace(sampled, statuses=tuple(statuses)),
            ),
        ]

    def _posterior(self, arm: int, fmt: NumberFormat) -> str:
        return ("" if self.problem.binary else "a normal, ") + self.belief(arm, fmt)[1]

    def _model(self) -> str:
        if self.problem.binary:
            return "Each arm’s posterior is\nBeta(1 + wins, 1 + losses)."
        return f"Each posterior is normal:\nthe mean ± {plain(self.problem.spread / 2)} / √pulls."

    def _beliefs(self) -> Beliefs:
        if not self.problem.binary:
            deviations = self.problem.spread / 2 * self.inverse_root
            values = self.observed_means()[:, None] + deviations * _DEVIATIONS
            return Beliefs(values, np.tile(np.exp(-(_DEVIATIONS**2) / 2), (self.arms, 1)))
        a, b = np.split(self._beta_shapes(), 2)
        mean = a / (a + b)
        reach = 4 * np.sqrt(mean * (1 - mean) / (a + b + 1))
        low, high = np.maximum(mean - reach, 1e-12), np.minimum(mean + reach, 1 - 1e-12)
        values = np.linspace(low[:, 0], high[:, 0], len(_DEVIATIONS), axis=1)
        log_density = (a - 1) * np.log(values) + (b - 1) * np.log1p(-values)
        return Beliefs(values, np.exp(log_density - log_density.max(axis=1, keepdims=True)))
