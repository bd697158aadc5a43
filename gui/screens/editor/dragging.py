"""What a drag in the graph does to a bandit's keys."""

from collections.abc import Collection
from dataclasses import dataclass

import numpy as np

from banditorium.engine.bandits.bandit import Spec
from banditorium.engine.core.axis_scale import round_up

from . import edits


@dataclass(frozen=True)
class Drag:
    """The keys and the scales at the press, so that nothing shifts under the pointer."""

    spec: Spec
    span: tuple[float, float]
    tallest: float
    state: int
    arm: int | None
    """None for a bar of P(X)."""
    key: str

    def bar_moved(self, share: float, pinned: Collection[int]) -> tuple[Spec, float]:
        """The keys, and the probability, with the bar at `share` of its room."""
        spec = edits.with_probability(self.spec, self.state, share * self.tallest, pinned)
        return spec, spec["probabilities"][self.state]

    def point_moved(self, value: float) -> tuple[Spec, float]:
        values, value = self.spec[self.key].copy(), self._snapped(value)
        values[(self.arm,) if self.key == "means" else (self.arm, self.state)] = value
        return self.spec | {self.key: values}, value

    def _snapped(self, value: float) -> float:
        """To round numbers, as rewards that are equal are what makes an arm hard to invert."""
        spec, width = self.spec, self.span[1] - self.span[0]
        lower, upper = edits.bounds(spec)
        whole = self.key == "rewards" and width > 2 and (lower == np.rint(lower)).all()
        step = max(round_up(width / 100), whole)
        value = float(f"{round(value / step) * step:.15g}")
        if self.key in ("lower", "upper"):
            ends = float(lower[self.arm, self.state]), float(upper[self.arm, self.state])
            return min(value, ends[1]) if self.key == "lower" else max(value, ends[0])
        return min(max(value, 0.0), 1.0) if spec["kind"] == "bernoulli" else value


def span_of(spec: Spec, arms: list[int]) -> tuple[float, float]:
    """The rewards of `arms`, with room to drag them further."""
    if spec["kind"] == "bernoulli":
        return 0, 1
    lower, upper = edits.bounds(spec)
    low, high = float(lower[arms].min()), float(upper[arms].max())
    margin = 0.1 * (high - low) or abs(high) / 2 or 5
    return low - margin, high + margin
