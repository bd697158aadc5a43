"""Curves on pyqtgraph, each labelled at its end."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QPointF, QRect, QRectF, Qt
from PySide6.QtGui import QPainter, QResizeEvent
from PySide6.QtWidgets import QWidget

from engine.arrays import Floats

from .lettering import face
from .pen import CENTRE, RIGHT, Pen, Written
from .scale import Scale
from .theme import Look

LABEL_EMS = 1.15


@dataclass(frozen=True)
class Curve:
    name: str
    value: str
    colour: str
    x: Floats
    y: Floats


class CurvePlot(pg.GraphicsView):  # type: ignore[misc]
    """pyqtgraph draws the curves; the lettering is the window's own, as in every other panel."""

    look = Look()

    def __init__(self, parent: QWidget, name: str) -> None:
        self._curves: Sequence[Curve] = ()
        super().__init__(parent)
        self.setAccessibleName(name)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setCacheMode(self.CacheModeFlag.CacheNone)  # the axes are in the background
        self.setViewportUpdateMode(self.ViewportUpdateMode.FullViewportUpdate)
        self.written: list[Written] = []
        # Items are reused, never dropped: the collector might free them on another thread.
        self._items: list[pg.PlotCurveItem] = []
        self._last_x = self._least_top = 1.0
        self._area = QRectF()
        self._x = self._y = Scale(0, 1, 1)

    def set_look(self, look: Look) -> None:
        self.look = look
        self._lay_out()

    def show_curves(self, curves: Sequence[Curve], last_x: float, least_top: float) -> None:
        self._curves, self._last_x, self._least_top = curves, last_x, least_top
        self._lay_out()

    def resizeEvent(self, event: QResizeEvent | None) -> None:
        super().resizeEvent(event)
        if self._curves:
            self._lay_out()

    def drawBackground(self, painter: QPainter, rect: QRectF | QRect) -> None:
        pen, area = Pen(painter, self.look), self._area
        pen.fill(QRectF(rect).adjusted(-1, -1, 1, 1), pen.palette.card)
        self.written = pen.written
        if not self._curves:
            return
        for value, words in self._y.ticks():
            y = self._place(0, value).y()
            colour = pen.palette.track if value else pen.palette.border
            pen.fill(QRectF(area.left(), y, area.width(), 1), colour)
            pen.text(words, area.left() - 0.5 * pen.em, y, RIGHT, pen.palette.quiet)
        for value, words in self._x.ticks():
            x = self._place(value, 0).x()
            pen.text(words, x, area.bottom() + 1.05 * pen.em, CENTRE, pen.palette.quiet)
        pen.text(
            "round",
            self.width() - 0.6 * pen.em,
            area.bottom() + 1.05 * pen.em,
            RIGHT,
            pen.palette.quiet,
        )

    def drawForeground(self, painter: QPainter, rect: QRectF | QRect) -> None:
        pen = Pen(painter, self.look)
        em, font = pen.em, pen.face(bold=True)
        ends = [(curve, self._place(curve.x[-1], curve.y[-1])) for curve in self._curves]
        for curve, end in ends:
            pen.dot((end.x(), end.y()), 0.3 * em, curve.colour)
        wanted, gap = [end.y() for _, end in ends], LABEL_EMS * em
        floor = max(self._area.bottom() - 0.2 * em, 0.6 * em + gap * (len(ends) - 1))
        heights = spread(wanted, gap, 0.6 * em, floor)
        left = max((end.x() for _, end in ends), default=0) + 0.6 * em
        for (curve, _), y in zip(ends, heights, strict=True):
            room = self.width() - left - font.width(f" {curve.value}") - 0.2 * em
            words = f"{font.squeeze(curve.name, room)} {curve.value}"
            pen.text(words, left, y, colour=curve.colour, bold=True)
        self.written += pen.written

    def _lay_out(self) -> None:
        em, curves = self.look.em, self._curves
        if curves:
            low = min(0.0, *(float(curve.y.min()) for curve in curves))
            high = max(self._least_top, *(float(curve.y.max()) for curve in curves))
            height = self.height() - 2.6 * em
            self._y = Scale.around(low, high if high > low else 1, int(height / em / 2.2))
            left = max(face(em).width(words) for _, words in self._y.ticks()) + em
            # Every digit counts as a 0, so that the plot does not tremble as the values change.
            widest = max(face(em, True).width(f"{c.name} {'0' * len(c.value)}") for c in curves)
            right = min(max(widest + em, 6 * em), 0.42 * self.width())
            self._area = QRectF(
                left, 0.8 * em, max(self.width() - left - right, em), max(height, em)
            )
            steps = Scale.around(0, self._last_x, min(5, int(self._area.width() / em / 2.6)))
            self._x = Scale(0, self._last_x, max(steps.step, 1))
        self._update_items()
        self.viewport().update()

    def _update_items(self) -> None:
        while len(self._items) < len(self._curves):
            self._items.append(pg.PlotCurveItem(antialias=True, skipFiniteCheck=True))
            self._items[-1].setSegmentedLineMode("on")
            self.addItem(self._items[-1])
        for item in self._items[len(self._curves) :]:
            item.hide()
        for item, curve in zip(self._items, self._curves, strict=False):
            pen = pg.mkPen(curve.colour, width=self.look.em * 0.16 * self.devicePixelRatioF())
            pen.setCapStyle(Qt.PenCapStyle.RoundCap)
            x, y = self._pixels(curve.x, curve.y)
            item.setData(x, y, pen=pen)
            item.show()

    def _pixels(self, x: Floats, y: Floats) -> tuple[Floats, Floats]:
        area = self._area
        across = (x - self._x.low) / (self._x.high - self._x.low)
        up = (y - self._y.low) / (self._y.high - self._y.low)
        return area.left() + across * area.width(), area.bottom() - up * area.height()

    def _place(self, x: float, y: float) -> QPointF:
        area = self._area
        return QPointF(
            area.left() + self._x.share(x) * area.width(),
            area.bottom() - self._y.share(y) * area.height(),
        )


def spread(wanted: Sequence[float], gap: float, least: float, most: float) -> list[float]:
    """Heights close to `wanted` and in its order, at least `gap` apart."""
    order = np.argsort(wanted, kind="stable")
    offsets = gap * np.arange(len(order))
    packed = np.asarray(wanted, float)[order] - offsets
    pushed = (np.maximum.accumulate(packed) + np.minimum.accumulate(packed[::-1])[::-1]) / 2
    heights = np.empty(len(order))
    heights[order] = np.clip(pushed, least, most - gap * (len(order) - 1)) + offsets
    return [float(height) for height in heights]
