"""The base class of explainers. By itself, it explains any policy in general terms."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import ClassVar

import numpy as np

from ..core.arrays import Floats
from ..core.fields import Value
from ..core.number_format import NumberFormat, counted
from ..policies.decision import Decision
from .ranking import Ranking
from .scene import UNTRIED, Marks, OutlineStep, Scene, Status, Step, Tone

LEARN = OutlineStep("Learn", "Update the mean of the arm that was pulled.")


class Explainer:
    outline: ClassVar[tuple[OutlineStep, ...]] = (
        OutlineStep("Look", "The policy looks at what has happened so far."),
        OutlineStep("Pull", "Pull the arm that it chooses."),
        LEARN,
    )
    """The algorithm's steps. The last two are the pull and the learning."""
    candidate_words: ClassVar[str] = "was a candidate"
    """What to say of an arm that was not ruled out, if the policy rules arms out."""

    def __init__(self, decision: Decision) -> None:
        self.decision, self.problem = decision, decision.problem
        self.t, self.arm, self.pulls = decision.t, decision.arm, decision.pulls
        self.names, self.arms = self.problem.names, self.problem.arms
        self.means = self.shown(decision.means)

    @classmethod
    def outline_for(cls, parameters: Mapping[str, Value]) -> tuple[OutlineStep, ...]:
        """`outline`, reworded where a parameter changes what a step does."""
        return cls.outline

    def steps(self, fmt: NumberFormat) -> list[Step]:
        """The steps of `outline` up to the pull, with the numbers from before the pull."""
        scene, pull = self.scene(fmt), f"It chose {self.names[self.arm]}."
        if "index" in self.decision.values:
            index = self.shown(self.decision["index"])
            scene = replace(scene, upper=Marks("index", index), caption="bar: up to the index")
            pull = f"Its index is {fmt(index[self.arm])}."
        chosen = self.scene(fmt, {self.arm: Status(Tone.LEAD, "The policy’s choice", "Chosen")})
        return [
            Step("Look", f"It has seen {counted(self.t - 1, 'pull')}.", scene),
            Step("the policy’s choice", pull, replace(scene, statuses=chosen.statuses)),
        ]

    def comparisons(self) -> Iterable[tuple[float, float]]:
        """The pairs of unequal values that decided the round, which must not print alike."""
        return ()

    def knowledge(self, arm: int, fmt: NumberFormat) -> tuple[str, str]:
        """What is known of `arm`, as a name and a value, to show how learning changed it."""
        return "mean", fmt(self.means[arm]) if self.pulls[arm] else "none"

    def after_reward(self, fmt: NumberFormat) -> str:
        """Once the policy is updated, words to follow "It paid 4"."""
        return ""

    def learning_scene(self, before: Scene) -> Scene:
        """The scene of the learning step. By default it keeps the numbers that decided the pull."""
        return before

    def shown(self, rewards: Floats) -> Floats:
        """Rewards for display, with the problem's origin added back."""
        return rewards + self.problem.origin

    def scene(self, fmt: NumberFormat, statuses: Mapping[int, Status] | None = None) -> Scene:
        """The observed means, with `statuses` on some arms and the untried ones marked."""
        by_arm = dict.fromkeys(np.flatnonzero(self.pulls == 0).tolist(), UNTRIED)
        by_arm.update(statuses or {})
        return Scene(fmt, Marks("mean", self.means), tuple(map(by_arm.get, range(self.arms))))

    def ranking_by(self, values: Floats, winner: int, tolerance: float) -> Ranking:
        return Ranking(self.problem, self.decision.random_ties, values, winner, tolerance)
