"""Rows and columns whose gaps are in ems."""

from PySide6.QtCore import QEvent, QRectF
from PySide6.QtWidgets import QApplication, QBoxLayout, QWidget

from .canvas import Canvas, Styled
from .pen import Pen

Item = QWidget | tuple[QWidget, int] | None
"""A widget, a widget with its share of the spare room, or None for a stretch."""
GIVES_WAY = 1000
"""The share of a widget that shrinks before its neighbours do, and grows before a stretch does."""


def arrange(owner: QWidget, direction: QBoxLayout.Direction, *items: Item) -> QBoxLayout:
    layout = QBoxLayout(direction, owner)
    layout.setContentsMargins(0, 0, 0, 0)
    layout.setSpacing(0)
    for item in items:
        if item is None:
            layout.addStretch(1)
        elif isinstance(item, tuple):
            layout.addWidget(*item)
        else:
            layout.addWidget(item)
    return layout


def lay_out() -> None:
    for _ in range(5):  # each level of nested layouts asks the next
        QApplication.sendPostedEvents(None, QEvent.Type.LayoutRequest)


def discard(widget: QWidget) -> None:
    for part in (widget, *widget.findChildren(QWidget)):
        part.blockSignals(True)  # a focused field would emit for a deleted row
    widget.hide()
    widget.deleteLater()


ACROSS, DOWN = QBoxLayout.Direction.LeftToRight, QBoxLayout.Direction.TopToBottom


class Stack(Styled):
    def __init__(
        self,
        parent: QWidget,
        direction: QBoxLayout.Direction,
        *items: Item,
        gap: float = 0.4,
        margins: tuple[float, float] = (0, 0),
    ) -> None:
        super().__init__(parent)
        self.box = arrange(self, direction, *items)
        self._gap, self._margins = gap, margins

    def restyle(self) -> None:
        across, down = map(self.theme.px, self._margins)
        self.box.setSpacing(self.theme.px(self._gap))
        self.box.setContentsMargins(across, down, across, down)

    def clear(self) -> None:
        while (item := self.box.takeAt(0)) is not None:
            if (widget := item.widget()) is not None:
                discard(widget)


class Bar(Canvas):
    """A row across the top or the bottom of the window, with a rule on its inner side."""

    def __init__(self, parent: QWidget, *items: Item, rule_above: bool = False) -> None:
        super().__init__(parent)
        self._rule_above = rule_above
        arrange(self, DOWN, Stack(self, ACROSS, *items, margins=(0.6, 0.35)))

    def draw(self, pen: Pen, area: QRectF) -> None:
        y = 0 if self._rule_above else area.height() - 1
        pen.fill(QRectF(0, y, area.width(), 1), pen.palette.border)
