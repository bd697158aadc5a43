"""Pull an arm at random. It never learns, so its regret is t times the mean gap."""

from dataclasses import replace

import numpy as np

from ..core.arrays import Ints
from ..core.number_format import NumberFormat
from ..core.random_source import Stream
from ..explain.scene import Gauge, Rule, Status, Step, Tone
from .policy import Policy, PolicyConfig


class RandomPolicy(Policy):
    kind = "random"
    title = "Random"
    outline = (
        Rule("Draw", "Draw a number from 0 to 1. Each arm owns an equal part."),
        Rule("Pull", "Pull the arm whose part it fell in."),
        Rule("Learn", "The mean is kept, but never used."),
    )

    def __init__(self, config: PolicyConfig) -> None:
        super().__init__(config)
        self._draws = Stream(config.random_source, "arm")

    def choose(self, t: int) -> Ints:
        return (self._draws[t] * self.arms).astype(np.intp)

    def explain(self, t: int, arm: int, fmt: NumberFormat) -> list[Step]:
        draw = float(self._draws[t][0])
        parts = tuple((name, 1 / self.arms) for name in self.names)
        edges = (arm / self.arms, (arm + 1) / self.arms)
        reading = NumberFormat.telling_apart([(draw, edge) for edge in edges])(draw)
        gauge = Gauge(parts, draw, reading, by_chance=True)
        drawn = replace(self.scene(fmt), gauge=gauge)
        picked = self.scene(fmt, {arm: Status(Tone.LEAD, "Drawn by lot", "Drawn")})
        return [
            Step("Draw", f"The draw is {reading}.\nEach arm has 1 chance in {self.arms}.", drawn),
            Step(
                "drawn by lot",
                f"{reading} lies between {arm}/{self.arms} and {arm + 1}/{self.arms}.\n"
                "The means play no part.",
                replace(picked, gauge=gauge),
            ),
        ]
