"""A Sheet on screen."""

import math

from PySide6.QtCore import QEvent, QRectF, QSize, Qt
from PySide6.QtGui import QHelpEvent, QPainter, QPaintEvent, QResizeEvent
from PySide6.QtWidgets import QSizePolicy, QWidget

from ..kit.canvas import show_tip
from ..kit.glossary import definitions
from ..kit.lettering import face
from ..kit.pen import LEFT, RIGHT, Pen
from ..kit.theme import Look
from .frozen_table import FrozenTable
from .sheet_model import SheetModel
from .sheets.sheet import Sheet

_ROW_EMS, _PADDING_EMS, _SCROLL_BAR_EMS = 1.45, 0.3, 0.5
_SAMPLED_CELLS, _LEAST_SAMPLED_ROWS, _ROWS_ALWAYS_SHOWN, _MOST_SPARE_EMS = 640, 12, 3, 5
_WIDEST_EMS, _WIDEST_FROZEN_EMS = 22, 10


class SheetView(FrozenTable):
    look = Look()

    def __init__(self, parent: QWidget, name: str) -> None:
        super().__init__(parent)
        self.setAccessibleName(name)
        self.setObjectName("own")
        self.cells = SheetModel(self)
        self.setModel(self.cells)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Maximum)
        self.setSelectionMode(self.SelectionMode.NoSelection)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self._widths: list[float] = []

    @property
    def sheet(self) -> Sheet | None:
        return self.cells.sheet

    def show_sheet(self, sheet: Sheet) -> None:
        self.cells.show_sheet(sheet)
        self._measure()

    def set_look(self, look: Look) -> None:
        self.look = look
        self.setFont(face(look.em).font)
        self.verticalHeader().setDefaultSectionSize(look.px(_ROW_EMS))
        self._measure()

    def sizeHint(self) -> QSize:
        return self._size_for(self.cells.rowCount())

    def minimumSizeHint(self) -> QSize:
        return self._size_for(min(self.cells.rowCount(), _ROWS_ALWAYS_SHOWN))

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._fit_columns()

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QHelpEvent):
            show_tip(self, event, self._tip(*self.cell_at(event.pos())))
            return True
        return super().event(event)

    def paintEvent(self, event: QPaintEvent) -> None:
        if sheet := self.sheet:
            with QPainter(self.viewport()) as painter:
                pen = Pen(painter, self.look)
                for row, column, box in self.cells_in_view():
                    self.draw_ground(pen, sheet, row, column, box)
                    if row < sheet.shape[0]:
                        _write(pen, sheet, row, column, box)

    def draw_ground(self, pen: Pen, sheet: Sheet, row: int, column: int, box: QRectF) -> None:
        pen.fill(box, pen.palette.glow if sheet.is_marked(row, column) else pen.palette.card)

    def _tip(self, row: int, column: int) -> str:
        """What a term means, or else the whole of a cell that shows less."""
        if not self.sheet or not 0 <= row < self.sheet.shape[0] or column < 0:
            return ""
        text = self.sheet.text(row, column)
        room = self.columnWidth(column) - 2 * _PADDING_EMS * self.look.em
        bold = self.sheet.arm(row, column) is not None
        whole = (
            text == self.sheet.shown(row, column) and face(self.look.em, bold).width(text) <= room
        )
        return definitions(text) if whole else text

    def _size_for(self, rows: int) -> QSize:
        return QSize(0, rows * self.look.px(_ROW_EMS) + self.look.px(_SCROLL_BAR_EMS))

    def _measure(self) -> None:
        sheet, em = self.sheet, self.look.em
        if not sheet:
            return

        def width_of(row: int, column: int) -> float:
            return face(em, sheet.arm(row, column) is not None).width(sheet.shown(row, column))

        count, columns = sheet.shape
        every = math.ceil(count / max(_SAMPLED_CELLS // columns, _LEAST_SAMPLED_ROWS))
        rows = *range(0, count, every), count - 1
        padding = (2 * _PADDING_EMS + (every > 1)) * em + 2  # rows not sampled may be wider
        self._widths = [
            min(max(width_of(row, column) for row in rows), _WIDEST_EMS * em) + padding
            for column in range(columns)
        ]
        self._widths[0] = min(self._widths[0], _WIDEST_FROZEN_EMS * em)
        self._fit_columns()
        self.updateGeometry()
        self.viewport().update()

    def _fit_columns(self) -> None:
        spare = max(self.viewport().width() - sum(self._widths), 0)
        wide = self.sheet.wide_column if self.sheet else None
        for column, width in enumerate(self._widths):
            equal = min(spare / len(self._widths), _MOST_SPARE_EMS * self.look.em)
            share = equal if wide is None else spare * (column == wide)
            self.setColumnWidth(column, int(width + share))


def _write(pen: Pen, sheet: Sheet, row: int, column: int, box: QRectF) -> None:
    inside = box.adjusted(_PADDING_EMS * pen.em, 0, -_PADDING_EMS * pen.em, 0)
    x, side = (inside.left(), LEFT) if sheet.holds_words(column) else (inside.right(), RIGHT)
    arm, plain = sheet.arm(row, column), pen.palette.text if row else pen.palette.quiet
    colour = plain if arm is None else pen.look.arm_text(arm)
    words, y = sheet.shown(row, column), box.center().y()
    pen.text(words, x, y, side, colour, bold=arm is not None, room=inside.width())
