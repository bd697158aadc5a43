"""The table view that paints a Sheet."""

import math

import numpy as np
from PySide6.QtCore import QEvent, QRectF, QSize, Qt
from PySide6.QtGui import QHelpEvent, QPainter, QPaintEvent, QResizeEvent, QShowEvent
from PySide6.QtWidgets import QSizePolicy, QWidget

from ...widgets.arm_labels import arm_labels
from ...widgets.canvas import show_tip
from ...widgets.fonts import face
from ...widgets.glossary import definitions
from ...widgets.pen import LEFT, RIGHT, DrawnText, Pen
from ...widgets.style_sheet import table_sheet
from ...widgets.theme import Theme
from .frozen_table import FrozenTable
from .sheet_model import SheetModel
from .sheets.sheet import Sheet

_ROW_EMS, _PADDING_EMS, _SCROLL_BAR_EMS = 1.45, 0.3, 0.5
_MEASURED_CELLS, _SAMPLED_CELLS, _SAMPLED_COLUMNS = 400, 150, 32
_ROWS_ALWAYS_SHOWN, _MOST_SPARE_EMS = 3, 5
_WIDEST_EMS, _WIDEST_FROZEN_EMS, _NARROWEST_NAME_EMS = 22, 10, 4.5


class SheetView(FrozenTable):
    theme = Theme()

    def __init__(self, parent: QWidget, name: str) -> None:
        super().__init__(parent)
        self.setAccessibleName(name)
        self.cells = SheetModel(self)
        self.setModel(self.cells)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Maximum)
        self.setSelectionMode(self.SelectionMode.NoSelection)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self._is_measured = False
        self._column_ems: list[float] = []
        self._least_ems: list[float] = []
        """The columns' widths if arms' names are shortened."""
        self._painted: dict[tuple[int, int], tuple[object, list[DrawnText]]] = {}
        """What each cell in view was last painted from, and its words."""

    @property
    def drawn_texts(self) -> list[DrawnText]:
        return [text for _, texts in self._painted.values() for text in texts]

    @property
    def sheet(self) -> Sheet | None:
        return self.cells.sheet

    def show_sheet(self, sheet: Sheet) -> None:
        self.cells.show_sheet(sheet)
        self._is_measured = False
        if self.isVisible():
            self._measure()
        self.updateGeometry()

    def showEvent(self, event: QShowEvent) -> None:
        self._measure()
        super().showEvent(event)

    def set_theme(self, theme: Theme) -> None:
        self.theme = theme
        self.setStyleSheet(table_sheet(theme))
        self.setFont(face(theme.em).font)
        self.verticalHeader().setDefaultSectionSize(theme.px(_ROW_EMS))
        self._fit_columns()
        self.updateGeometry()

    def sizeHint(self) -> QSize:
        return self._size_for(self.cells.rowCount())

    def minimumSizeHint(self) -> QSize:
        return self._size_for(min(self.cells.rowCount(), _ROWS_ALWAYS_SHOWN))

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._measure()  # it may be drawn out of sight, and so never be shown
        self._fit_columns()

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QHelpEvent):
            show_tip(self, event, self._tip(*self.cell_at(event.pos())))
            return True
        return super().event(event)

    def paintEvent(self, event: QPaintEvent) -> None:
        if sheet := self.sheet:
            with QPainter(self.viewport()) as painter:
                pen = Pen(painter, self.theme)
                frozen = self.columnWidth(0), self.rowHeight(0)
                size = self.viewport().width(), self.viewport().height()
                before, self._painted, stale = self._painted, {}, event.region()
                for row, column, box in self.cells_in_view():
                    if (row, column) in before and not stale.intersects(box.toRect()):
                        self._painted[row, column] = before[row, column]
                        continue
                    self.draw_cell_background(pen, sheet, row, column, box)
                    view = frozen[0] * (column > 0), frozen[1] * (row > 0), *size
                    pen.drawn_texts = []
                    if row < sheet.shape[0] and (text_box := _text_box(box, view, pen.em)):
                        self.draw_words(pen, sheet, row, column, text_box)
                    self._painted[row, column] = _content(sheet, row, column, box), pen.drawn_texts

    def draw_cell_background(
        self, pen: Pen, sheet: Sheet, row: int, column: int, box: QRectF
    ) -> None:
        pen.fill(box, pen.palette.glow if sheet.is_marked(row, column) else pen.palette.card)

    def draw_words(self, pen: Pen, sheet: Sheet, row: int, column: int, box: QRectF) -> None:
        inside = box.adjusted(_PADDING_EMS * pen.em, 0, -_PADDING_EMS * pen.em, 0)
        x, side = (inside.left(), LEFT) if sheet.holds_words(column) else (inside.right(), RIGHT)
        arm, plain = sheet.arm(row, column), pen.palette.text if row else pen.palette.quiet
        colour = plain if arm is None else pen.theme.arm_text(arm)
        words, y = sheet.shown(row, column), box.center().y()
        font = pen.face(bold=True)
        if arm is not None and font.width(words) > inside.width():
            rest = words.removeprefix(sheet.names[arm])
            words = arm_labels(sheet.names, font, inside.width() - font.width(rest))[arm] + rest
        pen.text(words, x, y, side, colour, bold=arm is not None, room=inside.width())

    def extra_ems(self, row: int, column: int) -> float:
        """The room that a cell needs beside its text."""
        return 0

    def _tip(self, row: int, column: int) -> str:
        """What a term means, or else the whole of a cell that shows less."""
        if not self.sheet or not 0 <= row < self.sheet.shape[0] or column < 0:
            return ""
        text = self.sheet.text(row, column)
        room = self.columnWidth(column) - 2 * _PADDING_EMS * self.theme.em
        bold = self.sheet.arm(row, column) is not None
        whole = (
            text == self.sheet.shown(row, column) and face(self.theme.em, bold).width(text) <= room
        )
        return definitions(text) if whole else text

    def _size_for(self, rows: int) -> QSize:
        return QSize(0, rows * self.theme.px(_ROW_EMS) + self.theme.px(_SCROLL_BAR_EMS))

    def _measure(self) -> None:
        sheet, em = self.sheet, self.theme.em
        if not sheet or self._is_measured:
            return
        self._is_measured = True
        count, columns = sheet.shape
        sampled = min(columns, _SAMPLED_COLUMNS)
        is_small = count * sampled <= _MEASURED_CELLS
        every = 1 if is_small else math.ceil(count / (_SAMPLED_CELLS // sampled))
        rows = *range(0, count, every), count - 1

        def cell_ems(row: int, column: int) -> tuple[float, float]:
            """What the cell would like, and the least that it can do with."""
            is_name = sheet.arm(row, column) is not None
            text = min(face(em, is_name).width(sheet.shown(row, column)) / em, _WIDEST_EMS)
            # Numbers in the rows that are not sampled may be wider.
            margin = row > 0 and every > 1 and not (column and sheet.holds_words(column))
            ems = text + self.extra_ems(row, column) + 2 * _PADDING_EMS + margin
            return ems, min(ems, _NARROWEST_NAME_EMS) if is_name else ems

        widths = [
            np.max([cell_ems(row, c) for row in (*rows, *sheet.longest_rows(c))], axis=0)
            for c in range(sampled)
        ]
        # Far to the right, a column is as wide as its header or as the widest of the others.
        widest = np.max(widths[1:], axis=0, initial=0)
        widths += [np.maximum(widest, cell_ems(0, column)) for column in range(sampled, columns)]
        widths[0] = np.minimum(widths[0], _WIDEST_FROZEN_EMS)
        self._column_ems, self._least_ems = np.transpose(widths).tolist()
        self._fit_columns()
        # A drag changes few cells, and painting them all would take much of its time.
        for row, column, box in self.cells_in_view():
            if self._painted.get((row, column), (None,))[0] != _content(sheet, row, column, box):
                self.viewport().update(box.toRect())

    def _fit_columns(self) -> None:
        """Arms' names are shortened if that brings all columns into view."""
        room = self.viewport().width()
        widths, least = (
            np.array(ems) * self.theme.em + 2 for ems in (self._column_ems, self._least_ems)
        )
        if least.sum() <= room < widths.sum():
            widths -= (widths - least) * (widths.sum() - room) / (widths - least).sum()
        spare = max(room - widths.sum(), 0)
        wide = self.sheet.wide_column if self.sheet else None
        for column, width in enumerate(widths):
            equal = min(spare / len(widths), _MOST_SPARE_EMS * self.theme.em)
            share = equal if wide is None else spare * (column == wide)
            self.setColumnWidth(column, int(width + share))


def _content(sheet: Sheet, row: int, column: int, box: QRectF) -> object:
    if row >= sheet.shape[0]:
        return box
    cell = row, column
    return box, sheet.names, sheet.shown(*cell), sheet.is_marked(*cell), sheet.arm(*cell)


def _text_box(cell: QRectF, view: tuple[int, int, int, int], em: float) -> QRectF | None:
    """The cell's width in view, so that no edge cuts through a number. None if too little.

    `view` is the left, top, right and bottom of the part that nothing covers.
    """
    x, y, width, height = cell.x(), cell.y(), cell.width(), cell.height()
    left, right = max(x, view[0]), min(x + width, view[2])
    if right - left <= em or min(y + height, view[3]) - max(y, view[1]) < (height + em) / 2:
        return None
    return cell if right - left == width else QRectF(left, y, right - left, height)
