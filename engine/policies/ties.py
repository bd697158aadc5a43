"""Arg max over the arms of many runs, with ties broken at random or by the lowest number."""

import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray

from ..arrays import Flags, Floats, Ints
from ..chance import Chance, Numbers, Stream

# Each arm gets a key: a priority in the high bits and its own number in the low eight. The
# greatest key among the tied arms names the winner, several times faster than `argmax(axis=0)`.
_ARM_BITS = np.uint32(0xFF)
_NOT_ZERO = np.uint32(0x100)


def _random_bits(generator: Generator, shape: tuple[int, ...]) -> Numbers:
    return generator.integers(2**32, size=shape, dtype=np.uint32)


class Picker:
    def __init__(self, arms: int, chance: Chance, purpose: str, at_random: bool) -> None:
        self.at_random = at_random
        numbers = np.arange(arms, dtype=np.uint32)[:, None]
        self._lowest_first = (arms - numbers) << 8 | numbers
        self._shuffled = Stream(
            chance,
            purpose,
            arms,
            _random_bits,
            lambda bits: bits & ~_ARM_BITS | _NOT_ZERO | numbers,
        )

    def first(self, among: Flags) -> Ints:
        return _winner(among, self._lowest_first)

    def highest(self, values: Floats, t: int, tolerance: float) -> Ints:
        tied = values >= np.maximum.reduce(values) - tolerance
        if self.at_random and np.count_nonzero(tied) > tied.shape[1]:
            return _winner(tied, self._shuffled[t])
        return self.first(tied)


def _winner(among: Flags, keys: Numbers) -> Ints:
    greatest: NDArray[np.uint32] = np.maximum.reduce(among * keys)
    return (greatest & _ARM_BITS).astype(np.intp)
