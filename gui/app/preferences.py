"""How the window was left, for the next launch. A value that cannot be read takes its default."""

from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QByteArray, QObject, QSettings, Qt

if TYPE_CHECKING:
    from .window import Window

_SHARE_OF_DISPLAY = 0.9
_State = Qt.WindowState


class Preferences(QObject):
    def __init__(self, window: "Window", folder: Path) -> None:
        super().__init__(window)
        self._window, self._has_presented = window, False
        self._file = QSettings(str(folder / "window.ini"), QSettings.Format.IniFormat, self)

    def restore(self) -> None:
        """And from now on, keep each change at once, so that a crash does not lose it."""
        window, appearance, value = self._window, self._window.appearance, self._file.value
        appearance.dark = value("theme") == "dark"
        window.stage.playhead.animated = value("motion") != "reduced"
        geometry = value("geometry")
        if not (isinstance(geometry, QByteArray) and window.restoreGeometry(geometry)):
            window.resize(window.screen().availableSize() * _SHARE_OF_DISPLAY)
        maximised = value("state") != "normal"
        window.setWindowState(_State.WindowMaximized if maximised else _State.WindowNoState)
        appearance.follow_theme()
        appearance.changed.connect(self._keep_look)
        appearance.began_presenting.connect(self._keep_place_before_presenting)
        window.closing.connect(self._keep_place)

    def _keep_look(self) -> None:
        window, keep = self._window, self._file.setValue
        keep("theme", "dark" if window.appearance.dark else "light")
        keep("motion", "full" if window.stage.playhead.animated else "reduced")

    def _keep_place(self) -> None:
        window = self._window
        if window.isFullScreen():
            return
        self._file.setValue("state", "maximised" if window.isMaximized() else "normal")
        # Back from full screen, a maximised window has forgotten its normal size.
        if not (self._has_presented and window.isMaximized()):
            self._file.setValue("geometry", window.saveGeometry())

    def _keep_place_before_presenting(self) -> None:
        self._keep_place()
        self._has_presented = True
