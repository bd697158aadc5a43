"""A person at the machines. Their pulls are given, and this only keeps the books."""

from ..core.arrays import Ints
from ..core.number_format import NumberFormat, counted
from ..explain.scene import Rule, Scene, Step
from .policy import Policy


class Human(Policy):
    kind = "human"
    title = "You"
    uses_pseudo_rewards = True
    outline = (
        Rule("Choose", "Click a machine, or press its number."),
        Rule("Learn", "See what it paid. The policies face the very same outcomes."),
    )

    def choose(self, t: int) -> Ints:
        raise TypeError("a person's pulls are given, not chosen by the engine")

    def explain(self, t: int, arm: int, fmt: NumberFormat) -> list[Step]:
        pulls = self.pulls[arm, 0]
        record = f"It had a mean of {self.belief(arm, fmt)[1]} from {counted(pulls, 'pull')}."
        return [Step("your choice", record if pulls else "You had not tried it.", self.scene(fmt))]

    def scene_after(self, before: Scene) -> Scene:
        """The next choice needs the newest means."""
        return self.scene(before.fmt)
