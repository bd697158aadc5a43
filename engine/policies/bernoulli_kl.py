"""The inverse of kl(p, q) = p ln(p/q) + (1 − p) ln((1 − p)/(1 − q)), on whole arrays.

With y = ln(1 − q) and odds = p/(1 − p), kl(p, q) = d reads y + odds·ln q = level. That is nearly
straight in y, so Newton's method from a close bound needs few steps. Their count is fixed, or a
run would depend on the runs beside it.
"""

import numpy as np

from ..core.arrays import Floats, constant

_STEPS = 3
_ONE, _TINY, _ALMOST_ONE = constant(1.0), constant(1e-300), constant(1 - 1e-12)
_HALF, _THIRD, _FOUR_NINTHS = constant(1 / 2), constant(1 / 3), constant(4 / 9)


def highest_within(p: Floats, divergence: Floats) -> Floats:
    """The highest q with kl(p, q) ≤ `divergence`, which must be above 0."""
    p = np.minimum(np.maximum(p, _TINY), _ALMOST_ONE)
    rest = _ONE - p
    odds = p / rest
    level = odds * np.log(p) + np.log(rest) - divergence / rest
    # Two bounds from below: y without the term in ln q, and y at the widest gap.
    y = np.maximum(level, np.log(np.maximum(rest - _widest_gap(p, rest, divergence), _TINY)))
    inverse_rest = _ONE / rest
    for _ in range(_STEPS):
        q = _ONE - np.exp(y)
        excess = np.log(q)  # y −= (y + odds·ln q − level) / slope, with few new arrays
        excess *= odds
        excess += y
        excess -= level
        excess /= inverse_rest - odds / q
        y -= excess
    highest: Floats = _ONE - np.exp(y)
    return highest


def _widest_gap(p: Floats, rest: Floats, divergence: Floats) -> Floats:
    """An upper bound on q − p.

    By Jensen, kl ≥ (q − p)² / 2m(1 − m), with m two thirds of the way from p to q.
    """
    skew, square = (rest - p) * _THIRD, _HALF / divergence + _FOUR_NINTHS
    gap: Floats = (skew + np.sqrt(skew * skew + square * p * rest)) / square
    return gap
