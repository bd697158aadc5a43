"""A page that covers the window until it is clicked or dismissed."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QMouseEvent
from PySide6.QtWidgets import QWidget

from .canvas import Canvas


class Overlay(Canvas):
    def __init__(self, parent: QWidget, name: str) -> None:
        super().__init__(parent, name)
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        self.hide()

    def toggle(self) -> None:
        self.setVisible(self.isHidden())
        self.raise_()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self.hide()
