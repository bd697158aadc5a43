"""Each arm's mean, and its gap to the best.

A sum is integrated term by term, and a product of independent factors factor by factor. That
leaves few integrals over several components, and what two arms share cancels exactly in their gap.
"""

import math
from collections.abc import Mapping, Sequence
from functools import cache, reduce
from itertools import product

from ...core.problem import EPSILON
from ...errors import InputError, located
from .components import Component
from .estimate import TOLERANCE, Estimate, total
from .integral import GREATER, USUAL, UTMOST, Effort, integrate
from .switches import linear
from .syntax import Call, Tree, names_in

_GAP_ERROR = 0.01
"""A gap that is less sure than this share of itself is integrated again."""
_SAME_WEIGHT = 1e-13
"""So that (1 − 0.99)·x is 0.01·x."""
_NEGLIGIBLE = 1e-12
"""The error allowed, as a share of its range, for a formula that is 0 at every sample."""


def means_and_gaps(
    trees: Sequence[Tree], components: Mapping[str, Component], ranges: Sequence[float]
) -> tuple[list[Estimate], list[Estimate]]:
    """`ranges` has the difference between each formula's greatest and least value."""
    integrator, means = _Integrator(components), []
    for arm, tree in enumerate(trees):
        with located(f"arm {arm + 1}"):
            means.append(integrator.checked_mean(tree, ranges[arm]))

    def gap(best: int, arm: int) -> Estimate:
        one, other = means[best], means[arm]
        with located(f"arm {arm + 1}"):
            value, error = integrator.difference(trees[best], trees[arm], one.minus(other))
        return Estimate(value, error + 2 * EPSILON * (abs(one.value) + abs(other.value)))

    arms = range(len(trees))
    best = max(arms, key=lambda arm: means[arm].value)
    for _ in arms:
        # A gap can be surer than the means, and show that another arm is better.
        gaps = [gap(best, arm) for arm in arms]
        best = min(arms, key=lambda arm: gaps[arm].rounded())
        if gaps[best].rounded() >= 0:
            break
    return means, gaps


class _Integrator:
    def __init__(self, components: Mapping[str, Component]) -> None:
        self._integral = cache(lambda tree, effort: integrate(tree, components, effort))

    def checked_mean(self, tree: Tree, spread: float) -> Estimate:
        mean = self._mean(tree, USUAL)
        if mean.is_accurate(abs(mean.value)):
            return mean
        # The mean is near 0, or terms cancel: only the whole formula tells its absolute size.
        whole, size = self._integral(tree, USUAL)
        mean = _surest(mean, whole)
        never_pays = size == 0 and mean.error <= _NEGLIGIBLE * spread
        if not (mean.is_accurate(size) or never_pays):
            raise InputError(
                f"its mean cannot be found to {TOLERANCE:.1%}, "
                "as the formula swings too fast or pays on too thin a set"
            )
        return mean

    def difference(self, one: Tree, other: Tree, rough: Estimate) -> Estimate:
        """The mean of `one` less that of `other`, with more effort the closer they are."""
        (left, a), (right, b) = linear(one), linear(other)
        pairs = {term: (left.get(term, 0), right.get(term, 0)) for term in left | right}
        weights = {
            term: Estimate(u).minus(Estimate(v))
            for term, (u, v) in pairs.items()
            if not math.isclose(u, v, rel_tol=_SAME_WEIGHT)
        }
        shift = Estimate(a).minus(Estimate(b))
        gap, ways = rough, [self._sum]
        if sum(not isinstance(term, str) for term in weights) > 1:
            ways.append(self._together)
        for effort, way in product((USUAL, GREATER, UTMOST), ways):
            gap = _surest(gap, way(weights, shift, effort))
            if gap.is_accurate(abs(gap.value), _GAP_ERROR):
                break
        return gap

    def _together(self, weights: dict[Tree, Estimate], shift: Estimate, effort: Effort) -> Estimate:
        """A sum as one integral. On the same samples, much of the terms' errors cancels."""
        terms = [Call("*", (term, weight.value)) for term, weight in weights.items()]
        mean, _ = self._integral(_joined("+", terms), effort._replace(insists=effort is UTMOST))
        size = sum(abs(w.value * self._term(term, USUAL).value) for term, w in weights.items())
        return total((mean, shift, Estimate(0, 8 * EPSILON * size)))

    def _mean(self, tree: Tree, effort: Effort) -> Estimate:
        terms, shift = linear(tree)
        weights = {term: Estimate(weight) for term, weight in terms.items() if weight}
        return self._sum(weights, Estimate(shift), effort)

    def _sum(self, weights: dict[Tree, Estimate], shift: Estimate, effort: Effort) -> Estimate:
        terms = (weight.times(self._term(term, effort)) for term, weight in weights.items())
        return total((shift, *terms))

    def _term(self, term: Tree, effort: Effort) -> Estimate:
        groups = _independent_factors(term)
        if len(groups) == 1:
            return self._integral(term, effort).mean
        return reduce(Estimate.times, (self._mean(group, effort) for group in groups))


def _surest(*estimates: Estimate) -> Estimate:
    return min(estimates, key=lambda estimate: estimate.error)


def _joined(operation: str, parts: Sequence[Tree]) -> Tree:
    return reduce(lambda whole, part: Call(operation, (whole, part)), parts)


def _factors(tree: Tree) -> list[Tree]:
    match tree:
        case Call("*", (one, other)):
            return _factors(one) + _factors(other)
        case Call("/", (top, bottom)):
            return [*_factors(top), Call("/", (1.0, bottom))]
    return [tree]


def _independent_factors(term: Tree) -> list[Tree]:
    """The term as a product of parts that share no component."""
    factors = _factors(term)
    groups: list[Tree] = []
    for factor in filter(names_in, factors):
        linked = [group for group in groups if names_in(group) & names_in(factor)]
        groups = [*(g for g in groups if g not in linked), _joined("*", [*linked, factor])]
    constants = [factor for factor in factors if not names_in(factor)]
    return groups + constants if len(groups) > 1 else [term]
