"""Arg max over the arms of many runs, with ties broken at random or by the lowest number."""

import math

import numpy as np
from numpy.random import Generator

from ..arrays import Flags, Floats, Ints
from ..chance import Chance, Numbers, Stream

# Each arm gets a key that tells its number. The greatest key among the tied arms names the winner,
# several times faster than `argmax(axis=0)`. A random key has that number in its low eight bits.
_ARM_BITS = np.uint32(0xFF)
_NOT_ZERO = np.uint32(0x100)


def _random_bits(generator: Generator, shape: tuple[int, ...]) -> Numbers:
    """The same 32-bit numbers as `Generator.integers` gives, in half the time."""
    pairs = generator.bit_generator.random_raw(math.prod(shape) // 2)
    return pairs.astype("<u8", copy=False).view("<u4").reshape(shape)


class Picker:
    def __init__(self, arms: int, chance: Chance, purpose: str, at_random: bool) -> None:
        self.at_random = at_random
        numbers = np.arange(arms, dtype=np.uint32)[:, None]
        self._arm_of_key = arms - np.arange(arms + 1)
        self._falling = np.tile((arms - numbers).astype(np.uint8), len(chance.runs))
        low_bits = _NOT_ZERO | numbers
        self._shuffled = Stream(
            chance, purpose, arms, _random_bits, lambda bits, runs: bits & ~_ARM_BITS | low_bits
        )

    def first(self, among: Flags) -> Ints:
        keys: Numbers = np.maximum.reduce(among.view(np.uint8) * self._falling)
        return self._arm_of_key.take(keys)

    def highest(self, values: Floats, t: int, tolerance: float) -> Ints:
        tied = values >= np.maximum.reduce(values) - tolerance
        if self.at_random and np.count_nonzero(tied) > tied.shape[1]:
            keys: Numbers = np.maximum.reduce(tied * self._shuffled[t])
            return (keys & _ARM_BITS).astype(np.intp)
        return self.first(tied)
