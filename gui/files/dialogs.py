"""Asking for a file's name, in the system's own dialog, while the window plays on."""

import re
from collections.abc import Callable
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFileDialog, QWidget

from ..session import Session
from .recent import Recent

_LONGEST_NAME = 60


class Dialogs:
    def __init__(self, window: QWidget, session: Session, recent: Recent) -> None:
        self._window, self._session, self._recent = window, session, recent
        # Left to itself, Qt preselects the last file, and then ignores a typed path.
        self._last_folder = Path()

    def ask_for_file(self, title: str, kinds: str, then: Callable[[Path], None]) -> None:
        dialog = self._dialog(title, f"{kinds};;All files (*)", then)
        dialog.setFileMode(QFileDialog.FileMode.ExistingFile)
        dialog.open()

    def ask_where(
        self, title: str, kinds: str, then: Callable[[Path], None], ending: str = "", name: str = ""
    ) -> None:
        """The name gets the ending of the kind that is chosen."""
        dialog = self._dialog(title, kinds, then)
        dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)

        def follow(kind: str) -> None:
            dialog.setDefaultSuffix(kind.partition("*.")[2].partition(")")[0])

        dialog.filterSelected.connect(follow)
        follow(kinds)
        words = re.findall(r"\w+", self._session.study.title.lower())
        dialog.selectFile(name or ("-".join(words)[:_LONGEST_NAME] or "scenario") + ending)
        dialog.open()

    def _dialog(self, title: str, kinds: str, then: Callable[[Path], None]) -> QFileDialog:
        near = self._session.study.path or next(iter(self._recent.paths()), None)
        folder = near.parent if near else self._last_folder
        dialog = QFileDialog(self._window, title, str(folder), kinds)
        dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)

        def take(name: str) -> None:
            self._last_folder = Path(name).parent
            then(Path(name))

        dialog.fileSelected.connect(take)
        return dialog
