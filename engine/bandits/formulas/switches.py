"""Comparisons and floors in a canonical form, which shows when two formulas jump together.

`x >= 0.4`, `2*x < 0.8` and `floor(5*x)` all switch as one operand, here x, passes a threshold.
"""

import math
from collections.abc import Collection, Iterable
from functools import reduce

import numpy as np

from ...core import limits
from ...core.arrays import Floats
from .operations import evaluate
from .syntax import COMPARISONS, OPERAND, Call, Switch, Tree, names_in

_SAME_DIGITS = 13
_FLOOR_TOLERANCE = 1e-11
"""Added before taking a floor, so that floor(0.29 * 100) is 29."""


def with_switches(tree: Tree, continuous: Collection[str]) -> Tree:
    """The same formula, with constants worked out and every jump made a Switch."""
    if not isinstance(tree, Call):
        return tree
    parts = tuple(with_switches(part, continuous) for part in tree.arguments)
    whole: Tree = canonical(Call(tree.operation, parts))
    if tree.operation == "floor":
        whole = switch_of(Call("floor", parts))
    elif tree.operation in COMPARISONS.values():
        listed = names_in(whole).isdisjoint(continuous)
        whole = switch_of(Call(tree.operation, (Call("order", parts), 0.0) if listed else parts))
    if all(isinstance(part, float) and not math.isnan(part) for part in parts):
        return float(evaluate(whole, {}))
    return whole


def canonical(call: Call) -> Call:
    """Sorts commutative arguments and writes x*x as x^2. No value changes by a bit."""
    if call.operation == "*" and call.arguments[0] == call.arguments[1]:
        return Call("^", (call.arguments[0], 2.0))
    if call.operation in ("+", "*", "min", "max"):
        return Call(call.operation, tuple(sorted(call.arguments, key=repr)))
    return call


def switch_of(call: Call) -> Switch:
    is_floor = call.operation == "floor"
    operand, scale, shift = _operand(call.arguments[0] if is_floor else Call("-", call.arguments))
    if is_floor:
        steps = Call("floor", (Call("+", (Call("*", (OPERAND, scale)), shift + _FLOOR_TOLERANCE)),))
    else:
        sides = OPERAND, to_significant_digits(-shift / scale)
        steps = Call(call.operation, sides if scale > 0 else sides[::-1])
    return Switch(operand, steps, scale, shift)


def threshold_of(comparison: Switch) -> float:
    return to_significant_digits(-comparison.shift / comparison.scale)


def by_operand(trees: Iterable[Tree]) -> dict[Tree, set[Switch]]:
    """The switches of each operand. An operand comes after the operands that are nested in it."""
    found: dict[Tree, set[Switch]] = {}

    def visit(tree: Tree) -> None:
        if isinstance(tree, Switch):
            visit(tree.operand)
            found.setdefault(tree.operand, set()).add(tree)
        elif isinstance(tree, Call):
            for part in tree.arguments:
                visit(part)

    for tree in trees:
        visit(tree)
    return found


def thresholds(switches: Iterable[Switch], low: float, high: float) -> Floats:
    """The values at which the switches jump, as their operand goes from `low` to `high`."""
    places = set()
    for switch in switches:
        levels: Iterable[int] = (0,)
        if switch.is_floor:
            first, last = sorted(end * switch.scale + switch.shift for end in (low, high))
            steps = math.inf if math.isnan(last - first) else last - first
            limits.require_at_most(steps, limits.FLOOR_STEPS, "steps of a floor")
            levels = range(math.floor(first), math.ceil(last) + 1)
        places |= {to_significant_digits((level - switch.shift) / switch.scale) for level in levels}
    return np.array(sorted(places))


def _operand(tree: Tree) -> tuple[Tree, float, float]:
    """`tree` as scale × operand + shift, with the operand in canonical form."""
    terms, shift = linear(tree)
    ordered = sorted(terms.items(), key=lambda term: repr(term[0]))
    if not all(weight and math.isfinite(weight + shift) for _, weight in ordered) or not ordered:
        return tree, 1.0, 0.0
    (first, scale), *rest = ordered
    others: list[Tree] = [
        Call("*", (term, to_significant_digits(weight / scale))) for term, weight in rest
    ]
    return reduce(lambda total, term: Call("+", (total, term)), others, first), scale, shift


def linear(tree: Tree) -> tuple[dict[Tree, float], float]:
    """The tree as a weighted sum of terms that are not sums, plus a constant."""
    match tree:
        case float():
            return {}, tree
        case Call("+" | "-" as operation, (one, other)):
            (left, a), (right, b), sign = (
                linear(one),
                linear(other),
                1 if operation == "+" else -1,
            )
            return {t: left.get(t, 0) + sign * right.get(t, 0) for t in left | right}, a + sign * b
        case Call("*", (float() as factor, other)) | Call("*", (other, float() as factor)):
            terms, shift = linear(other)
            return {term: weight * factor for term, weight in terms.items()}, shift * factor
        case Call("/", (other, float() as divisor)) if divisor:
            return linear(Call("*", (other, 1 / divisor)))
    return {tree: 1.0}, 0.0


def to_significant_digits(value: float, digits: int = _SAME_DIGITS) -> float:
    return float(f"{value:.{digits}g}") + 0.0
