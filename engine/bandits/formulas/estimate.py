"""A mean that was found by integration, and how far off it can be."""

import math
from collections.abc import Iterable
from typing import NamedTuple

from ...core.problem import EPSILON

TOLERANCE = 1e-3
"""A mean, as it is shown, is right to this share of the mean absolute value."""


class Estimate(NamedTuple):
    value: float
    error: float = 0.0

    def times(self, other: "Estimate") -> "Estimate":
        value = self.value * other.value
        error = self.error * (abs(other.value) + other.error) + other.error * abs(self.value)
        return Estimate(value, error + EPSILON * abs(value))

    def minus(self, other: "Estimate") -> "Estimate":
        return total((self, Estimate(-other.value, other.error)))

    @property
    def may_be_zero(self) -> bool:
        return abs(self.value) <= self.error

    def is_accurate(self, size: float, tolerance: float = TOLERANCE) -> bool:
        """Whether it is right to `tolerance` × `size`, even when rounded."""
        if not 0 < self.error < math.inf:
            return self.error == 0
        return self.error + 10.0**-self._decimals / 2 <= tolerance * size

    def rounded(self) -> float:
        """The value to the digits that are known, and to at least one if its sign is known."""
        if self.may_be_zero or not self.error:
            return 0.0 if self.may_be_zero else self.value
        return round(self.value, self._decimals) or float(f"{self.value:.1g}")

    @property
    def _decimals(self) -> int:
        return -math.ceil(math.log10(2 * self.error))


def total(parts: Iterable[Estimate]) -> Estimate:
    values, errors = zip(*parts, strict=True)
    return Estimate(math.fsum(values), sum(errors) + EPSILON * sum(map(abs, values)))
