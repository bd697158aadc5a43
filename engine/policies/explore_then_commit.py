"""Pull the arms in turn until each has N pulls, then the best mean for good.

A small N risks committing to the wrong arm; a large N wastes pulls. If N·K ≥ T it never commits.
"""

import math
from collections.abc import Iterable
from dataclasses import replace

import numpy as np

from ..core import limits
from ..core.arrays import Floats, Ints
from ..core.fields import Number
from ..core.number_format import NumberFormat, counted
from ..core.problem import ProblemSpec
from ..explain.scene import Gauge, Marks, Rule, Status, Step, Tone
from .policy import LEARN, Parameter, Policy, PolicyConfig, Pull
from .ranking import Ranking


def default_pulls(problem: ProblemSpec, rounds: int) -> int:
    return max(1, math.ceil((rounds / problem.arms) ** (2 / 3) * math.log(rounds) ** (1 / 3)))


class ExploreThenCommit(Policy):
    kind = "explore-then-commit"
    title = "Explore-then-commit"
    candidate_words = "was still in play"
    parameters = (
        Parameter(
            Number("pulls", "Pulls of each arm before committing", 1, limits.ROUNDS, whole=True),
            "N",
            default_pulls,
        ),
    )
    outline = (
        Rule("Phase", "Explore until every arm has N pulls, then commit."),
        Rule("Pull", "Take the arms in turn; once committed, only the best mean."),
        LEARN,
    )

    def __init__(self, config: PolicyConfig) -> None:
        super().__init__(config)
        self.each = int(config.parameters["pulls"])
        self.exploring = self.each * self.arms
        self.committed: Ints = np.zeros(self.runs, np.intp)
        self.means_then: Floats = np.zeros_like(self.means)

    def choose(self, t: int) -> Ints:
        if t > self.exploring:
            return self.committed
        return np.full(self.runs, (t - 1) % self.arms, np.intp)

    def learn(self, pull: Pull) -> None:
        super().learn(pull)
        if pull.t == self.exploring:
            self.means_then = self.means.copy()
            self.committed = self.tie_breaker.highest(
                self.means, pull.t, self.problem.round_off(pull.t)
            )
            self.candidates = np.arange(self.arms)[:, None] == self.committed

    def comparisons(self, t: int, arm: int) -> Iterable[tuple[float, float]]:
        return self._ranking(arm).comparisons() if t > self.exploring else ()

    def explain(self, t: int, arm: int, fmt: NumberFormat) -> list[Step]:
        rounds = self.config.rounds
        share = min(1.0, self.exploring / rounds)
        parts = (
            (f"Explore for {counted(min(self.exploring, rounds), 'round')}", share),
            ("Commit", 1 - share),
        )
        gauge = Gauge(parts, (t - 0.5) / rounds, f"round {t:,}", by_chance=False)
        if t <= self.exploring:
            statuses = dict.fromkeys(range(self.arms), Status(Tone.IN, "Being explored", "In"))
            scene = replace(self.scene(fmt, statuses), gauge=gauge)
            plan = f"{counted(self.arms, 'arm')} × {counted(self.each, 'pull')}"
            end = f"until round {self.exploring:,}" if share < 1 else "so it never gets to commit"
            turn = f"This is its pull {self.pulls[arm, 0] + 1:,.0f} of {self.each:,}."
            return [
                Step("Phase: explore", f"Exploring takes {plan},\n{end}.", scene),
                Step("next in turn", f"{turn}\nThe means play no part yet.", scene),
            ]
        statuses = dict.fromkeys(range(self.arms), Status(Tone.OUT, "Given up for good", "Out"))
        statuses[arm] = Status(Tone.LEAD, "Committed to", "Kept")
        then = self.shown(self.means_then)
        scene = replace(
            self.scene(fmt, statuses),
            gauge=gauge,
            ceilings=Marks("then", np.where(self.candidates[:, 0], then, np.nan)),
            caption=f"its mean at the decision, after round {self.exploring:,}",
        )
        phase = f"Exploring ended with round {self.exploring:,}.\nThe choice is never revisited."
        reason = f"Its mean then was {fmt(then[arm])}.\n{self._ranking(arm).margin(fmt)}"
        return [Step("Phase: commit", phase, scene), Step("the one committed to", reason, scene)]

    def _ranking(self, arm: int) -> Ranking:
        return Ranking(self, self.means_then[:, 0], arm, self.problem.round_off(self.exploring))
