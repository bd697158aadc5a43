"""Seeded tables that are rich in ties, in exact fractions."""

import random
from fractions import Fraction
from typing import NamedTuple

from .builders import table

UNITS = {
    "whole": ("1", "0"),
    "tenths": ("0.1", "0"),
    "thirds": ("1/3", "0"),
    "tenths near 3": ("0.1", "3"),
    "tiny": ("1e-9", "0"),
    "tiniest": ("1e-90", "0"),
    "huge": ("1e9", "0"),
    "huger": ("1e13", "0"),
    "hugest": ("1e90", "0"),
    "whole near 1e9": ("1", "1e9"),
    "tenths near 1e9": ("0.1", "1000000000.1"),
    "tenths near -1e9": ("0.1", "-1e9"),
    "thirds near 9e9": ("1/3", "9e9"),
    "tiny near 1": ("1e-9", "1"),
    "tiny near 1e-5": ("1e-12", "1e-5"),
}
"""A step between rewards, and an offset."""


class Case(NamedTuple):
    rewards: list[list[Fraction]]
    probabilities: list[Fraction]
    states: list[int]

    @property
    def bandit(self):
        return table(self.rewards, self.probabilities)


def cases(units, count, rounds=40, stagger=0):
    """`stagger` moves whole arms apart by up to that many steps."""
    step, offset = map(Fraction, UNITS[units])
    rng = random.Random(units)
    for _ in range(count):
        arms, states, reach = rng.randint(2, 5), rng.randint(1, 6), rng.randint(1, 4)
        shifts = [rng.randint(0, stagger) for _ in range(arms)]
        rewards = [
            [offset + step * (shift + rng.randint(-reach, reach)) for _ in range(states)]
            for shift in shifts
        ]
        weights = [rng.randint(1, 3), *(rng.randint(0, 3) for _ in range(states - 1))]
        rng.shuffle(weights)
        probabilities = [Fraction(weight, sum(weights)) for weight in weights]
        yield Case(rewards, probabilities, rng.choices(range(states), weights, k=rounds))
