"""Pseudo-rewards from bounds: the highest upper bound among the cells that fit the reward."""

import numpy as np

from .. import limits
from ..arrays import Flags, Floats, Ints

_TOUCHING = 1e-12
"""A reward this share of its arm's range outside a cell's bounds still fits the cell."""
_NARROWEST = 1e-7
_NUMBERS_IN_CACHE = 60_000


class Envelope:
    """Each arm's rewards are cut into levels, and each level has a row of pseudo-rewards."""

    def __init__(self, lower: Floats, upper: Floats, most_levels: int | None = None) -> None:
        """Bounds are (arms, cells). With `most_levels`, levels merge, which only loosens them."""
        arms = len(lower)
        # One sorted array serves all arms: arm k's range is laid on 2k to 2k + 1.
        self._low = lower.min(axis=1)
        ranges = upper.max(axis=1) - self._low
        self._scale = 1 / np.where(ranges > 0, ranges, 1)
        starts = [self.key(arm, lower[arm]) - _TOUCHING for arm in range(arms)]
        ends = [self.key(arm, upper[arm]) + _TOUCHING for arm in range(arms)]
        edges = [
            _edges(arm, starts[arm], ends[arm], lower[arm] == upper[arm], most_levels)
            for arm in range(arms)
        ]
        limits.require_at_most(
            sum(map(len, edges)) * arms,
            limits.PSEUDO_REWARDS,
            "pseudo-rewards (arms × each arm's levels)",
        )
        self.edges: Floats = np.concatenate(edges)
        by_cell = np.ascontiguousarray(upper.T)
        self.table: Floats = np.concatenate(
            [_highest(*spans, by_cell) for spans in zip(edges, starts, ends, strict=True)]
        )
        # A reward that round-off puts where no cell fits rules nothing out.
        self._occurs = self.table[:, 0] > -np.inf
        self.table[~self._occurs] = upper.max(axis=1)

    def key(self, arm: int | Ints, reward: Floats) -> Floats:
        key: Floats = (reward - self._low[arm]) * self._scale[arm] + 2 * arm
        return key

    def level(self, arm: int | Ints, reward: Floats) -> Ints:
        return np.searchsorted(self.edges, self.key(arm, reward), "right") - 1

    def at(self, arm: int | Ints, reward: Floats) -> Floats:
        """Every arm's pseudo-reward, (rewards, arms)."""
        return self.table.take(self.level(arm, reward), axis=0)

    def fits(self, arm: int, reward: Floats, lower: Floats, upper: Floats) -> Flags:
        key = self.key(arm, reward)
        return (self.key(arm, lower) - _TOUCHING <= key) & (key < self.key(arm, upper) + _TOUCHING)

    def expected(self, arm: int, rewards: Floats, chances: Floats) -> Floats:
        own = self._levels_of(arm)
        levels = np.searchsorted(self.edges[own], self.key(arm, rewards), "right") - 1
        return np.bincount(levels, chances, own.stop - own.start) @ self.table[own]

    def averaged(self, arm: int, lower: Floats, upper: Floats) -> Floats:
        """Mean pseudo-rewards for a reward that is uniform between each pair of bounds."""
        own = self._levels_of(arm)
        edges, table = self.edges[own], self.table[own]
        areas = np.cumsum(np.diff(edges)[:, None] * table[:-1], axis=0)
        areas = np.vstack((np.zeros(table.shape[1]), areas))

        def area_up_to(reward: Floats) -> Floats:
            level = self.level(arm, reward) - own.start
            area: Floats = (
                areas[level] + (self.key(arm, reward) - edges[level])[:, None] * table[level]
            )
            return area

        width = (self.key(arm, upper) - self.key(arm, lower))[:, None]
        mean = (area_up_to(upper) - area_up_to(lower)) / np.maximum(width, _NARROWEST)
        return np.where(width > _NARROWEST, mean, self.at(arm, (lower + upper) / 2))

    def profile(self, arm: int, origin: float) -> tuple[Floats, Floats]:
        """Where each of the arm's levels starts, and its pseudo-rewards: NaN if it never occurs."""
        own = self._levels_of(arm)
        shares = np.clip(self.edges[own] - 2 * arm, 0, 1)
        rewards = self._low[arm] + shares / self._scale[arm] + origin
        return rewards, np.where(self._occurs[own, None], self.table[own] + origin, np.nan)

    def _levels_of(self, arm: int) -> slice:
        return slice(*self.edges.searchsorted((2 * arm - 0.5, 2 * arm + 1.5)).tolist())


def _edges(arm: int, starts: Floats, ends: Floats, flat: Flags, most: int | None) -> Floats:
    edges = np.unique(np.concatenate((starts, ends)))
    if most and len(edges) > most:
        # A value that is paid on a whole cell keeps a level of its own.
        edges = np.concatenate((edges[:: -(-len(edges) // most)], starts[flat], ends[flat]))
    return np.unique(np.append(edges, 2 * arm - 0.5))


def _highest(edges: Floats, starts: Floats, ends: Floats, by_cell: Floats) -> Floats:
    """For each level, each arm's highest bound among the cells that span it, (levels, arms).

    Two blocks of 2ⁿ levels cover any span. Blocks hand their maxima down to their two halves.
    """
    first, last = edges.searchsorted(starts, "right") - 1, edges.searchsorted(ends) - 1
    highest = np.full((len(edges), by_cell.shape[1]), -np.inf)
    sizes, spans = np.frexp(last - first + 1)[1] - 1, first * len(edges) + last
    at_once = _NUMBERS_IN_CACHE // by_cell.shape[1]
    for size in range(sizes.max(), -1, -1):
        block, cells = 1 << size, np.flatnonzero(sizes == size)
        np.maximum(highest[block:], highest[:-block].copy(), out=highest[block:])
        cells = cells[np.argsort(spans[cells])]
        for start in range(0, len(cells), at_once):
            alike, maxima = _maxima_by(spans, by_cell, cells[start : start + at_once])
            for blocks in (first[alike], last[alike] - block + 1)[: 1 + bool(size)]:
                some, values = _maxima_by(blocks, maxima, np.argsort(blocks))
                highest[blocks[some]] = np.maximum(highest[blocks[some]], values)
    return highest


def _maxima_by(keys: Ints, values: Floats, rows: Ints) -> tuple[Ints, Floats]:
    """Of `rows`, which are sorted by key: one for each key, and the maxima of its `values`."""
    keys = keys[rows]
    (starts,) = np.concatenate(([True], keys[1:] != keys[:-1])).nonzero()
    return rows[starts], np.maximum.reduceat(values.take(rows, axis=0), starts)
