"""The gradient bandit (Sutton and Barto, section 2.8): pull by the softmax of preferences.

A reward above the baseline raises the pulled arm's preference and lowers the others'. The step is
in the rewards' units, so large rewards, or no baseline, can lock it onto a poor arm.
"""

from dataclasses import replace

import numpy as np

from ..core.arrays import Floats, Ints
from ..core.fields import Choice, Number
from ..core.number_format import NumberFormat
from ..core.random_source import Stream
from ..explain.scene import Gauge, Marks, Rule, Scene, Status, Step, Tone
from .policy import Parameter, Policy, PolicyConfig, Pull
from .ranking import list_arms

_FMT = NumberFormat(3)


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
    outline = (
        Rule("Prefer", "Each arm has a preference H, at first 0."),
        Rule("Softmax", "Give each arm a chance in proportion to exp(H)."),
        Rule("Pull", "Draw an arm by those chances."),
        Rule("Learn", "Prefer it more if it beat the baseline, less if it fell short."),
    )

    def __init__(self, config: PolicyConfig) -> None:
        super().__init__(config)
        self.step_size = float(config.parameters["step_size"])
        self.has_baseline = bool(config.parameters["baseline"])
        self.baseline: Floats = np.full(
            self.runs, 0.0 if self.has_baseline else -self.problem.origin
        )
        self.preferences: Floats = np.zeros_like(self.means)
        self._draws = Stream(config.random_source, "arm")
        self._share_out()

    def choose(self, t: int) -> Ints:
        arm: Ints = np.add.reduce(self.edges <= self._draws[t], dtype=np.intp)
        return arm

    def learn(self, pull: Pull) -> None:
        super().learn(pull)
        if self.has_baseline:
            self.baseline = self.baseline + (pull.reward - self.baseline) / pull.t
        step = self.step_size * (pull.reward - self.baseline)
        self.preferences -= step * self.chances
        self.preferences.ravel()[pull.cell] += step
        self._share_out()

    def _share_out(self) -> None:
        """Each arm's chance, and where its part of the stretch from 0 to 1 ends."""
        weights = np.exp(self.preferences - np.maximum.reduce(self.preferences))
        # Unlike `sum`, this adds in one order for any count of runs, so to the same bits.
        running = np.add.accumulate(weights)
        self.chances: Floats = weights / running[-1]
        self.edges: Floats = running / running[-1]

    def belief(self, arm: int, fmt: NumberFormat) -> tuple[str, str]:
        return "preference", _FMT(self.preferences[arm, 0])

    def verdict(self, fmt: NumberFormat) -> str:
        if not self.has_baseline:
            return ", with no baseline"
        return f", against the baseline {fmt(self.baseline[0] + self.problem.origin)}"

    def explain(self, t: int, arm: int, fmt: NumberFormat) -> list[Step]:
        preferences, chances = self.preferences[:, 0].copy(), self.chances[:, 0]
        leaders = np.flatnonzero(preferences == preferences.max()).tolist()
        level = len(leaders) == self.arms
        lead = Status(Tone.IN, "Most preferred", "Leads")
        statuses = [lead if k in leaders and not level else None for k in range(self.arms)]
        preferred = Scene(
            _FMT,
            Marks("preference", preferences),
            tuple(statuses),
            of_rewards=False,
            caption="a preference is no estimate of the reward: only the differences count",
        )
        draw = float(self._draws[t][0])
        low, high = np.append(0, self.edges[:, 0])[arm : arm + 2]
        fine = NumberFormat.telling_apart([(low, draw), (draw, high)], _FMT.decimals)
        gauge = Gauge(tuple(zip(self.names, chances.tolist(), strict=True)), None, "", True)
        statuses[arm] = Status(Tone.LEAD, "Drawn by lot", "Drawn")
        drawn = replace(
            preferred,
            statuses=tuple(statuses),
            gauge=replace(gauge, needle=draw, reading=fine(draw)),
        )
        top = _FMT(preferences.max())
        prefer = (
            f"Every arm’s preference is {top}."
            if level
            else f"Highest: {top}, for {list_arms(self.names, leaders)}.\n"
            f"Lowest: {_FMT(preferences.min())}."
        )
        share = (
            f"{self.names[leaders[0]]}’s chance is\n"
            f"exp({top}) / Σ exp(H) = {_FMT(chances[leaders[0]])}."
        )
        pull = (
            f"{fine(draw)} lies between {fine(low)} and {fine(high)}.\n"
            f"Its chance was {fine(chances[arm])}."
        )
        return [
            Step("Prefer", prefer, preferred),
            Step("Softmax", share, replace(preferred, gauge=gauge)),
            Step("drawn by lot", pull, drawn),
        ]
