"""A frame around the one thing that a beat points at."""

from collections.abc import Callable

from PySide6.QtCore import QRect, QRectF, Qt, QTimer
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from ...widgets.canvas import Styled
from ...widgets.pen import Pen


class Pointer(Styled):
    """It follows its target, which moves whenever a pane is hidden or the window resized."""

    def __init__(self, window: QWidget, target: Callable[[], QRect | None]) -> None:
        super().__init__(window)
        self.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
        self._target = target
        self._timer = QTimer(self, interval=30)
        self._timer.timeout.connect(self.follow)
        self.hide()

    def set_active(self, active: bool) -> None:
        if active:
            self._timer.start()
        else:
            self._timer.stop()
        self.follow()

    def follow(self) -> None:
        box, margin = self._target(), self.theme.px(0.2)
        if box:  # a pane has room beside it, but its tabs are close above and below
            self.setGeometry(box.adjusted(-margin, -(margin // 2), margin, margin // 2))
        self.setVisible(box is not None)

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            pen, width = Pen(painter, self.theme), 0.17 * self.theme.em
            edge = QRectF(self.rect()).adjusted(width / 2, width / 2, -width / 2, -width / 2)
            pen.box(edge, None, 0.75 * pen.em, pen.palette.danger, width)
