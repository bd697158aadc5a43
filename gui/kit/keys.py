"""Commands, their keys, and the sheet that lists them."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from itertools import combinations, pairwise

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
        groups = [
            [("", title), *((c.key_names, c.label) for c in commands if c.label)]
            for title, commands in self._groups.items()
        ]
        columns = _balanced(groups, 3 if area.width() >= 62 * em else 2)
        rows, width = max(map(len, columns)), min(30 * em, (area.width() - em) / len(columns))
        pitch = min(1.7 * em, (area.height() - 4.5 * em) / rows)
        top, left = (
            (area.height() - pitch * rows) / 2 + 1.4 * em,
            (area.width() - width * len(columns)) / 2,
        )
        pen.text(
            "Keys (Esc closes this)", area.center().x(), top - 2 * em, CENTRE, bold=True, size=1.3
        )
        for place, column in enumerate(columns):
            x = left + place * width + 7.3 * em
            for row, (keys, label) in enumerate(column):
                y = top + row * pitch
                pen.text(keys, x - 0.7 * em, y, RIGHT, bold=True)
                if keys:
                    pen.text(label, x, y, room=width - 7.3 * em)
                else:
                    pen.text(
                        label, x - 4 * em, y, colour=palette.quiet, bold=True, room=width - 3.3 * em
                    )


def _balanced(groups: list[list[tuple[str, str]]], count: int) -> list[list[tuple[str, str]]]:
    """Whole groups in their order, with a blank line after each, in columns as short as can be."""

    def cut_at(cuts: tuple[int, ...]) -> list[list[tuple[str, str]]]:
        spans = pairwise((0, *cuts, len(groups)))
        return [[line for group in groups[a:b] for line in (*group, ("", ""))] for a, b in spans]

    ways = map(cut_at, combinations(range(len(groups) + 1), count - 1))
    return min(ways, key=lambda columns: max(map(len, columns)))
