"""UCB on counts and totals that are multiplied by 0.9 in every round."""

import numpy as np

from banditorium.engine.policies.index_policy import IndexPolicy


class DiscountedUcb(IndexPolicy):
    kind, title = "test-discounted", "Discounted"

    def __init__(self, config):
        super().__init__(config)
        self.counts, self.sums = np.full(self.shape, 1e-9), np.zeros(self.shape)

    def score(self, t):
        return self.sums / self.counts + 0.5 / np.sqrt(self.counts)

    def update(self, pull):
        self.counts *= 0.9
        self.sums *= 0.9
        self.counts.ravel()[pull.cell] += 1
        self.sums.ravel()[pull.cell] += pull.reward
