"""Explore-then-commit: its exact regret on coins, and a bound for any rewards."""

import math

import numpy as np

from ..core.arrays import Floats
from .conditions import unmet_for_coins
from .curve_inputs import CurveInputs, require

_NEGLIGIBLE = 1e-18


def commitment_bound(inputs: CurveInputs) -> Floats:
    problem, horizon, gaps = inputs.problem, inputs.horizon, inputs.truth.gaps
    each = int(inputs.parameters["pulls"])
    radius = problem.spread * math.sqrt(2 * math.log(horizon) / each)
    committed = np.maximum(inputs.rounds - each * problem.arms, 0)
    failure_cost = 2 * problem.arms * gaps.max() / horizon**3
    bound: Floats = each * gaps.sum() + 2 * radius * committed + failure_cost
    return bound


def commitment_regret(inputs: CurveInputs) -> Floats:
    require(unmet_for_coins(inputs.problem))
    arms, gaps, each = inputs.problem.arms, inputs.truth.gaps, int(inputs.parameters["pulls"])
    explored = np.minimum(inputs.rounds, each * arms)
    pulls = (explored + arms - 1 - np.arange(arms)[:, None]) // arms
    regret: Floats = (gaps[:, None] * pulls).sum(axis=0)
    if each * arms < inputs.horizon:
        regret += (inputs.rounds - explored) * _expected_gap_of_winner(inputs, each)
    return regret


def _expected_gap_of_winner(inputs: CurveInputs, each: int) -> float:
    """Σ Δ_k P(arm k has the most wins after `each` pulls, and takes any tie)."""
    exactly = _chances_of_top_scores(inputs.truth.means, each)
    contends = exactly.sum(axis=1) > _NEGLIGIBLE
    exactly, gaps = exactly[contends], inputs.truth.gaps[contends]
    fewer = np.maximum(1 - exactly[:, ::-1].cumsum(axis=1)[:, ::-1], 0)
    if inputs.random_ties:
        # An arm that draws the lot u wins each tie with chance u. The integral over u is of a
        # polynomial of degree below the number of arms, so these few nodes give it exactly.
        nodes, weights = np.polynomial.legendre.leggauss((len(gaps) + 1) // 2)
        beats_earlier = beats_later = (nodes[:, None] + 1) / 2
        weights = weights / 2
    else:
        beats_earlier, beats_later, weights = np.zeros((1, 1)), np.ones((1, 1)), np.ones(1)
    # One pass over the arms, for every lot and winning score at once, keeps the arrays small.
    all_beaten = np.ones((len(weights), exactly.shape[1]))
    gap_of_leader = np.zeros_like(all_beaten)
    for gap, level, below in zip(gaps, exactly, fewer, strict=True):
        gap_of_leader *= below + beats_later * level
        gap_of_leader += all_beaten * (gap * level)
        all_beaten *= below + beats_earlier * level
    return float(weights @ gap_of_leader.sum(axis=1))


def _chances_of_top_scores(means: Floats, pulls: int) -> Floats:
    """Binomial probabilities, (arms, scores), of just the scores that can be the highest."""
    from scipy.special import gammaln, xlog1py, xlogy  # slow to import

    centre, reach = pulls * means.max(), math.sqrt(-pulls * math.log(_NEGLIGIBLE) / 2)  # Hoeffding
    wins = np.arange(max(math.floor(centre - reach), 0), min(math.ceil(centre + reach), pulls) + 1)
    losses, chance = pulls - wins, means[:, None]
    orders = gammaln(pulls + 1) - gammaln(wins + 1) - gammaln(losses + 1)
    chances: Floats = np.exp(orders + xlogy(wins, chance) + xlog1py(losses, -chance))
    return chances
