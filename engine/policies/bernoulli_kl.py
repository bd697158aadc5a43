"""The inverse of kl(p, q) = p ln(p/q) + (1 − p) ln((1 − p)/(1 − q)), on whole arrays.

In y = −ln(1 − q) the divergence is convex and nearly straight, so Newton's method from a close
upper bound needs few steps. Their count is fixed, or a run would depend on the runs beside it.
"""

import numpy as np

from ..arrays import Floats

_STEPS = 3
_TINY, _ALMOST_ONE = 1e-300, 1 - 1e-12


def highest_within(p: Floats, divergence: Floats) -> Floats:
    """The highest q with kl(p, q) ≤ `divergence`, which must be above 0."""
    p = np.clip(p, _TINY, _ALMOST_ONE)
    rest = 1 - p
    level = divergence - p * np.log(p) - rest * np.log(rest)
    # Two upper bounds on y. One drops the term p ln q. The other is from Jensen's inequality:
    # kl ≥ (q − p)² / 2m(1 − m), where m lies two thirds of the way from p to q.
    skew, square = divergence * (rest - p) * (2 / 3), 1 + divergence * (8 / 9)
    gap = (skew + np.sqrt(skew * skew + 2 * square * divergence * p * rest)) / square
    y = np.minimum(level / rest, -np.log(np.maximum(rest - gap, _TINY)))
    for _ in range(_STEPS):
        q = 1 - np.exp(-y)
        y -= (rest * y - p * np.log(q) - level) * q / (q - p)
    highest: Floats = 1 - np.exp(-y)
    return highest
