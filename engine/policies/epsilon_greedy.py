"""With probability ε pull any arm at random, otherwise the best estimate.

An arm's estimate is 0 until it is pulled. With ε = 0 it can stick to a poor arm for good; with
ε > 0 it never stops paying for exploration.
"""

from collections.abc import Iterable
from dataclasses import replace

import numpy as np

from ..arrays import Ints
from ..chance import Stream
from ..explanation import Gauge, Marks, Rule, Status, Step, Tone
from ..fields import Number
from ..figures import Figures, plain
from .policy import LEARN, Parameter, Policy, Setting
from .ranking import Ranking


class EpsilonGreedy(Policy):
    kind = "epsilon-greedy"
    title = "ε-greedy"
    parameters = (
        Parameter(Number("epsilon", "Chance of exploring", 0, 1), "ε", lambda rules, rounds: 0.1),
    )
    outline = (
        Rule("Estimate", "Find the arm with the best estimate."),
        Rule("Toss the coin", "With chance ε explore, otherwise exploit."),
        Rule("Pull", "Explore: any arm, by lot. Exploit: the best estimate."),
        LEARN,
    )

    def __init__(self, setting: Setting) -> None:
        super().__init__(setting)
        self.epsilon = setting.parameters["epsilon"]
        self.means.fill(-self.rules.origin)
        self.greedy: Ints = np.zeros(self.runs, np.intp)
        self._coins = Stream(setting.chance, "coin")
        self._lots = Stream(
            setting.chance,
            "arm",
            convert=lambda draws, runs: (draws * setting.rules.arms).astype(np.intp),
        )

    def choose(self, t: int) -> Ints:
        self.greedy = self.picker.highest(self.means, t, self.rules.round_off(t))
        return np.where(self._coins[t] < self.epsilon, self._lots[t], self.greedy)

    def comparisons(self, t: int, arm: int) -> Iterable[tuple[float, float]]:
        return self._ranking(t).comparisons()

    def belief(self, arm: int, figures: Figures) -> tuple[str, str]:
        return "estimate", figures(self.shown(self.means)[arm])

    def explain(self, t: int, arm: int, figures: Figures) -> list[Step]:
        greedy, coin = int(self.greedy[0]), float(self._coins[t][0])
        estimates = self.shown(self.means)
        untried = "an arm not tried yet counts as 0" if (self.pulls == 0).any() else ""
        ranked = replace(
            self.scene(figures, {greedy: Status(Tone.LEAD, "Highest estimate", "Leads")}),
            means=Marks("estimate", estimates),
            caption=untried,
        )
        reading = Figures.telling_apart([(coin, self.epsilon), (coin, 1)])(coin)
        parts = tuple(
            (f"{name} {plain(100 * share)}%", share)
            for name, share in (("Explore", self.epsilon), ("Exploit", 1 - self.epsilon))
        )
        tossed = replace(ranked, gauge=Gauge(parts, coin, reading, by_chance=True))
        best = f"{self.names[greedy]} leads with {figures(estimates[greedy])}."
        if coin < self.epsilon:
            toss = f"{reading} < ε = {plain(self.epsilon)}, so explore."
            luck = (
                "It happens to be the leader." if arm == greedy else "The estimates play no part."
            )
            pull = Step("drawn by lot", f"Each arm had 1 chance in {self.arms}.\n{luck}", tossed)
        else:
            toss = f"{reading} ≥ ε = {plain(self.epsilon)}, so exploit."
            pull = Step("the best estimate", f"Its estimate is {figures(estimates[arm])}.", tossed)
        return [
            Step("Estimate", f"{best}\n{self._ranking(t).margin(figures)}", ranked),
            Step("Toss the coin", f"It shows {reading}.\n{toss}", tossed),
            pull,
        ]

    def _ranking(self, t: int) -> Ranking:
        return Ranking(self, self.means[:, 0], int(self.greedy[0]), self.rules.round_off(t))
