"""Exact gamma samples from exactly one normal and one uniform number each.

`Generator.gamma` uses a varying count of numbers, so one run's samples would depend on the runs
beside it. This is one attempt of Marsaglia and Tsang's method; the few rejections go through the
inverse distribution function.
"""

import numpy as np

from ..arrays import Floats


def gamma(shape: Floats, normal: Floats, uniform: Floats) -> Floats:
    """Samples of Gamma(shape, 1), for shapes of at least 1."""
    d = shape - 1 / 3
    root = 1 + normal / np.sqrt(9 * d)
    np.maximum(root, 1e-30, out=root)  # a root below 0 must be rejected, and this one is
    cube = root * root * root
    acceptance = np.exp(0.5 * normal * normal + d * (1 - cube + np.log(cube)))
    samples: Floats = d * cube
    rejected = np.flatnonzero(uniform >= acceptance)
    if len(rejected):
        from scipy.special import gammaincinv  # slow to import

        # Given a rejection, where the uniform lies above the acceptance is again uniform.
        floor = acceptance.take(rejected)
        again = (uniform.take(rejected) - floor) / (1 - floor)
        samples.ravel()[rejected] = gammaincinv(shape.take(rejected), again)
    return samples
