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
from numpy.random import SFC64, Generator, SeedSequence
from numpy.typing import NDArray

# Changing either of these changes what every seed gives.
TILE_RUNS = 64
TILE_NUMBERS_PER_RUN = 256

Numbers = NDArray[Any]
Draw = Callable[[Generator, tuple[int, ...]], Numbers]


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
        convert: Callable[[Numbers], Numbers] = np.asarray,
    ) -> None:
        self._chance = chance
        self._purpose = zlib.crc32(purpose.encode())
        self._rounds = max(1, TILE_NUMBERS_PER_RUN // (width or 1))
        self._shape = (self._rounds, width, TILE_RUNS) if width else (self._rounds, TILE_RUNS)
        self._draw = draw
        self._convert = convert
        self._block_number = -1
        self._block: Numbers = np.empty(0)

    def __getitem__(self, t: int) -> Numbers:
        number, row = divmod(t - 1, self._rounds)
        if number != self._block_number:
            self._block = self._convert(self._draw_block(number))
            self._block_number = number
        numbers: Numbers = self._block[row]
        return numbers

    def _draw_block(self, number: int) -> Numbers:
        runs = self._chance.runs
        tiles = []
        for group in range(runs[0] // TILE_RUNS, runs[-1] // TILE_RUNS + 1):
            entropy = SeedSequence(self._chance.seed, spawn_key=(self._purpose, group, number))
            tile = self._draw(Generator(SFC64(entropy)), self._shape)
            first = group * TILE_RUNS
            tiles.append(tile[..., max(runs.start - first, 0) : runs.stop - first])
        return np.concatenate(tiles, axis=-1)
