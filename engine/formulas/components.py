"""The independent components of a hidden X."""

from abc import ABC, abstractmethod
from dataclasses import asdict, dataclass
from typing import Any

import numpy as np
from numpy.random import Generator

from ..arrays import Floats
from .operations import Range


@dataclass(frozen=True, kw_only=True)
class Component(ABC):
    """Its fields are its keys in a scenario file."""

    unit: str = ""

    def spec(self) -> dict[str, Any]:
        """The shape first, then the ends and the unit."""
        keys = asdict(self)
        last = {key: keys.pop(key) for key in ("low", "high", "unit") if key in keys}
        return keys | {key: value for key, value in last.items() if value != ""}

    @abstractmethod
    def draw(self, generator: Generator, shape: tuple[int, ...]) -> Floats: ...

    @abstractmethod
    def cells(self, count: int, cuts: Floats) -> tuple[Range, Floats]:
        """About `count` stretches that hold all its values, and their probabilities."""


@dataclass(frozen=True, kw_only=True)
class Discrete(Component):
    values: tuple[float, ...]
    probabilities: tuple[float, ...]

    def draw(self, generator: Generator, shape: tuple[int, ...]) -> Floats:
        values, chances = self.cells(0, np.empty(0))
        return generator.choice(values.low, shape, p=chances)

    def cells(self, count: int, cuts: Floats) -> tuple[Range, Floats]:
        order = np.argsort(self.values)
        values, chances = np.array(self.values)[order], np.array(self.probabilities)[order]
        return Range(values, values), chances / chances.sum()


@dataclass(frozen=True, kw_only=True)
class Uniform(Component):
    low: float = 0.0
    high: float = 1.0

    def cumulative(self, x: Floats) -> Floats:
        return (x - self.low) / (self.high - self.low)

    def quantile(self, share: Floats) -> Floats:
        return self.low + share * (self.high - self.low)

    def draw(self, generator: Generator, shape: tuple[int, ...]) -> Floats:
        return np.clip(self.quantile(generator.random(shape)), self.low, self.high)

    def cells(self, count: int, cuts: Floats) -> tuple[Range, Floats]:
        """Half the edges are evenly spaced, and half follow the probability."""
        even = np.linspace(self.low, self.high, count // 2 + 1)
        likely = self.quantile((np.arange(count // 2) + 0.5) / (count // 2))
        edges = np.unique(np.clip(np.concatenate((even, likely, cuts)), self.low, self.high))
        return Range(edges[:-1], edges[1:]), np.diff(self.cumulative(edges))


@dataclass(frozen=True, kw_only=True)
class Beta(Uniform):
    a: float
    b: float

    def cumulative(self, x: Floats) -> Floats:
        from scipy.special import betainc  # slow to import

        return betainc(self.a, self.b, super().cumulative(x))

    def quantile(self, share: Floats) -> Floats:
        from scipy.special import betaincinv

        return super().quantile(betaincinv(self.a, self.b, share))

    def draw(self, generator: Generator, shape: tuple[int, ...]) -> Floats:
        stretched = super().quantile(generator.beta(self.a, self.b, shape))
        return np.minimum(stretched, self.high)


@dataclass(frozen=True, kw_only=True)
class Normal(Uniform):
    """Truncated to `low` and `high`."""

    mean: float = 0.0
    sd: float = 1.0

    @property
    def mass(self) -> float:
        """How much of the untruncated distribution is kept."""
        first, last = self._tail(np.array([self.low, self.high]))
        return abs(float(last - first))

    def cumulative(self, x: Floats) -> Floats:
        return np.abs(self._tail(x) - self._tail(np.array(self.low))) / self.mass

    def quantile(self, share: Floats) -> Floats:
        from scipy.special import ndtri  # slow to import

        first, last = self._tail(np.array([self.low, self.high]))
        values: Floats = self.mean + self._side * self.sd * ndtri(first + share * (last - first))
        return values

    @property
    def _side(self) -> int:
        """Far above the mean, only the upper tail's probabilities have any digits."""
        return -1 if self.low > self.mean else 1

    def _tail(self, x: Floats) -> Floats:
        from scipy.special import ndtr

        return ndtr(self._side * (x - self.mean) / self.sd)


DISTRIBUTIONS: dict[str, type[Component]] = {
    "uniform": Uniform,
    "beta": Beta,
    "normal": Normal,
    "discrete": Discrete,
}
