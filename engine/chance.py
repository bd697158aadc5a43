"""Random numbers that depend only on the seed, the purpose, the run and the round.

Picture an endless sheet with a column per run and a row per round. It is cut into tiles, and
each tile has a generator of its own. So any round of any cohort can be read at once, and there
is no generator state to save in a checkpoint or to send to another process.
"""

import zlib
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.random import SFC64, Generator
from numpy.typing import NDArray

# Changing either of these changes what every seed gives.
TILE_RUNS = 64
TILE_NUMBERS_PER_RUN = 256

Numbers = NDArray[Any]
Draw = Callable[[Generator, tuple[int, ...]], Numbers]
Convert = Callable[[Numbers, slice], Numbers]
"""Takes one tile's numbers, and which of the cohort's runs they are for."""


@dataclass(frozen=True)
class Chance:
    """The luck of a cohort: consecutive runs, counted from 0."""

    seed: int
    runs: range


class Stream:
    """`stream[t]` is round t's numbers, of shape (runs,) or (width, runs)."""

    def __init__(
        self,
        chance: Chance,
        purpose: str,
        width: int | None = None,
        draw: Draw = Generator.random,
        convert: Convert = lambda numbers, runs: numbers,
    ) -> None:
        self._chance = chance
        # The words that SeedSequence makes, more slowly, of a seed and the start of a spawn key.
        self._key = (chance.seed % 2**32, chance.seed >> 32, 0, 0, zlib.crc32(purpose.encode()))
        self._rounds = max(1, TILE_NUMBERS_PER_RUN // (width or 1))
        self._shape = (self._rounds, width, TILE_RUNS) if width else (self._rounds, TILE_RUNS)
        self._draw = draw
        self._convert = convert
        self._block_number = -1
        self._block: Numbers = np.empty(0)

    def __getitem__(self, t: int) -> Numbers:
        number, row = divmod(t - 1, self._rounds)
        if number != self._block_number:
            self._block = self._draw_block(number)
            self._block_number = number
        numbers: Numbers = self._block[row]
        return numbers

    def _draw_block(self, number: int) -> Numbers:
        runs = self._chance.runs
        tiles = []
        for group in range(runs[0] // TILE_RUNS, runs[-1] // TILE_RUNS + 1):
            entropy = np.array((*self._key, group, number), np.uint32)
            tile = self._draw(Generator(SFC64(entropy)), self._shape)
            first = group * TILE_RUNS
            start, stop = max(runs.start, first), min(runs.stop, first + TILE_RUNS)
            # Converted now, while it is still in the cache.
            columns = slice(start - runs.start, stop - runs.start)
            tiles.append(self._convert(tile[..., start - first : stop - first], columns))
        return np.concatenate(tiles, axis=-1)
