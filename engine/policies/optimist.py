"""How a policy that adds a bonus to each mean tells its round."""

from abc import abstractmethod
from dataclasses import replace

from ..core.number_format import NumberFormat
from ..explain.scene import Marks, Status, Step, Tone
from .index_policy import StandardErrors
from .ranking import list_arms


class Optimist(StandardErrors):
    @abstractmethod
    def bonus_caption(self) -> str: ...

    @abstractmethod
    def bonuses(self, t: int, fmt: NumberFormat) -> str:
        """The bonuses in words, once every arm has been pulled."""

    @abstractmethod
    def spell_out(self, t: int, arm: int, fmt: NumberFormat) -> str:
        """How an arm that has been pulled gets its index."""

    def explain(self, t: int, arm: int, fmt: NumberFormat) -> list[Step]:
        leaders = self.best_mean(t)
        means = self.scene(fmt, leaders)
        indices = replace(
            means, upper=Marks("index", self.shown(self.index)), caption=self.bonus_caption()
        )
        statuses = list(means.statuses)
        statuses[arm] = Status(Tone.LEAD, "Highest index", "Top")
        bonuses = "An arm that was never pulled could be anything: its index is ∞."
        if self.pulls.all():
            bonuses = self.bonuses(t, fmt)
        index = "Never pulled, so its index is ∞."
        if self.pulls[arm, 0]:
            index = self.spell_out(t, arm, fmt)
        pull = f"{index}\n{self.ranking(t, arm).margin(fmt)}"
        return [
            Step("Estimate", self._estimate(list(leaders), fmt), means),
            Step("Add a bonus", bonuses, indices),
            Step("the highest index", pull, replace(indices, statuses=tuple(statuses))),
        ]

    def _estimate(self, leaders: list[int], fmt: NumberFormat) -> str:
        if not leaders:
            return "No arm has a mean yet."
        mean = fmt(self.observed_means()[leaders[0]])
        return f"Best mean: {mean}, from {list_arms(self.names, leaders)}."
