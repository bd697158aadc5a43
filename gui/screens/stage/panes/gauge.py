"""A strip from 0 to 1 in named parts, with a needle for a random draw or the present round."""

from PySide6.QtCore import QRectF

from banditorium.engine.explain.scene import Gauge

from ....widgets.arm_labels import arm_labels
from ....widgets.pen import CENTRE, LEFT, RIGHT, Pen
from ....widgets.theme import INK, YELLOW, mix

GAUGE_EMS = 3.4


def draw_gauge(pen: Pen, area: QRectF, gauge: Gauge, names: tuple[str, ...], settled: bool) -> None:
    """Unless `settled`, a needle set by chance is left out: at speed it would only flicker."""
    em, palette = pen.em, pen.palette
    of_arms = tuple(name for name, _ in gauge.parts) == names
    y, left = area.top() + 1.2 * em, area.left()
    x = None if gauge.needle is None else left + gauge.needle * area.width()
    for index, (name, share) in enumerate(gauge.parts):
        width = share * area.width()
        colour = pen.theme.arm(index) if of_arms else (palette.gold, palette.quiet)[index % 2]
        hit = settled and x is not None and 0 <= x - left < width
        if share:
            part = QRectF(left, y - 0.35 * em, max(width - 2, 2), 0.7 * em)
            pen.fill(part, colour if hit else mix(colour, palette.card, 0.6))
        ink, below = palette.text if hit else palette.quiet, y + 1.6 * em
        if of_arms:
            if width > 2 * em:
                room = width - 0.3 * em
                words = f"{name}: {share:.0%}", name, arm_labels(names, pen.face(True), room)[index]
                pen.text(words, left + width / 2, below, CENTRE, ink, bold=hit, room=room)
        else:
            end, align = (area.right(), RIGHT) if index else (area.left(), LEFT)
            pen.text(name, end, below, align, ink, bold=hit)
        left += width
    if x is None:
        return
    if not gauge.by_chance:
        pen.line((x, y - 0.6 * em), (x, y + 0.6 * em), palette.text, 0.16 * em)
        pen.dot((x, y - 0.6 * em), 0.28 * em, palette.text)
    elif settled:
        width = pen.face(bold=True).width(gauge.reading) + 0.8 * em
        middle = min(max(x, area.left() + width / 2 - 2 * em), area.right() - width / 2 + 0.4 * em)
        coin = QRectF(middle - width / 2, y - 0.9 * em, width, 1.8 * em)
        pen.box(coin, YELLOW, 0.9 * em, "#a87800", 0.12 * em)
        pen.text(gauge.reading, middle, y, CENTRE, INK, bold=True)
