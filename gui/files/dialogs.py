"""Asking for a file's name, in the system's own dialog, while the window plays on."""

import os
import re
from collections.abc import Callable
from functools import partial
from itertools import chain, count
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFileDialog, QMessageBox, QWidget

from ..session import Session
from ..widgets.banner import Banner
from .recent import Recent

_LONGEST_NAME = 60
_Button = QMessageBox.StandardButton


class Dialogs:
    def __init__(self, window: QWidget, session: Session, recent: Recent, banner: Banner) -> None:
        self._window, self._session, self._recent, self._banner = window, session, recent, banner
        # Left to itself, Qt preselects the last file, and then ignores a typed path.
        self._last_folder = Path()

    def ask_for_file(self, title: str, kinds: str, then: Callable[[Path], None]) -> None:
        dialog = self._dialog(title, f"{kinds};;All files (*)", then)
        dialog.setFileMode(QFileDialog.FileMode.ExistingFile)
        dialog.open()

    def ask_for_folder(self, title: str, then: Callable[[Path], None]) -> None:
        dialog = self._dialog(title, "", then)
        dialog.setFileMode(QFileDialog.FileMode.Directory)
        dialog.setOption(QFileDialog.Option.ShowDirsOnly)
        dialog.open()

    def ask_where(
        self, title: str, kinds: str, then: Callable[[Path], None], ending: str = "", name: str = ""
    ) -> None:
        """A name that has none of the endings in `kinds` gets that of the chosen kind.

        Qt's default suffix is not used, as it takes the ".1" of "eps 0.1" for an ending.
        """

        def complete(typed: Path) -> None:
            path = typed
            if typed.suffix.lower() not in _endings(kinds):
                suffix = _endings(dialog.selectedNameFilter() or kinds)[0]
                path = typed.with_name(typed.name.removesuffix(".") + suffix)
            if any(panel.bandit.is_linked_to(path) for panel in self._session.study.panels):
                self._banner.error(f"{path.name} holds this scenario’s data. Choose another name.")
            elif path != typed and os.path.lexists(path):  # the dialog checked only what was typed
                again = partial(self.ask_where, title, kinds, then, name=str(path))
                self._ask_to_replace(title, path, partial(then, path), again)
            else:
                then(path)

        dialog = self._dialog(title, kinds, complete)
        dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
        name = name or name_for(self._session.study.title) + ending
        dialog.selectFile(_unused(name, Path(dialog.directory().path()), _endings(kinds)))
        dialog.open()

    def _ask_to_replace(
        self, title: str, path: Path, yes: Callable[[], None], no: Callable[[], None]
    ) -> None:
        question = f"{path.name} already exists. Replace it?"
        box = QMessageBox(
            QMessageBox.Icon.Warning, title, question, _Button.Yes | _Button.No, self._window
        )
        box.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        box.setTextFormat(Qt.TextFormat.PlainText)
        box.setDefaultButton(_Button.No)
        box.finished.connect(lambda answer: yes() if answer == _Button.Yes else no())
        box.open()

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


def name_for(title: str) -> str:
    return "-".join(re.findall(r"\w+", title.lower()))[:_LONGEST_NAME] or "scenario"


def _unused(name: str, folder: Path, endings: list[str]) -> str:
    """With a number, if a file has it with one of the endings. A whole file's name stays."""
    names = chain([name], (f"{name}-{number}" for number in count(2)))
    return next(it for it in names if not any(os.path.lexists(folder / (it + e)) for e in endings))


def _endings(kinds: str) -> list[str]:
    return re.findall(r"\*(\.\w+)", kinds)
