"""Commands, their keys, and the sheet that lists them."""

import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QAction, QKeySequence, QMouseEvent
from PySide6.QtWidgets import QWidget

from .canvas import Canvas
from .pen import CENTRE, RIGHT, Pen

_SHOWN_AS = {
    "Left": "←",
    "Right": "→",
    "Up": "↑",
    "Down": "↓",
    "PgUp": "Page Up",
    "PgDown": "Page Down",
    "-": "−",
}


@dataclass(frozen=True)
class Command:
    label: str
    keys: tuple[str, ...]
    run: Callable[[], object]
    shown_keys: str = ""
    """For the sheet, where the keys themselves would be too many."""
    repeats: bool = False
    """While the key is held down."""

    @property
    def key_names(self) -> str:
        native = (
            QKeySequence(key).toString(QKeySequence.SequenceFormat.NativeText) for key in self.keys
        )
        return self.shown_keys or ", ".join(
            _SHOWN_AS.get(key, name) for key, name in zip(self.keys, native, strict=True)
        )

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


class KeySheet(Canvas):
    """Covers the window until it is clicked or dismissed."""

    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent, "Keys")
        self._groups: Mapping[str, Sequence[Command]] = {}
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        self.hide()

    def toggle(self, groups: Mapping[str, Sequence[Command]]) -> None:
        self._groups = groups
        self.setVisible(self.isHidden())
        self.raise_()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self.hide()

    def draw(self, pen: Pen, area: QRectF) -> None:
        em, palette = pen.em, pen.palette
        lines: list[tuple[str, str]] = []
        starts = []
        for title, commands in self._groups.items():
            starts.append(len(lines))
            lines += [("", title), *((c.key_names, c.label) for c in commands if c.label)]
        split = min(starts, key=lambda start: max(start, len(lines) - start))
        rows = max(split, len(lines) - split)
        pitch = min(1.75 * em, (area.height() - 7 * em) / (rows + math.ceil(len(starts) / 2)))
        width = min(30 * em, area.width() / 2 - em)
        top = (area.height() - pitch * (rows + 1)) / 2
        pen.text("Keys", area.center().x(), top - 1.6 * em, CENTRE, bold=True, size=1.5)
        for side, column in enumerate((lines[:split], lines[split:])):
            x, y = area.center().x() + (side - 1) * width + 9 * em, top
            for keys, label in column:
                y += pitch * (1 if keys or y == top else 1.5)
                pen.text(keys, x - em, y, RIGHT, bold=True)
                colour = palette.text if keys else palette.quiet
                pen.text(label, x, y, colour=colour, bold=not keys, room=width - 9 * em)
        pen.text(
            "Esc or ? closes this",
            area.center().x(),
            area.bottom() - 1.2 * em,
            CENTRE,
            palette.quiet,
        )
