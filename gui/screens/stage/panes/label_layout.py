"""Placing labels beside marks so that none covers another."""

from collections.abc import Sequence

from PySide6.QtCore import QRectF

from ....widgets.pen import CENTRE, LEFT, RIGHT, Pen, Point

Spot = tuple[float, float, float]
"""Ems across, ems down, and the alignment."""
ABOVE: Spot = (0, -1.0, CENTRE)
BELOW: Spot = (0, 1.0, CENTRE)
FAR_ABOVE: Spot = (0, -2.05, CENTRE)
FAR_BELOW: Spot = (0, 2.05, CENTRE)
TO_THE_LEFT: tuple[Spot, ...] = ((-0.95, 0.65, RIGHT), (-0.95, -0.65, RIGHT))
TO_THE_RIGHT: tuple[Spot, ...] = ((0.7, -0.65, LEFT), (0.7, 0.65, LEFT))


class LabelLayout:
    """The most important labels must come first: one that finds no free spot is left out."""

    def __init__(self, pen: Pen, area: QRectF) -> None:
        self._pen = pen
        self._area = area
        self._taken: list[tuple[float, float, float, float]] = []

    def keep_clear(self, at: Point, half_width: float, half_height: float) -> None:
        x, y = at
        self._taken.append((x - half_width, y - half_height, x + half_width, y + half_height))

    def place(
        self,
        wordings: Sequence[str],
        at: Point,
        spots: Sequence[Spot],
        colour: str,
        bold: bool = False,
    ) -> bool:
        pen, em = self._pen, self._pen.em
        for words in wordings:
            width = pen.face(bold).width(words)
            for across, down, align in spots:
                left, y = at[0] + across * em - align * width, at[1] + down * em
                left = min(max(left, self._area.left()), self._area.right() - width)
                if self._is_free(
                    left - 0.1 * em, y - 0.51 * em, left + width + 0.1 * em, y + 0.51 * em
                ):
                    self.keep_clear((left + width / 2, y), width / 2, 0.51 * em)
                    pen.text(words, left, y, LEFT, colour, bold=bold)
                    return True
        return False

    def _is_free(self, left: float, top: float, right: float, bottom: float) -> bool:
        if top < self._area.top() or bottom > self._area.bottom():
            return False
        return not any(
            left < x1 and right > x0 and top < y1 and bottom > y0 for x0, y0, x1, y1 in self._taken
        )

    def taken_at(self, y: float) -> list[tuple[float, float]]:
        """The ranges of x that marks and labels cover at that height."""
        return [(x0, x1) for x0, y0, x1, y1 in self._taken if y0 < y < y1]
