"""Round numbers for axes."""

import math
from dataclasses import dataclass

from engine.figures import Figures


def round_up(value: float, steps: tuple[int, ...] = (1, 2, 5, 10)) -> float:
    """The next of `steps` at any power of ten."""
    power = 10.0 ** math.floor(math.log10(value))
    return next(power * step for step in steps if power * step >= value * (1 - 1e-9))


@dataclass(frozen=True)
class Scale:
    low: float
    high: float
    step: float

    @classmethod
    def around(cls, low: float, high: float, most_steps: int, grain: int = 1) -> "Scale":
        """The range widened to the nearest `grain`th of a step."""
        if high - low <= 1e-14 * abs(high):
            margin = abs(high) / 2 or 1
            low, high = low - margin, high + margin
        step = round_up((high - low) / max(most_steps, 2))
        unit = step / grain
        return cls(math.floor(low / unit + 1e-9) * unit, math.ceil(high / unit - 1e-9) * unit, step)

    def share(self, value: float) -> float:
        return (value - self.low) / (self.high - self.low)

    def ticks(self) -> list[tuple[float, str]]:
        first, last = (
            math.ceil(self.low / self.step - 1e-9),
            math.floor(self.high / self.step + 1e-9),
        )
        figures = Figures(max(0, -math.floor(math.log10(self.step) + 1e-9)))
        values = [count * self.step for count in range(first, last + 1)]
        return [(value, short(value) if self.step >= 1000 else figures(value)) for value in values]


def short(value: float) -> str:
    """A large number in few characters: 20k, 1.5M."""
    if abs(value) < 1e12:
        for size, suffix in ((1e9, "G"), (1e6, "M"), (1e3, "k")):
            if abs(value) >= size:
                return f"{value / size:.4g}{suffix}".replace("-", "−")
    return f"{value:.4g}".replace("-", "−")
