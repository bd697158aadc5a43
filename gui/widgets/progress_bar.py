"""A bar that fills, with a few words beside it."""

from PySide6.QtCore import QRectF
from PySide6.QtWidgets import QWidget

from .canvas import Canvas
from .pen import Pen

_WORDS_EMS = 17


class ProgressBar(Canvas):
    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent, "Progress")
        self._shown: tuple[float, str] = 0.0, ""

    def show_share(self, share: float, words: str) -> None:
        if (share, words) != self._shown:
            self._shown = share, words
            self.update()

    def draw(self, pen: Pen, area: QRectF) -> None:
        (share, words), em, y = self._shown, pen.em, area.center().y()
        bar = QRectF(0.5 * em, y - 0.2 * em, max(area.width() - (_WORDS_EMS + 1) * em, 0), 0.4 * em)
        left = bar.right() + 0.7 * em
        pen.text(words, left, y, colour=pen.palette.quiet, room=area.right() - left)
        pen.box(bar, pen.palette.border, 0.2 * em)
        bar.setWidth(share * bar.width())
        pen.box(bar, pen.palette.text, 0.2 * em)
