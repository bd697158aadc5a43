"""Explains a policy that adds a bonus to each mean."""

from abc import ABC, abstractmethod
from dataclasses import replace

from ..core.number_format import NumberFormat
from .index import IndexExplainer
from .ranking import list_arms
from .scene import Marks, Status, Step, Tone


class UpperBoundExplainer(IndexExplainer, ABC):
    @abstractmethod
    def bonus_caption(self) -> str: ...

    @abstractmethod
    def bonuses(self, fmt: NumberFormat) -> str:
        """The bonuses in words, once every arm has been pulled."""

    @abstractmethod
    def calculation(self, fmt: NumberFormat) -> str:
        """How the chosen arm, which has been pulled before, gets its index."""

    def steps(self, fmt: NumberFormat) -> list[Step]:
        leaders = self.highest_means()
        means, upper = self.scene(fmt, leaders), Marks("index", self.shown(self.decision["index"]))
        indices = replace(means, upper=upper, caption=self.bonus_caption())
        statuses = list(means.statuses)
        statuses[self.arm] = Status(Tone.LEAD, "Highest index", "Top")
        bonuses = "An arm that was never pulled could be anything: its index is ∞."
        if self.pulls.all():
            bonuses = self.bonuses(fmt)
        index = "Never pulled, so its index is ∞."
        if self.pulls[self.arm]:
            index = self.calculation(fmt)
        pull = f"{index}\n{self.ranking.margin(fmt)}"
        return [
            Step("Estimate", self._estimate(list(leaders), fmt), means),
            Step("Add a bonus", bonuses, indices),
            Step("the highest index", pull, replace(indices, statuses=tuple(statuses))),
        ]

    def _estimate(self, leaders: list[int], fmt: NumberFormat) -> str:
        if not leaders:
            return "No arm has a mean yet."
        return f"Best mean: {fmt(self.means[leaders[0]])}, from {list_arms(self.names, leaders)}."
