"""The line above a picture or a table."""

from collections.abc import Sequence

from PySide6.QtCore import QRectF

from ..pen import Pen


def draw_heading(pen: Pen, area: QRectF, wordings: Sequence[str]) -> QRectF:
    """Returns the area that is left under the heading."""
    area = area.adjusted(0.45 * pen.em, 0, -0.3 * pen.em, -0.15 * pen.em)
    pen.text(wordings, area.left(), area.top() + 0.9 * pen.em, bold=True, room=area.width())
    return area.adjusted(0, 1.7 * pen.em, 0, 0)
