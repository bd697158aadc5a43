"""Measures a beta component from its nearer end, where its density has a pole away from 0.

Beta(5, 0.1) has 3% of its probability closer to 1 than floats can tell, but they can tell 1 − x.
"""

from collections.abc import Mapping
from dataclasses import replace
from typing import NamedTuple

from ...core.number_format import plain
from .algebra import substitute, subtrees, weighted_sum
from .cases import linear_weight
from .components import Beta, Component
from .syntax import Call, Switch, Tree, names_in

_STEEP = 0.5
"""With a shape parameter of this or more, the probability that floats lose is negligible."""


class Region(NamedTuple):
    """A formula on a part of the domain."""

    tree: Tree
    components: Mapping[str, Component]
    upper_limits: Mapping[str, float]
    """These components go only up to the given values."""


def regions(tree: Tree, components: Mapping[str, Component]) -> list[Region]:
    """The integrals over them add up to the formula's mean."""
    found = [Region(tree, {name: components[name] for name in sorted(names_in(tree))}, {})]
    for name, c in found[0].components.items():
        has_pole = isinstance(c, Beta) and ((c.a < _STEEP and c.low) or (c.b < _STEEP and c.high))
        if isinstance(c, Beta) and has_pole and all(_keeps_digits(t, name) for t in subtrees(tree)):
            found = [half for region in found for half in _halves(region, name, c)]
    return found


def _keeps_digits(tree: Tree, name: str) -> bool:
    """False for a jump or root that is not linear in the name, as it magnifies round-off."""
    match tree:
        case Call("^", (_, float() as power)) if power >= 1:
            return True
        case Switch(is_floor=True):
            return name not in names_in(tree)
        case Switch(operand=inner) | Call("^", (inner, _)):
            return name not in names_in(inner) or bool(linear_weight(inner, name))
    return True


def _halves(region: Region, name: str, beta: Beta) -> list[Region]:
    width = beta.high - beta.low
    rising = replace(beta, low=0.0, high=width)
    ends = (
        (f"{name} − {plain(beta.low)}", beta.low, 1.0, rising),
        (f"{plain(beta.high)} − {name}", beta.high, -1.0, replace(rising, a=beta.b, b=beta.a)),
    )
    others = {other: c for other, c in region.components.items() if other != name}
    return [
        Region(
            substitute(region.tree, {name: weighted_sum({distance: sign}, end)}),
            {**others, distance: component},
            {**region.upper_limits, distance: width / 2},
        )
        for distance, end, sign, component in ends
    ]
