"""A person who plays by hand. The caller gives their pulls to the loop."""

from ..core.arrays import Ints
from .policy import Policy


class Human(Policy):
    kind = "human"
    title = "You"
    uses_pseudo_rewards = True

    def choose(self, t: int) -> Ints:
        raise TypeError("a person's pulls are given, not chosen by the engine")
