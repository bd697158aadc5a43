"""The beat at which each lesson was left, kept between launches."""

import hashlib
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QSettings

if TYPE_CHECKING:
    from banditorium.engine.lessons.lesson import Lesson


class Bookmarks:
    """It can be used from any thread."""

    def __init__(self, folder: Path | None) -> None:
        """With no folder, nothing is kept."""
        self._path = folder / "lessons.ini" if folder else None

    def beat_of(self, lesson: "Lesson") -> int:
        """From 0, which is also given for a beat that the lesson no longer has."""
        kept = str(self._file().value(_key(lesson))) if self._path else ""
        return next((n for n in range(len(lesson.beats)) if str(n) == kept), 0)

    def remember(self, lesson: "Lesson", beat: int) -> None:
        if self._path:
            file = self._file()
            file.setValue(_key(lesson), beat)
            file.sync()

    def _file(self) -> QSettings:
        return QSettings(str(self._path), QSettings.Format.IniFormat)


def _key(lesson: "Lesson") -> str:
    """The same after its file is moved or its beats are edited."""
    return hashlib.sha256(f"{lesson.title}\n{lesson.question}".encode()).hexdigest()[:16]
