"""How the window was left, for the next launch. A value that cannot be read takes its default."""

from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QByteArray, QObject, QSettings, Qt

if TYPE_CHECKING:
    from .window import Window

_SHARE_OF_DISPLAY = 0.9


class Preferences(QObject):
    def __init__(self, window: "Window", folder: Path) -> None:
        super().__init__(window)
        self._window = window
        self._file = QSettings(str(folder / "window.ini"), QSettings.Format.IniFormat, self)

    def restore(self) -> None:
        """And from now on, keep each change at once, so that a crash does not lose it."""
        window, appearance, value = self._window, self._window.appearance, self._file.value
        appearance.dark = value("theme") == "dark"
        window.stage.playhead.animated = value("motion") != "reduced"
        geometry = value("geometry")
        if isinstance(geometry, QByteArray) and window.restoreGeometry(geometry):
            window.setWindowState(window.windowState() & ~Qt.WindowState.WindowFullScreen)
        else:
            window.resize(window.screen().availableSize() * _SHARE_OF_DISPLAY)
            window.setWindowState(Qt.WindowState.WindowMaximized)
        appearance.follow_theme()
        appearance.changed.connect(self.keep)
        window.closing.connect(self.keep)

    def keep(self) -> None:
        window, keep = self._window, self._file.setValue
        keep("theme", "dark" if window.appearance.dark else "light")
        keep("motion", "full" if window.stage.playhead.animated else "reduced")
        keep("geometry", window.saveGeometry())
