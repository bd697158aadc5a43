"""Writes a formula case by case, with no `min`, `max`, `abs` or comparison inside a case.

Terms then cancel that interval arithmetic cannot cancel: `min(x, y) > x` is 0 in every case.
Cases of probability 0 are left out, so the result has the same mean but not the same supremum.
"""

import math
from collections.abc import Collection, Mapping
from fractions import Fraction
from itertools import product

import numpy as np

from ...core.problem import EPSILON
from .algebra import joined, rewrite, simplified, stays_finite, subtrees
from .operations import evaluate
from .switches import linear, switch_of, threshold_of
from .syntax import OPERAND, Call, Switch, Tree, names_in

_MOST_CASES, _MOST_SUBTREES, _MOST_INEQUALITIES = 24, 200, 50

_Known = Mapping[Tree, tuple[float, float]]
"""For some operands, the open interval that they are in. Equal ends stand for that one value."""


class _CannotSplitError(Exception):
    pass


def by_cases(tree: Tree, continuous: Collection[str]) -> Tree:
    """A sum of conditions times values, or the formula itself if it cannot be split."""
    if len([*subtrees(tree)]) > _MOST_SUBTREES:
        return tree
    try:
        cases = _Splitter(continuous).split(tree, {})
    except _CannotSplitError:
        return tree
    return cases if stays_finite(cases, tree) else tree


def linear_weight(tree: Tree, name: str) -> float:
    """w, if the tree is w × name plus terms that do not have the name. Otherwise 0."""
    terms, _ = linear(tree)
    elsewhere = any(name in names_in(term) for term in terms if term != name)
    return 0.0 if elsewhere else terms.get(name, 0.0)


class _Splitter:
    def __init__(self, continuous: Collection[str]) -> None:
        self._continuous, self._cases = continuous, 0
        self._unrounded: dict[tuple[Tree, float], float] = {}

    def split(self, tree: Tree, known: _Known) -> Tree:
        tree = rewrite(tree, lambda part: self._decided(part, known))
        test = next(filter(None, map(self._test, subtrees(tree))), None)
        if test is None:
            return tree
        self._cases += 1
        if self._cases > _MOST_CASES:
            raise _CannotSplitError
        operand, level = test.operand, threshold_of(test)
        low, high = known.get(operand, (-math.inf, math.inf))
        sides = {"<": (low, level), ">": (level, high)}
        if not self._has_no_atom(operand):
            sides["=="] = level, level
        cases = []
        for comparison, interval in sides.items():
            case = {**known, operand: interval}
            if _is_consistent(case) and (value := self.split(tree, case)) != 0.0:
                condition = switch_of(Call(comparison, (operand, level)))
                cases.append(simplified(Call("*", (condition, value))))
        return joined("+", cases or [0.0])

    def _has_no_atom(self, operand: Tree) -> bool:
        """Whether it surely takes each single value with probability 0."""
        if any(linear_weight(operand, name) for name in self._continuous):
            return True
        # That also holds for an analytic function that is not constant.
        names = sorted(names_in(operand))
        if not (all(map(_is_analytic, subtrees(operand))) and {*names} <= {*self._continuous}):
            return False
        points = np.random.default_rng(0).random((len(names), 8))
        values = evaluate(operand, dict(zip(names, points, strict=True)))
        return bool(np.ptp(values) > 1e-3 * max(1, np.abs(values).max()))

    def _test(self, tree: Tree) -> Switch | None:
        """The comparison that decides this operation, if it has a continuous component."""
        match tree:
            case Switch(is_floor=False):
                test = tree
            case Call("min" | "max", (first, second, *_)):
                test = switch_of(Call(">", (first, second)))
            case Call("abs", (inner,)):
                test = switch_of(Call(">", (inner, 0.0)))
            case _:
                return None
        usable = math.isfinite(threshold_of(test)) and names_in(test) & {*self._continuous}
        return test if usable else None

    def _decided(self, tree: Tree, known: _Known) -> Tree:
        test = self._test(tree)
        if test is None:
            return tree
        # Two thresholds that round to one would hide the thin band between them.
        level = -test.shift / test.scale
        earlier = self._unrounded.setdefault((test.operand, threshold_of(test)), level)
        if not math.isclose(level, earlier, rel_tol=4 * EPSILON):
            raise _CannotSplitError
        if (holds := _outcome(test, known)) is None:
            return tree
        match tree:
            case Call("abs", (inner,)):
                return inner if holds else simplified(Call("*", (inner, -1.0)))
            case Call(operation, (first, second, *rest)):
                chosen = first if bool(holds) == (operation == "max") else second
                return self._decided(Call(operation, (chosen, *rest)), known) if rest else chosen
        return holds


def _is_analytic(tree: Tree) -> bool:
    match tree:
        case Call("^", (_, float() as power)):
            return power.is_integer()
        case Call(operation):
            return operation in ("+", "-", "*", "/", "exp", "sin", "cos")
    return not isinstance(tree, Switch)


def _is_consistent(known: _Known) -> bool:
    """False if the inequalities contradict each other, by Fourier–Motzkin elimination."""
    rows: list[dict[Tree, Fraction]] = []  # each says that a weighted sum of terms is positive
    for operand, (low, high) in known.items():
        terms, constant = linear(operand)
        for sign, end in ((1, low), (-1, high)):
            weights = {**terms, 1.0: constant - end}
            if low < high and all(map(math.isfinite, weights.values())):
                rows.append({term: sign * Fraction(weight) for term, weight in weights.items()})
    for term in dict.fromkeys(term for row in rows for term in row if term != 1.0):
        above, below = ([row for row in rows if sign * row.get(term, 0) > 0] for sign in (1, -1))
        if len(above) * len(below) > _MOST_INEQUALITIES:
            return True
        rows = [row for row in rows if not row.get(term)] + [
            {t: a.get(t, 0) / a[term] - b.get(t, 0) / b[term] for t in a | b}
            for a, b in product(above, below)
        ]
    return all(row[1.0] > 0 for row in rows)


def _outcome(test: Switch, known: _Known) -> float | None:
    terms, constant = linear(test.operand)
    anywhere = (-math.inf, math.inf) if any(terms.values()) else (constant, constant)
    low, high = known.get(test.operand, anywhere)
    if low < threshold_of(test) < high:
        return None
    return float(evaluate(test.steps, {OPERAND: evaluate(low / 2 + high / 2, {})}))
