"""A QPainter with the window's theme, and the few shapes that everything is drawn from."""

import math
from collections.abc import Iterable, Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from pyqtgraph.functions import create_qpolygonf, ndarray_from_qpolygonf
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QBrush, QColor, QImage, QPaintEngine, QPainter, QPen, QPolygonF

from banditorium.engine.core.arrays import Floats

from .fonts import AS_DRAWN, HAT, Face, face
from .theme import Theme

LEFT, CENTRE, RIGHT = 0.0, 0.5, 1.0
Point = tuple[float, float]

_MOST_GROWTH = 1.7
_OUTLINE_PIXELS = 64
"""From this size Qt traces each letter anew in every paint, and not always alike."""


class DrawnText(NamedTuple):
    words: str
    box: QRectF
    pixels: int


@lru_cache(maxsize=2048)
def stroke(colour: str | None, width: float = 1) -> QPen:
    if colour is None:
        return QPen(Qt.PenStyle.NoPen)
    pen = QPen(QColor(colour), width)
    pen.setCapStyle(Qt.PenCapStyle.RoundCap)
    pen.setJoinStyle(Qt.PenJoinStyle.RoundJoin)
    return pen


@lru_cache(maxsize=2048)
def segment_stroke(colour: str, width: float) -> QPen:
    """With square ends, Qt draws separate lines eight times as fast as with round ones."""
    return QPen(QColor(colour), width, c=Qt.PenCapStyle.SquareCap)


@lru_cache(maxsize=2048)
def _brush(colour: str | None) -> QBrush:
    return QBrush(QColor(colour)) if colour else QBrush()


def polygon(x: Floats, y: Floats) -> QPolygonF:
    outline: QPolygonF = create_qpolygonf(len(x))
    if len(x):  # an empty one has no memory to write to
        corners = ndarray_from_qpolygonf(outline)
        corners[:, 0], corners[:, 1] = x, y
    return outline


class Pen:
    def __init__(self, painter: QPainter, theme: Theme) -> None:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        self.painter = painter
        self.theme = theme
        self.palette = theme.palette
        self.em = theme.em
        self.on_pixels = painter.paintEngine().type() == QPaintEngine.Type.Raster
        self.drawn_texts: list[DrawnText] = []

    @property
    def on_paper(self) -> bool:
        return self.painter.paintEngine().type() == QPaintEngine.Type.Pdf

    def scaled_to_fill(self, area: QRectF, width_ems: float, height_ems: float) -> "Pen":
        """With larger type, if `area` has room to spare for a drawing of that size."""
        em = min(area.width() / width_ems, area.height() / height_ems, _MOST_GROWTH * self.em)
        return self.with_em(max(self.em, int(em)))

    def with_em(self, em: int) -> "Pen":
        pen = Pen(self.painter, Theme(self.palette, em))
        pen.drawn_texts = self.drawn_texts
        return pen

    def face(self, bold: bool = False, size: float = 1) -> Face:
        return face(round(self.em * size) if size > 1 else self.em, bold)

    def text(
        self,
        wordings: str | Sequence[str],
        x: float,
        y: float,
        align: float = LEFT,
        colour: str | None = None,
        *,
        bold: bool = False,
        size: float = 1,
        room: float = math.inf,
    ) -> QRectF:
        """Write the first wording that fits in `room`, centred on the height `y`."""
        font = self.face(bold, size)
        words = font.fit(wordings, room)
        width = font.width(words)
        left = x - align * width
        box = QRectF(left, y - font.pixels / 2, width, font.pixels)
        if words:
            self.painter.setPen(stroke(colour or self.palette.text))
            baseline = round(y + font.middle)
            self._draw_text(font, words.translate(AS_DRAWN), QPointF(left, baseline))
            if HAT in words:  # the font would put it beside a Greek letter
                before = words.partition(HAT)[0]
                middle = left + font.width(before) - font.width(before[-1]) / 2
                self._draw_text(font, "ˆ", QPointF(middle - font.width("ˆ") / 2, baseline))
            self.drawn_texts.append(DrawnText(words, box, font.pixels))
        return box

    def fill(self, rect: QRectF, colour: str) -> None:
        """A rectangle on whole pixels, which is sharp and fast."""
        self.painter.fillRect(rect.toRect(), _brush(colour))

    def box(
        self,
        rect: QRectF,
        fill: str | QBrush | None,
        radius: float,
        outline: str | None = None,
        width: float = 1,
    ) -> None:
        self._use(fill, outline, width)
        self.painter.drawRoundedRect(rect, radius, radius)

    def dot(
        self,
        at: Point,
        radius: float,
        fill: str | None,
        outline: str | None = None,
        width: float = 1,
    ) -> None:
        self._use(fill, outline, width)
        self.painter.drawEllipse(QPointF(*at), radius, radius)

    def line(self, start: Point, end: Point, colour: str, width: float) -> None:
        self.painter.setPen(stroke(colour, width))
        self.painter.drawLine(QPointF(*start), QPointF(*end))

    def segments(self, ends: QPolygonF, colour: str, width: float) -> None:
        """Separate lines between pairs of points, which is far faster than one thick line."""
        self.painter.setPen(segment_stroke(colour, width))
        if count := ends.size() // 2:
            self.painter.drawLines(ends.data(), count)  # the first point stands for the array

    def shape(
        self,
        points: Iterable[Point] | QPolygonF,
        fill: str | None,
        outline: str | None = None,
        width: float = 1,
    ) -> None:
        self._use(fill, outline, width)
        if not isinstance(points, QPolygonF):
            points = QPolygonF([QPointF(x, y) for x, y in points])
        self.painter.drawPolygon(points)

    def pixels(self, rect: QRectF, colours: NDArray[np.uint8]) -> None:
        """Stretch (rows, columns, RGB) over `rect`, with sharp edges."""
        rows, columns, _ = colours.shape
        data = colours.tobytes()
        image = QImage(data, columns, rows, 3 * columns, QImage.Format.Format_RGB888)
        if not self.on_pixels:
            # Viewers of SVG and PDF blur what they stretch.
            self.painter.setRenderHint(QPainter.RenderHint.LosslessImageRendering)
            image = image.scaled(rect.toRect().size())
        self.painter.drawImage(rect.toRect(), image.convertToFormat(QImage.Format.Format_RGB32))

    def diamond(self, at: Point, radius: float, fill: str, outline: str | None) -> None:
        x, y = at
        corners = ((x - radius, y), (x, y - radius), (x + radius, y), (x, y + radius))
        self.shape(corners, fill, outline, radius / 4.5)

    def arrow_down(self, at: Point, colour: str) -> None:
        """The small triangle that marks a drop-down menu."""
        (x, y), em = at, self.em
        corners = (x - 0.3 * em, y - 0.15 * em), (x + 0.3 * em, y - 0.15 * em), (x, y + 0.25 * em)
        self.shape(corners, colour)

    def _draw_text(self, font: Face, words: str, at: QPointF) -> None:
        if not self.on_pixels:
            self.painter.setFont(font.font)
            self.painter.drawText(at, words)
        elif font.pixels >= _OUTLINE_PIXELS:
            self.painter.fillPath(font.outline(words).translated(at), self.painter.pen().brush())
        else:
            for run in font.glyphs(words):
                self.painter.drawGlyphRun(at, run)

    def _use(self, fill: str | QBrush | None, outline: str | None, width: float) -> None:
        self.painter.setPen(stroke(outline, width))
        self.painter.setBrush(fill if isinstance(fill, QBrush) else _brush(fill))
