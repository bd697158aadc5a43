"""The theme, the size of the text, and full screen."""

from PySide6.QtCore import QObject, Qt, Signal
from PySide6.QtGui import QGuiApplication, QScreen
from PySide6.QtWidgets import QWidget

from ..widgets.theme import DARK, LIGHT, Look, Palette

_ZOOM_STEP, _MOST_NOTCHES = 1.1, 3


class Appearance(QObject):
    changed = Signal()
    began_presenting = Signal()

    def __init__(self, window: QWidget) -> None:
        super().__init__(window)
        self._window = window
        self.dark = self.presenting = False
        self.notches = 0

    @property
    def palette(self) -> Palette:
        return DARK if self.dark else LIGHT

    @property
    def usual_look(self) -> Look:
        window = self._window
        return Look.for_window(window.width(), window.height(), self.palette, self.presenting)

    @property
    def look(self) -> Look:
        return Look(self.palette, self.usual_look.px(_ZOOM_STEP**self.notches))

    def toggle_theme(self) -> None:
        self.dark = not self.dark
        self.follow_theme()
        self.changed.emit()

    def follow_theme(self) -> None:
        """For what the system draws: the title bar and the file dialog."""
        scheme = Qt.ColorScheme.Dark if self.dark else Qt.ColorScheme.Light
        QGuiApplication.styleHints().setColorScheme(scheme)

    def zoom(self, by: int) -> None:
        """With 0, back to the usual size."""
        self.notches = min(max(self.notches + by, -_MOST_NOTCHES), _MOST_NOTCHES) if by else 0
        self.changed.emit()

    def toggle_presenting(self) -> None:
        self.presenting = not self.presenting
        if self.presenting:
            self.began_presenting.emit()
        state, full = self._window.windowState(), Qt.WindowState.WindowFullScreen
        self._window.setWindowState(state | full if self.presenting else state & ~full)
        self.changed.emit()

    def present_on(self, display: QScreen) -> None:
        if self.presenting:
            self.toggle_presenting()
        self._window.setWindowState(Qt.WindowState.WindowNoState)
        self._window.setScreen(display)
        self._window.move(display.geometry().topLeft())
        self.toggle_presenting()

    def follow_window(self) -> None:
        """The system's own controls can leave full screen too."""
        if self.presenting and not self._window.isFullScreen():
            self.toggle_presenting()
