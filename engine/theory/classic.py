"""Regret formulas for the policies that learn of an arm only by pulling it."""

import math

import numpy as np

from ..arrays import Floats
from ..policies.epsilon_greedy import SAMPLE_MEAN, decayed_epsilon
from .problem import NoCurveError, Problem


def uniform_regret(problem: Problem) -> Floats:
    regret: Floats = problem.rounds * problem.truth.gaps.mean()
    return regret


def exploration_cost(problem: Problem) -> Floats:
    _require_sample_means(problem)
    epsilon = float(problem.parameters["epsilon"])
    if epsilon == 0:
        raise NoCurveError("with ε = 0 it can keep a worse arm for good")
    return epsilon * uniform_regret(problem)


def decaying_cost(problem: Problem) -> Floats:
    """Only an order is known. The mean gap stands in for the constant."""
    _require_sample_means(problem)
    epsilons = [decayed_epsilon(problem.rules.arms, t) for t in problem.rounds.tolist()]
    guide: Floats = np.array(epsilons) * uniform_regret(problem)
    return guide


def _require_sample_means(problem: Problem) -> None:
    if problem.parameters["step_size"] != SAMPLE_MEAN:
        raise NoCurveError("with a constant step size the estimates never settle")


def elimination_bound(problem: Problem) -> Floats:
    rules, horizon, gaps = problem.rules, problem.horizon, problem.positive_gaps
    until_dropped = np.sum(32 * rules.spread**2 * math.log(horizon) / gaps + gaps)
    bad_luck = 2 * rules.arms * problem.truth.gaps.max() / horizon**2
    return np.full(len(problem.rounds), until_dropped + bad_luck)


def ucb1_bound(problem: Problem) -> Floats:
    problem.require_default_c()
    gaps = problem.positive_gaps
    slope = np.sum(8 * problem.rules.spread**2 / gaps)
    bound: Floats = slope * np.log(problem.rounds) + (1 + math.pi**2 / 3) * gaps.sum()
    return bound


def lai_robbins(problem: Problem) -> Floats:
    from scipy.special import xlog1py  # slow to import

    problem.require_binary_rewards()
    best, gaps = problem.truth.means.max(), problem.positive_gaps
    if best == 1:  # every divergence is infinite
        return np.zeros(len(problem.rounds))
    # Written in the gaps: the usual ratios of means cancel to 0 or less when a gap is tiny.
    means = best - gaps
    divergences = xlog1py(means, -gaps / best) + xlog1py(1 - means, gaps / (1 - best))
    guide: Floats = np.sum(gaps / divergences) * np.log(problem.rounds)
    return guide
