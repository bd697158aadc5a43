"""Rewrites formulas for integration. Rewards are always paid by the formula as it was typed."""

import math
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import replace
from functools import reduce
from itertools import permutations

from .components import Component, Uniform
from .operations import evaluate
from .switches import canonical, linear, switch_of
from .syntax import OPERAND, Call, Switch, Tree, names_in


def joined(operation: str, parts: Iterable[Tree]) -> Tree:
    return reduce(lambda whole, part: Call(operation, (whole, part)), parts)


def weighted_sum(terms: Mapping[Tree, float], constant: float = 0.0) -> Tree:
    """The inverse of `linear`, without the terms whose weight is 0."""
    parts = [t if w == 1 else Call("*", (t, w)) for t, w in terms.items() if w]
    return joined("+", [*parts, constant] if constant or not parts else parts)


def subtrees(tree: Tree) -> Iterator[Tree]:
    """The innermost first, and the tree itself last."""
    if isinstance(tree, Switch):
        yield from subtrees(tree.operand)
    elif isinstance(tree, Call):
        for part in tree.arguments:
            yield from subtrees(part)
    yield tree


def rewrite(tree: Tree, rule: Callable[[Tree], Tree]) -> Tree:
    """Applies `rule` to each subtree, the innermost first, and simplifies what it changes."""
    if isinstance(tree, Switch) and (operand := rewrite(tree.operand, rule)) != tree.operand:
        tree = _with_operand(tree, operand)
    elif isinstance(tree, Call):
        parts = tuple(rewrite(part, rule) for part in tree.arguments)
        if parts != tree.arguments or 0 in linear(tree)[0].values():
            tree = simplified(replace(tree, arguments=parts))
    return rule(tree)


def substitute(tree: Tree, replacements: Mapping[Tree, Tree]) -> Tree:
    return rewrite(tree, lambda part: replacements.get(part, part))


def simplified(call: Call) -> Tree:
    """Works out constants, cancels terms and drops products with 0."""
    if not names_in(call):
        return float(evaluate(call, {}))
    if call.operation == "/" and call.arguments[0] == 0.0:
        return 0.0
    return weighted_sum(*linear(canonical(call)))


def stays_finite(rewritten: Tree, original: Tree) -> bool:
    """A part that holds only in one case must be finite in all, as it is multiplied by 0 there."""
    checked = set(subtrees(original))
    for part in subtrees(rewritten):
        match part:
            case float() if part not in checked and not math.isfinite(part):
                return False
            case Call("^", (_, float() as power)) if power >= 0 and power.is_integer():
                continue
            case Call("^" | "/" | "sqrt" | "exp" | "log" | "log2") if part not in checked:
                return False
    return True


def up_to_symmetry(tree: Tree, components: Mapping[str, Component]) -> frozenset[Tree]:
    """The formula under each exchange of identically distributed components: all have one mean."""
    alike = {name: replace(c, unit="") for name, c in components.items() if isinstance(c, Uniform)}

    def renamed(order: tuple[str, ...]) -> Tree:
        # The new names differ from all the old, so that every order is simplified in the same way.
        names: dict[Tree, Tree] = {old: f"{new}'" for old, new in zip(alike, order, strict=True)}
        return substitute(tree, names)

    orders = (o for o in permutations(alike) if [alike[name] for name in o] == [*alike.values()])
    return frozenset(map(renamed, orders))


def is_function_of(tree: Tree, other: Tree) -> bool:
    """Whether the form of `tree` shows that the value of `other` fixes its own."""
    own, inner = _normal_terms(tree), _normal_terms(other)
    if not own or (own.keys() == inner.keys() and _proportional(own, inner)):
        return True
    for term in linear(tree)[0]:
        if not isinstance(term, Call | Switch):
            return False
        parts = term.arguments if isinstance(term, Call) else (term.operand,)
        if not all(is_function_of(part, other) for part in parts):
            return False
    return True


def factors_of(tree: Tree) -> list[Tree]:
    match tree:
        case Call("*", (one, other)):
            return factors_of(one) + factors_of(other)
        case Call("/", (top, bottom)):
            return [*factors_of(top), Call("/", (1.0, bottom))]
    return [tree]


def _normal_terms(tree: Tree) -> dict[Tree, float]:
    """As `linear`, with constant factors taken out of products, and without the constant term."""
    terms: dict[Tree, float] = {}
    for term, weight in linear(tree)[0].items():
        factors = factors_of(term)
        scale = math.prod(float(evaluate(f, {})) for f in factors if not names_in(f))
        product = joined("*", sorted(filter(names_in, factors), key=repr) or [1.0])
        terms[product] = terms.get(product, 0) + weight * scale
    return {term: weight for term, weight in terms.items() if weight}


def _proportional(one: Mapping[Tree, float], other: Mapping[Tree, float]) -> bool:
    first, *rest = (weight / other[term] for term, weight in one.items())
    return all(math.isclose(ratio, first, rel_tol=1e-13) for ratio in rest)


def _with_operand(switch: Switch, operand: Tree) -> Tree:
    if isinstance(operand, float):
        return float(evaluate(switch.steps, {OPERAND: evaluate(operand, {})}))
    if switch.is_floor:
        return switch_of(Call("floor", (weighted_sum({operand: switch.scale}, switch.shift),)))
    sides = tuple(operand if side == OPERAND else side for side in switch.steps.arguments)
    return switch_of(Call(switch.steps.operation, sides))
