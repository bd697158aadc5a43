"""A plot's curves as pyqtgraph items, in pixels, cut to the points that can be seen."""

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import Qt
from PySide6.QtGui import QColor
from PySide6.QtWidgets import QGraphicsItem, QGraphicsRectItem

from engine.arrays import Floats, Ints

from ..pen import stroke
from .axes import Axes
from .data import Curve

_MOST_POINTS, _MOST_FAINT_POINTS = 200, 80


def thinned(pixels: Floats, most: int, width: float) -> Ints:
    """One point for each of `most` strips of the width, and the last point."""
    strips = np.floor(pixels * (most / width))
    return np.union1d(np.flatnonzero(np.diff(strips, prepend=-np.inf)), [len(pixels) - 1])


class Lines(QGraphicsRectItem):
    """Items are reused, never dropped: the collector might free them on another thread."""

    def __init__(self) -> None:
        super().__init__()
        self.setPen(stroke(None))
        self.setFlag(QGraphicsItem.GraphicsItemFlag.ItemClipsChildrenToShape)
        self._items: list[pg.PlotCurveItem] = []
        self._used = 0

    def show_curves(self, curves: tuple[Curve, ...], axes: Axes, width: float) -> None:
        """`width` is that of a curve's line, in device pixels."""
        area, self._used = axes.area, 0
        self.setRect(area.adjusted(-width, -width, width, width))
        for curve in curves:
            if curve.faint is not None:
                rows = thinned(x := axes.across(curve.x), _MOST_FAINT_POINTS, area.width())
                y = axes.down(curve.faint[rows]).T
                joined = np.tile(rows != rows[-1], len(y))
                colour = QColor(curve.colour)
                colour.setAlpha(85)
                self._next().setData(
                    np.tile(x[rows], len(y)), y.ravel(), pen=pg.mkPen(colour), connect=joined
                )
        for curve in sorted(curves[::-1], key=lambda curve: curve.dashed):
            rows = thinned(x := axes.across(curve.x), _MOST_POINTS, area.width())
            pen = pg.mkPen(curve.colour, width=width * (0.7 if curve.dashed else 1))
            pen.setCapStyle(Qt.PenCapStyle.RoundCap)
            if curve.dashed:
                pen.setDashPattern([3, 3.5])
            # Separate segments are much faster to draw, but each would start its own dash.
            item = self._next(segmented=not curve.dashed)
            item.setData(x[rows], axes.down(curve.y[rows]), pen=pen, connect="all")
        for item in self._items[self._used :]:
            item.hide()

    def _next(self, segmented: bool = False) -> pg.PlotCurveItem:
        if self._used == len(self._items):
            self._items.append(pg.PlotCurveItem(antialias=True, skipFiniteCheck=True))
            self._items[-1].setParentItem(self)
        item = self._items[self._used]
        self._used += 1
        item.setSegmentedLineMode("on" if segmented else "off")
        item.show()
        return item
