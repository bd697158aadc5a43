"""The values under the pointer."""

import numpy as np
from PySide6.QtCore import QRectF

from banditorium.engine.core.number_format import plain

from ..pen import RIGHT, Pen
from .axes import Axes
from .data import Plot

_LINE_EMS = 1.25


def draw_readout(pen: Pen, axes: Axes, plot: Plot, pointer_x: float, bounds: QRectF) -> None:
    if not plot.curves:
        return
    em, first = pen.em, np.array(plot.x_values) if plot.x_values else plot.curves[0].x
    at = float(first[np.abs(axes.across(first) - pointer_x).argmin()])
    rows = [
        (curve, float(curve.y[np.abs(curve.x - at).argmin()]))
        for curve in plot.curves
        if (at in curve.x if plot.x_values else at <= curve.x[-1])
    ][: int(bounds.height() / em / _LINE_EMS) - 2]
    x, area = float(axes.across(at)), axes.area
    pen.fill(QRectF(x, area.top(), 1, area.height()), pen.palette.quiet)
    for curve, value in rows:
        if 0 <= axes.y.share(value) <= 1:
            pen.dot(
                (x, float(axes.down(value))), 0.26 * em, pen.palette.card, curve.colour, 0.12 * em
            )

    place = f"= {plain(at)}" if plot.x_values else f"{at:,.0f}"
    heading, bold = f"{plot.x_name} {place}", pen.face(bold=True)
    values = [curve.write(value) if curve.write else f"{value:g}" for curve, value in rows]
    numbers = max(map(pen.face().width, values), default=0)
    names = max((bold.width(curve.names[0]) for curve, _ in rows), default=0)
    width = min(max(names + numbers + 0.8 * em, bold.width(heading)) + em, bounds.width() - 4)
    left = x - width - 0.6 * em if x > bounds.center().x() else x + 0.6 * em
    left = min(max(left, 2), bounds.right() - width - 2)
    box = QRectF(left, 2, width, ((len(rows) + 1) * _LINE_EMS + 0.5) * em)
    pen.box(box, pen.palette.card, 0.4 * em, pen.palette.quiet)
    x, y = left + 0.5 * em, box.top() + 0.9 * em
    pen.text(heading, x, y, bold=True)
    for (curve, _), words in zip(rows, values, strict=True):
        y += _LINE_EMS * em
        pen.text(curve.names, x, y, colour=curve.colour, bold=True, room=width - numbers - 1.5 * em)
        pen.text(words, box.right() - 0.5 * em, y, RIGHT)
