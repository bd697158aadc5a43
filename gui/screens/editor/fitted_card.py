"""A card that prefers the height of its contents, but can shrink."""

from PySide6.QtCore import QSize
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QSizePolicy, QWidget

from ...widgets.canvas import Card


class FittedCard(Card):
    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)

    def hasHeightForWidth(self) -> bool:
        return False  # or Qt would take the height of wrapped text for the least that will do

    def sizeHint(self) -> QSize:
        wrapped = self.heightForWidth(self.width())  # −1 if nothing wraps
        return QSize(0, wrapped) if wrapped > 0 else super().sizeHint()

    def minimumSizeHint(self) -> QSize:
        return QSize(0, self.theme.px(6))

    def resizeEvent(self, event: QResizeEvent) -> None:
        if event.size().width() != event.oldSize().width():
            self.updateGeometry()
