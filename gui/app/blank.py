"""A black screen. The next key or click lifts it, and does nothing else."""

from PySide6.QtCore import QEvent, Qt
from PySide6.QtWidgets import QLabel, QWidget


class Blank(QLabel):
    def __init__(self, window: QWidget) -> None:
        super().__init__(window)
        self.setStyleSheet("background: black")
        self.setFocusPolicy(Qt.FocusPolicy.ClickFocus)
        self.hide()

    def cover(self) -> None:
        self.show()
        self.raise_()
        self.setFocus()

    def event(self, event: QEvent) -> bool:
        if event.type() in (QEvent.Type.KeyPress, QEvent.Type.MouseButtonPress):
            self.window().setFocus()
            self.hide()
        elif event.type() != QEvent.Type.ShortcutOverride:
            return super().event(event)
        event.accept()
        return True
