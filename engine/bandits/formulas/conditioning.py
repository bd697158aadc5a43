"""Integrates a component out exactly, where it only decides which side of a jump is paid.

The mean of `x > y` is that of P(x > y | y), which has one component fewer and no jump.
"""

import math
from collections.abc import Mapping
from itertools import pairwise

import numpy as np

from ...core.problem import EPSILON
from .algebra import joined, simplified, stays_finite, substitute, subtrees, weighted_sum
from .cases import by_cases, linear_weight
from .components import Beta, NonUniform, Uniform
from .estimate import TOLERANCE
from .operations import evaluate
from .switches import linear, threshold_of
from .syntax import OPERAND, Call, Probability, Switch, Tree, names_in

_MOST_THRESHOLDS = 8
_THRESHOLD_ERROR = 1e-12
"""Splitting into cases makes new thresholds, and rounds them to about this share."""


def conditioned(
    tree: Tree, axes: Mapping[str, Uniform], upper_limits: Mapping[str, float]
) -> tuple[Tree, float]:
    """A formula with the same integral, and the relative round-off that the rewriting adds.

    A component in `upper_limits` is integrated only up to that value.
    """
    cases = by_cases(tree, axes)
    if cases == 0.0:
        return cases, 0.0
    quickest = sorted(
        axes, key=lambda n: (isinstance(axes[n], NonUniform), isinstance(axes[n], Beta))
    )
    result, error = tree, 0.0
    removed: list[str] = []
    for start, threshold_error in ((tree, 0.0), (cases, _THRESHOLD_ERROR)):
        for name in quickest:
            top = upper_limits.get(name, axes[name].high)
            if step := _without(
                name, result if removed else start, axes[name], top, threshold_error
            ):
                result, error, removed = step[0], error + step[1], [*removed, name]
        if removed:
            break
    for name in sorted(upper_limits.keys() - names_in(result) - {*removed}):
        share = axes[name].between(np.array(axes[name].low), np.array(upper_limits[name]))
        result = simplified(Call("*", (result, float(share))))
    return result, error


def wave_bound(tree: Tree, axes: Mapping[str, Uniform]) -> float:
    """For a sine or cosine of w·x + …, a bound on its mean from integration by parts."""
    if not (isinstance(tree, Call) and tree.operation in ("sin", "cos")):
        return math.inf
    bounds = (
        2 * float(c.density_bounds(np.array([c.low]), np.array([c.high]))[1][0]) / abs(weight)
        for name, c in axes.items()
        if (weight := linear_weight(tree.arguments[0], name))
    )
    return min(bounds, default=math.inf)


def _without(
    name: str, tree: Tree, component: Uniform, top: float, threshold_error: float
) -> tuple[Tree, float] | None:
    """Integrates `name` out, if it occurs only in comparisons of one sum that is linear in it."""
    found = (s for s in subtrees(tree) if isinstance(s, Switch) and not s.is_floor)
    switches = [switch for switch in found if linear_weight(switch.operand, name)]
    levels = sorted({threshold_of(switch) for switch in switches})
    if len({switch.operand for switch in switches}) != 1 or len(levels) > _MOST_THRESHOLDS:
        return None
    terms, constant = linear(switches[0].operand)
    weight = terms.pop(name)
    if not any(terms.values()):
        return None
    others = {term: -other / weight for term, other in terms.items()}
    parts = []
    for ends in pairwise([-math.inf, *levels, math.inf]):
        inside = {OPERAND: evaluate(sum(ends) / 2, {})}
        value = substitute(tree, {s: float(evaluate(s.steps, inside)) for s in switches})
        if name in names_in(value) or not stays_finite(value, tree):
            return None
        limits = sorted((end - constant) / weight for end in ends)
        low, high = (end if math.isinf(end) else weighted_sum(others, end) for end in limits)
        if top < component.high:
            low, high = (Call("min", (end, top)) for end in (low, high))
        if value != 0.0:
            probability = Probability("probability", (low, high), component)
            parts.append(simplified(Call("*", (probability, value))))
    widths = [abs((b - a) / weight) for a, b in pairwise(levels)]
    reach, level = max(-component.low, component.high), max(map(abs, levels)) / abs(weight)
    error = (2 * EPSILON * reach + threshold_error * level) / min([top - component.low, *widths])
    return (joined("+", parts or [0.0]), error) if error < TOLERANCE / 10 else None
