"""How the window was left, for the next launch. A value that cannot be read takes its default."""

from pathlib import Path

from PySide6.QtCore import QByteArray, QObject, QSettings, Qt
from PySide6.QtWidgets import QWidget

from ..models.appearance import Appearance
from ..signals import batch

_SHARE_OF_DISPLAY = 0.9
_State = Qt.WindowState


class Preferences(QObject):
    def __init__(self, window: QWidget, appearance: Appearance, folder: Path) -> None:
        super().__init__(window)
        self._window, self._appearance, self._has_presented = window, appearance, False
        self._file = QSettings(str(folder / "window.ini"), QSettings.Format.IniFormat, self)

    @batch()
    def restore(self) -> None:
        """And from now on, keep each change at once, so that a crash does not lose it."""
        window, appearance, value = self._window, self._appearance, self._file.value
        appearance.set_dark(value("theme") == "dark")
        appearance.set_animated(value("motion") != "reduced")
        geometry = value("geometry")
        if not (isinstance(geometry, QByteArray) and window.restoreGeometry(geometry)):
            window.resize(window.screen().availableSize() * _SHARE_OF_DISPLAY)
        maximised = value("state") != "normal"
        window.setWindowState(_State.WindowMaximized if maximised else _State.WindowNoState)
        appearance.changed.connect(self._keep_look)

    def keep_place(self) -> None:
        window = self._window
        if window.isFullScreen():
            return
        self._file.setValue("state", "maximised" if window.isMaximized() else "normal")
        # Back from full screen, a maximised window has forgotten its normal size.
        if not (self._has_presented and window.isMaximized()):
            self._file.setValue("geometry", window.saveGeometry())

    def keep_place_before_presenting(self) -> None:
        self.keep_place()
        self._has_presented = True

    def _keep_look(self) -> None:
        self._file.setValue("theme", "dark" if self._appearance.dark else "light")
        self._file.setValue("motion", "full" if self._appearance.animated else "reduced")
