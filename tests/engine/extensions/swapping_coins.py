"""Coins whose means are reversed from round 41 on."""

from banditorium.engine.bandits import Bernoulli
from banditorium.engine.bandits.environment import Environment
from banditorium.engine.core.random_source import Stream

SWAP = 41


class SwappingCoins(Bernoulli):
    def environment(self, random_source):
        uniforms = Stream(random_source, "outcome", self.problem.arms)
        return Swapping(self.means(random_source), uniforms)


class Swapping(Environment):
    def __init__(self, means, uniforms):
        super().__init__(means, uniforms)
        self._reversed = means[::-1]

    def means(self, t):
        return super().means(t) if t < SWAP else self._reversed

    def outcome(self, t):
        return super().outcome(t) < self.means(t)
