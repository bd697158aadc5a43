"""With probability ε pull any arm at random, otherwise the best estimate.

With ε = 0 it can stick to a poor arm for good; with a fixed ε > 0 it never stops paying for
exploration. An estimate starts at `initial`. The sample mean forgets that at the first reward,
and a constant step size only little by little.
"""

import math
from collections.abc import Iterable
from dataclasses import replace

import numpy as np

from ..core.arrays import Floats, Ints
from ..core.fields import Choice, Number
from ..core.number_format import NumberFormat, plain
from ..core.random_source import Stream
from ..explain.scene import Gauge, Marks, Rule, Status, Step, Tone
from .policy import Parameter, Policy, PolicyConfig, Pull
from .ranking import Ranking

DECAYING, SAMPLE_MEAN = "decaying", "1/n"
_SHARE = Number("share", low=0, high=1)


def decayed_epsilon(arms: int, t: int) -> float:
    return min(1.0, math.cbrt(arms * math.log(t) / t))


class EpsilonGreedy(Policy):
    kind = "epsilon-greedy"
    title = "ε-greedy"
    parameters = (
        Parameter(
            Choice("epsilon", f"Chance of exploring, or “{DECAYING}”", (DECAYING,), _SHARE),
            "ε",
            lambda problem, rounds: 0.1,
        ),
        Parameter(Number("initial", "Estimate before any pull"), "Q₁", lambda problem, rounds: 0.0),
        Parameter(
            Choice("step_size", "Step size; 1/n gives the mean", (SAMPLE_MEAN,), _SHARE),
            "α",
            lambda problem, rounds: SAMPLE_MEAN,
        ),
    )
    outline = (
        Rule("Estimate", "Find the arm with the best estimate."),
        Rule("Toss the coin", "With chance ε explore, otherwise exploit."),
        Rule("Pull", "Explore: any arm, by lot. Exploit: the best estimate."),
        Rule("Learn", "Update the estimate of the arm that was pulled."),
    )

    def __init__(self, config: PolicyConfig) -> None:
        super().__init__(config)
        epsilon, step_size = config.parameters["epsilon"], config.parameters["step_size"]
        self.fixed_epsilon = None if epsilon == DECAYING else float(epsilon)
        self.step_size = None if step_size == SAMPLE_MEAN else float(step_size)
        self.initial = float(config.parameters["initial"])
        self.means.fill(self.initial - self.problem.origin)
        self.recent_means: Floats = self.means.copy()
        self.greedy: Ints = np.zeros(self.runs, np.intp)
        self._coins = Stream(config.random_source, "coin")
        self._lots = Stream(
            config.random_source,
            "arm",
            convert=lambda draws, runs: (draws * config.problem.arms).astype(np.intp),
        )

    @property
    def estimates(self) -> Floats:
        return self.means if self.step_size is None else self.recent_means

    def epsilon(self, t: int) -> float:
        return decayed_epsilon(self.arms, t) if self.fixed_epsilon is None else self.fixed_epsilon

    def choose(self, t: int) -> Ints:
        self.greedy = self.tie_breaker.highest(self.estimates, t, self.problem.round_off(t))
        return np.where(self._coins[t] < self.epsilon(t), self._lots[t], self.greedy)

    def learn(self, pull: Pull) -> None:
        super().learn(pull)
        if self.step_size is not None:
            old = self.recent_means.take(pull.cell)
            self.recent_means.ravel()[pull.cell] = old + self.step_size * (pull.reward - old)

    def comparisons(self, t: int, arm: int) -> Iterable[tuple[float, float]]:
        return self._ranking(t).comparisons()

    def belief(self, arm: int, fmt: NumberFormat) -> tuple[str, str]:
        return "estimate", fmt(self.shown(self.estimates)[arm])

    def verdict(self, fmt: NumberFormat) -> str:
        return "" if self.step_size is None else f"; the step is α = {plain(self.step_size)}"

    def explain(self, t: int, arm: int, fmt: NumberFormat) -> list[Step]:
        greedy, coin = int(self.greedy[0]), float(self._coins[t][0])
        estimates, epsilon = self.shown(self.estimates), self.epsilon(t)
        ranked = replace(
            self.scene(fmt, {greedy: Status(Tone.LEAD, "Highest estimate", "Leads")}),
            means=Marks("estimate", estimates),
            caption=self._caption(),
        )
        fine = NumberFormat.telling_apart([(coin, epsilon), (coin, 1)])
        reading, bar, shown = fine(coin), plain(epsilon), f"It shows {fine(coin)}."
        percent = 100 * epsilon
        if self.fixed_epsilon is None:
            bar, percent = fine(epsilon), round(percent)
            formula = f"({self.arms} ln {t} / {t})^(1/3)"
            shown = f"ε = {formula}." if epsilon < 1 else f"ε = min(1, {formula})."
        parts = (
            (f"Explore {plain(percent)}%", epsilon),
            (f"Exploit {plain(100 - percent)}%", 1 - epsilon),
        )
        tossed = replace(ranked, gauge=Gauge(parts, coin, reading, by_chance=True))
        best = f"{self.names[greedy]} leads with {fmt(estimates[greedy])}."
        if coin < epsilon:
            toss = f"{reading} < ε = {bar}, so explore."
            luck = (
                "It happens to be the leader." if arm == greedy else "The estimates play no part."
            )
            pull = Step("drawn by lot", f"Each arm had 1 chance in {self.arms}.\n{luck}", tossed)
        else:
            toss = f"{reading} ≥ ε = {bar}, so exploit."
            pull = Step("the best estimate", f"Its estimate is {fmt(estimates[arm])}.", tossed)
        return [
            Step("Estimate", f"{best}\n{self._ranking(t).margin(fmt)}", ranked),
            Step("Toss the coin", f"{shown}\n{toss}", tossed),
            pull,
        ]

    def _caption(self) -> str:
        if (self.pulls == 0).any():
            return f"an arm not tried yet counts as {plain(self.initial)}"
        if self.step_size is None:
            return ""
        return f"each reward moves an estimate {plain(self.step_size)} of the way to it"

    def _ranking(self, t: int) -> Ranking:
        return Ranking(self, self.estimates[:, 0], int(self.greedy[0]), self.problem.round_off(t))
