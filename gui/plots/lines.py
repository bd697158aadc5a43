"""A plot's curves as pyqtgraph items, in pixels, cut to the points that can be seen."""

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor
from PySide6.QtWidgets import QGraphicsScene

from engine.arrays import Flags, Floats, Ints

from .axes import Axes
from .data import Curve

_MOST_POINTS, _MOST_FAINT_POINTS = 200, 80
_MOST_SPIKES, _SPIKE_PIXELS = 12, 3


def thinned(pixels: Floats, most: int, width: float) -> Ints:
    """One point for each of `most` strips of the width, and the last point."""
    strips = np.floor(pixels * (most / width))
    return np.union1d(np.flatnonzero(np.diff(strips, prepend=-np.inf)), [len(pixels) - 1])


def with_spikes(rows: Ints, x: Floats, y: Floats) -> Ints:
    """`rows`, and the few points that a line through them would miss by most."""
    missed = np.abs(y - np.interp(x, x[rows], y[rows]))
    far = np.flatnonzero(missed > _SPIKE_PIXELS)
    return np.union1d(rows, far[np.argsort(missed[far])[-_MOST_SPIKES:]])


def inside(x: Floats, y: Floats, area: QRectF) -> tuple[Floats, Floats, Flags]:
    """A line cut where it leaves the top or bottom, and which points join the next.

    Cutting is faster than clipping, and is kept in an SVG.
    """
    kept = np.clip(y, area.top(), area.bottom())
    out, x = np.abs(kept - y) > 0.5, x.copy()
    for step in (1, -1):
        ends = (
            np.flatnonzero(out[:-1] & ~out[1:])
            if step > 0
            else np.flatnonzero(out[1:] & ~out[:-1]) + 1
        )
        share = (kept[ends] - y[ends]) / (y[ends + step] - y[ends])
        x[ends] += share * (x[ends + step] - x[ends])
    joined = np.append(~(out[:-1] & out[1:]), False)
    drawn = joined | np.roll(joined, 1)
    return x[drawn], kept[drawn], joined[drawn]


class Lines:
    """Items are reused, never dropped: the collector might free them on another thread."""

    def __init__(self, scene: QGraphicsScene) -> None:
        self._scene = scene
        self._items: list[pg.PlotCurveItem] = []
        self._used = 0

    def show_curves(self, curves: tuple[Curve, ...], axes: Axes, width: float) -> None:
        """`width` is that of a curve's line. No pen is cosmetic, so all scale with the display."""
        area, self._used = axes.area, 0
        for curve in curves:
            if curve.faint is not None:
                rows = thinned(x := axes.across(curve.x), _MOST_FAINT_POINTS, area.width())
                lines = [inside(x[rows], y, area) for y in axes.down(curve.faint[rows]).T]
                colour = QColor(curve.colour)
                colour.setAlpha(85)
                x, y, joined = map(np.concatenate, zip(*lines, strict=True))
                self._next().setData(x, y, pen=pg.mkPen(colour, cosmetic=False), connect=joined)
        # Theory lies on top, and then the first curves.
        for curve in sorted(curves, key=lambda curve: not curve.dashed)[::-1]:
            rows = thinned(x := axes.across(curve.x), _MOST_POINTS, area.width())
            y = axes.down(curve.y)
            rows = with_spikes(rows, x, np.clip(y, area.top(), area.bottom()))
            pen = pg.mkPen(curve.colour, width=width * (0.7 if curve.dashed else 1), cosmetic=False)
            pen.setCapStyle(Qt.PenCapStyle.RoundCap)
            if curve.dashed:
                pen.setDashPattern([3, 3.5])
            x, y, joined = inside(x[rows], y[rows], area)
            # Separate segments are much faster to draw, but each would start its own dash.
            self._next(segmented=not curve.dashed).setData(x, y, pen=pen, connect=joined)
        for item in self._items[self._used :]:
            item.hide()

    def _next(self, segmented: bool = False) -> pg.PlotCurveItem:
        if self._used == len(self._items):
            self._items.append(pg.PlotCurveItem(antialias=True, skipFiniteCheck=True))
            self._scene.addItem(self._items[-1])
        item = self._items[self._used]
        self._used += 1
        item.setSegmentedLineMode("on" if segmented else "off")
        item.show()
        return item
