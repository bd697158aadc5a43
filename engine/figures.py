"""Numbers as people read them."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from .rules import Rules

MOST_EXTRA_DIGITS = 9


def plain(value: float) -> str:
    """A given number such as a reward: 4, 0.25, −1.5."""
    whole_digits = len(f"{abs(value):.0f}")
    return f"{value + 0.0:.{min(whole_digits + 5, 15)}g}".replace("-", "−")


def counted(count: float, noun: str) -> str:
    return f"{count:,.0f} {noun}{'' if count == 1 else 's'}"


@dataclass(frozen=True)
class Figures:
    """Writes computed numbers with a fixed count of decimals."""

    decimals: int = 2

    @classmethod
    def for_size(cls, size: float) -> "Figures":
        """Three significant digits of `size`."""
        return cls(max(0, 2 - math.floor(math.log10(size or 1) + 1e-9)))

    @classmethod
    def telling_apart(cls, pairs: Sequence[tuple[float, float]], least: int = 2) -> "Figures":
        """Enough decimals for the two numbers of each pair to look different."""
        for decimals in range(least, least + MOST_EXTRA_DIGITS + 1):
            figures = cls(decimals)
            if all(figures.round(a) != figures.round(b) for a, b in pairs):
                break
        return figures

    @classmethod
    def for_rewards(cls, rules: Rules, apart: Iterable[tuple[float, float]] = ()) -> "Figures":
        pairs = [(a + rules.origin, b + rules.origin) for a, b in apart]
        return cls.telling_apart(pairs, cls.for_size(rules.high - rules.low).decimals)

    def round(self, value: float) -> float:
        # As on a calculator, 2.125 is 2.13, and so is a 2.125 that round-off left just short.
        return round(
            float(value) + math.copysign(10.0 ** -(self.decimals + 9), value), self.decimals
        )

    def __call__(self, value: float) -> str:
        if math.isinf(value):
            return "∞"
        rounded = self.round(value) + 0.0
        if abs(rounded) >= 1e15 or (self.decimals > 8 and 0 < abs(rounded) < 1e-4):
            digits = self.decimals + math.floor(math.log10(abs(rounded)))
            return f"{rounded:.{min(digits, 5)}e}".replace("-", "−")
        return f"{rounded:.{self.decimals if rounded or self.decimals <= 8 else 0}f}".replace(
            "-", "−"
        )
