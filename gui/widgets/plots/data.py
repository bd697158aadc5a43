"""A plot's curves and ranges as plain data, without any layout."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from banditorium.engine.core.arrays import Floats

from ..fact_text import FactText

_LEAST_FILL_AT_REST = 0.4


@dataclass(frozen=True)
class Curve:
    names: tuple[str, ...]
    """Its name, in ever shorter wordings."""
    colour: str
    x: Floats
    y: Floats
    write: Callable[[float], str] | None
    """How its values are written. With None, its end is labelled by name alone."""
    dashed: bool = False
    dotted: bool = False
    """Each point is marked."""
    may_leave: float = 0
    """If it is over this many times as high as the rest, it runs off a linear axis."""
    band: tuple[Floats, Floats, Floats] | None = None
    """x, low and high."""
    faint: Floats | None = None
    """More lines over the same x, (points, lines)."""
    fact: str = ""
    """The fact of a lesson that its last value is, if it is one."""

    @cached_property
    def value(self) -> str:
        return FactText(self.write(float(self.y[-1])), self.fact) if self.write else ""

    def up_to(self, x: float) -> "Curve":
        """Its line alone, as far as `x`."""
        kept = self.x <= x
        return replace(self, x=self.x[kept], y=self.y[kept], band=None, faint=None)

    def is_like(self, other: "Curve") -> bool:
        return self._style == other._style and all(
            np.array_equal(np.asarray(getattr(self, name)), np.asarray(getattr(other, name)))
            for name in ("y", "x", "band", "faint")
        )

    @property
    def _style(self) -> tuple[object, ...]:
        label = self.names, self.value, self.fact
        return *label, self.colour, self.dashed, self.dotted, self.may_leave


@dataclass(frozen=True)
class Plot:
    curves: tuple[Curve, ...]
    x_range: tuple[float, float]
    y_range: tuple[float, float]
    title: str = ""
    note: str = ""
    """A quiet line under the title."""
    x_name: str = "round"
    y_name: str = "regret"
    """Only an exported plot shows it. In the window, the heading does."""
    x_values: tuple[float, ...] = ()
    """The only values that x takes, if it is not a count."""
    log_x: bool = False
    log_y: bool = False
    percent: bool = False
    earlier: tuple[Curve, ...] = ()
    """Faint lines with no label: the curves as they were before a number was dragged."""
    least_fill: float = 1
    """The y axis stays as it was, so long as `y_range` fills this share of it."""

    def over(self, earlier: tuple[Curve, ...], is_dragged: bool) -> "Plot":
        """With those of the `earlier` curves that have changed, on axes that hold still."""
        # In a sweep, an unswept policy is a dashed line. Other dashed lines are only guides.
        results = (it for it in earlier if not it.dashed or (self.x_values and not it.may_leave))
        changed = tuple(
            old
            for old in (curve.up_to(self.x_range[1]) for curve in results)
            if len(old.y) and not any(np.array_equal(old.y, new.y) for new in self.curves)
        )
        low, high = self.y_range
        high = max([high, *(float(np.nanmax(old.y)) for old in changed if not old.may_leave)])
        least_fill = 0 if is_dragged else _LEAST_FILL_AT_REST
        return replace(self, earlier=changed, y_range=(low, high), least_fill=least_fill)

    def steadied(self, last: "Plot | None") -> "Plot":
        """With the y range of the `last` plot, widened where it must be."""
        if not last or self.least_fill == 1 or last.log_y != self.log_y:
            return self
        (low, high), (last_low, last_high) = self.y_range, last.y_range
        both = min(low, last_low), max(high, last_high)
        fills = high - low >= self.least_fill * (both[1] - both[0])
        return replace(self, y_range=both) if fills else self

    def is_like(self, other: "Plot | None") -> bool:
        """Whether it would be drawn the same."""
        return (
            other is not None
            and replace(self, curves=(), earlier=()) == replace(other, curves=(), earlier=())
            and (len(self.curves), len(self.earlier)) == (len(other.curves), len(other.earlier))
            and all(map(Curve.is_like, self.curves + self.earlier, other.curves + other.earlier))
        )
