"""A yes or no for each arm in each round, counted up to any round in constant time."""

import numpy as np

from ..core.arrays import Flags, Ints

WORD = 64
BYTES_PER_ARM_AND_ROUND = (8 + 4) / WORD


class FlagCounter:
    """Each word holds 64 rounds of one arm as bits, beside the count of all words before it."""

    def __init__(self, arms: int, rounds: int) -> None:
        words = rounds // WORD + 2
        self._bits = np.zeros((words, arms), np.uint64)
        self._before = np.zeros((words, arms), np.int32)

    def write(self, done: int, flags: Flags) -> None:
        """Add (rounds, arms) flags after the first `done` rounds. They must fit in one word."""
        word, bit = divmod(done, WORD)
        places = np.arange(bit, bit + len(flags), dtype=np.uint64)[:, None]
        self._bits[word] |= np.bitwise_or.reduce(flags.astype(np.uint64) << places)
        self._before[word + 1] = self._before[word] + np.bitwise_count(self._bits[word])

    def copy_from(self, other: "FlagCounter", rounds: int) -> None:
        """Copy the first `rounds` of `other`, which must fill whole words."""
        words = rounds // WORD
        self._bits[:words], self._before[: words + 1] = (
            other._bits[:words],
            other._before[: words + 1],
        )

    def upto(self, rounds: Ints) -> Ints:
        """How often each arm was flagged up to each of `rounds`, (arms, len(rounds))."""
        word, bit = np.divmod(rounds, WORD)
        below = (np.uint64(1) << bit.astype(np.uint64)) - np.uint64(1)
        counts = self._before[word] + np.bitwise_count(self._bits[word] & below[:, None])
        return np.asarray(counts.T, np.intp)
