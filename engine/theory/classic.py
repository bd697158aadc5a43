"""Regret formulas for the policies that learn of an arm only by pulling it."""

import math

import numpy as np

from ..core.arrays import Floats, Ints
from ..policies.epsilon_greedy import decayed_epsilon
from .conditions import unmet_by_parameters, unmet_for_coins
from .curve_inputs import CurveInputs, NoCurveError, require

_ROUNDS_SUMMED = 10_000
"""By then a decaying ε is below 1, and so smooth that an integral gives its sum to nine digits."""


def uniform_regret(inputs: CurveInputs) -> Floats:
    regret: Floats = inputs.rounds * inputs.truth.gaps.mean()
    return regret


def exploration_cost(inputs: CurveInputs) -> Floats:
    """What ε-greedy's random pulls lose. Its greedy pulls can only add to that."""
    epsilon = float(inputs.parameters["epsilon"])
    if epsilon == 0:
        raise NoCurveError("with ε = 0 it can keep a worse arm for good")
    return epsilon * uniform_regret(inputs)


def decaying_cost(inputs: CurveInputs) -> Floats:
    """The same for a decaying ε: the sum of ε over the rounds so far, times the mean gap."""
    from scipy.special import hyp1f1  # slow to import

    def integral(last: Ints) -> Floats:
        """Of (ln s / s)^(1/3), from s = 1 to half a round past `last`."""
        log = np.log(last + 0.5)
        area: Floats = 0.75 * log ** (4 / 3) * hyp1f1(4 / 3, 7 / 3, 2 * log / 3)
        return area

    arms, early = inputs.problem.arms, np.minimum(inputs.rounds, _ROUNDS_SUMMED)
    sums = np.cumsum([decayed_epsilon(arms, t) for t in range(1, early.max(initial=1) + 1)])
    later = math.cbrt(arms) * (integral(inputs.rounds) - integral(early))
    bound: Floats = (sums[early - 1] + later) * inputs.truth.gaps.mean()
    return bound


def elimination_bound(inputs: CurveInputs) -> Floats:
    problem, horizon, gaps = inputs.problem, inputs.horizon, inputs.positive_gaps
    until_dropped = np.sum(32 * problem.spread**2 * math.log(horizon) / gaps + gaps)
    failure_cost = 2 * problem.arms * inputs.truth.gaps.max() / horizon**2
    return np.full(len(inputs.rounds), until_dropped + failure_cost)


def ucb1_bound(inputs: CurveInputs) -> Floats:
    require(unmet_by_parameters(inputs.parameters, inputs.problem))
    gaps = inputs.positive_gaps
    slope = np.sum(8 * inputs.problem.spread**2 / gaps)
    bound: Floats = slope * np.log(inputs.rounds) + (1 + math.pi**2 / 3) * gaps.sum()
    return bound


def lai_robbins(inputs: CurveInputs) -> Floats:
    from scipy.special import xlog1py  # slow to import

    require(unmet_for_coins(inputs.problem))
    best, gaps = inputs.truth.means.max(), inputs.positive_gaps
    if best == 1:  # every divergence is infinite
        return np.zeros(len(inputs.rounds))
    # Written in the gaps: the usual ratios of means cancel to 0 or less when a gap is tiny.
    means = best - gaps
    divergences = xlog1py(means, -gaps / best) + xlog1py(1 - means, gaps / (1 - best))
    guide: Floats = np.sum(gaps / divergences) * np.log(inputs.rounds)
    return guide
