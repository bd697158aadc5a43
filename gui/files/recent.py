"""The files that were last opened or saved."""

from pathlib import Path

from PySide6.QtCore import QObject, QSettings

_MOST = 6


class Recent:
    def __init__(self, parent: QObject, folder: Path | None) -> None:
        """With no folder, nothing is kept."""
        ini = QSettings.Format.IniFormat
        self._file = QSettings(str(folder / "recent.ini"), ini, parent) if folder else None

    def paths(self) -> list[Path]:
        kept = self._file.value("recent") if self._file else None
        names = kept if isinstance(kept, list) else [kept]  # a list of one is read as its item
        return [Path(name) for name in names if isinstance(name, str) and name and "\0" not in name]

    def remember(self, path: Path | None) -> None:
        if path and self._file:
            paths = dict.fromkeys((path.absolute(), *self.paths()))
            self._file.setValue("recent", [*map(str, paths)][:_MOST])
            self._file.sync()
