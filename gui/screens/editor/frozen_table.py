"""A Qt table whose first row and column stay in view, though they are cells like any other."""

from collections.abc import Iterator

from PySide6.QtCore import QPoint, QRectF
from PySide6.QtGui import QMouseEvent
from PySide6.QtWidgets import QAbstractItemView, QHeaderView, QTableView, QWidget

from ...widgets.event_errors import ReportsEventErrors
from .sheet_model import Index


class FrozenTable(ReportsEventErrors, QTableView):
    """A subclass paints the cells, in the order of `cells_in_view`."""

    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        for header in (self.horizontalHeader(), self.verticalHeader()):
            header.hide()
            header.setMinimumSectionSize(1)
            header.setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
        self.setHorizontalScrollMode(self.ScrollMode.ScrollPerPixel)
        self.setVerticalScrollMode(self.ScrollMode.ScrollPerPixel)

    def cells_in_view(self) -> Iterator[tuple[int, int, QRectF]]:
        """Each visible cell, with the frozen ones after those that they cover."""
        room = self.viewport().size()
        columns = _sections(self.horizontalHeader(), room.width())
        for row, top, height in _sections(self.verticalHeader(), room.height()):
            for column, left, width in columns:
                yield row, column, QRectF(left, top, width, height)

    def cell_at(self, at: QPoint) -> tuple[int, int]:
        """The row or the column is −1 beyond the last."""
        return (
            0 if at.y() < self.rowHeight(0) else self.rowAt(at.y()),
            0 if at.x() < self.columnWidth(0) else self.columnAt(at.x()),
        )

    def mousePressEvent(self, event: QMouseEvent) -> None:
        # Qt finds a frozen cell only at its unscrolled position.
        bars = self.verticalScrollBar(), self.horizontalScrollBar()
        for place, bar in zip(self.cell_at(event.position().toPoint()), bars, strict=True):
            if not place:
                bar.setValue(0)
        super().mousePressEvent(event)

    def scrollTo(
        self,
        index: Index,
        hint: QAbstractItemView.ScrollHint = QAbstractItemView.ScrollHint.EnsureVisible,
    ) -> None:
        super().scrollTo(index, hint)
        cell = self.visualRect(index)
        for place, covered, bar in (
            (index.row(), self.rowHeight(0) - cell.top(), self.verticalScrollBar()),
            (index.column(), self.columnWidth(0) - cell.left(), self.horizontalScrollBar()),
        ):
            if place > 0 and covered > 0:
                bar.setValue(bar.value() - covered)

    def scrollContentsBy(self, dx: int, dy: int) -> None:
        super().scrollContentsBy(dx, dy)
        self.viewport().update()  # Qt has moved the frozen cells' pixels too


def _sections(header: QHeaderView, room: int) -> list[tuple[int, int, int]]:
    """The number, start and size of each row or column in view, with the first one last."""
    if not header.count():
        return []
    first, last = header.logicalIndexAt(0), header.logicalIndexAt(room)
    moving = range(max(first, 1), header.count() if last < 0 else last + 1)
    return [
        *((n, header.sectionViewportPosition(n), header.sectionSize(n)) for n in moving),
        (0, 0, header.sectionSize(0)),
    ]
