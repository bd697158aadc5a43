"""Presenting: the window fills a display."""

from PySide6.QtCore import QObject, Qt, Signal
from PySide6.QtGui import QScreen
from PySide6.QtWidgets import QWidget

from ..models.appearance import Appearance
from ..signals import batch


class FullScreen(QObject):
    entering = Signal()

    def __init__(self, window: QWidget, appearance: Appearance) -> None:
        super().__init__(window)
        self._window, self._appearance = window, appearance

    @batch()
    def toggle(self) -> None:
        presenting = not self._appearance.presenting
        self._appearance.set_presenting(presenting)
        if presenting:
            self._appearance.show_settings(False)
            self.entering.emit()
        state, full = self._window.windowState(), Qt.WindowState.WindowFullScreen
        self._window.setWindowState(state | full if presenting else state & ~full)

    def present_on(self, display: QScreen) -> None:
        if self._appearance.presenting:
            self.toggle()
        self._window.setWindowState(Qt.WindowState.WindowNoState)
        self._window.setScreen(display)
        self._window.move(display.geometry().topLeft())
        self.toggle()

    def follow_window(self) -> None:
        """The system's own controls can leave full screen too."""
        if self._appearance.presenting and not self._window.isFullScreen():
            self.toggle()
