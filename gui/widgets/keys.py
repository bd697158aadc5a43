"""Commands and their keys."""

from collections.abc import Callable
from dataclasses import dataclass

from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QWidget

_SHOWN_AS = {
    "Left": "←",
    "Right": "→",
    "Up": "↑",
    "Down": "↓",
    "PgUp": "Page Up",
    "PgDown": "Page Down",
    "-": "−",
}


def native(key: str) -> str:
    """As this system writes it: ⌘S on a Mac."""
    return QKeySequence(key).toString(QKeySequence.SequenceFormat.NativeText)


@dataclass(frozen=True)
class Command:
    label: str
    keys: tuple[str, ...]
    run: Callable[[], object]
    shown_keys: str = ""
    """For the sheet, where the keys themselves would be too many."""
    repeats: bool = False
    """While the key is held down."""
    in_menu: bool = True

    @property
    def key_names(self) -> str:
        return self.shown_keys or ", ".join(_SHOWN_AS.get(key) or native(key) for key in self.keys)

    @property
    def tip(self) -> str:
        return f"{self.label} ({self.key_names})"

    def bind(self, widget: QWidget) -> QAction:
        """The keys work while `widget` is on screen."""
        action = QAction(self.label, widget)
        action.setShortcuts([QKeySequence(key) for key in self.keys])
        action.setAutoRepeat(self.repeats)
        action.triggered.connect(lambda _checked: self.run())
        widget.addAction(action)
        return action
