"""A Sheet in a Qt table."""

import csv
import io
from typing import Any

from PySide6.QtCore import (
    QAbstractTableModel,
    QEvent,
    QModelIndex,
    QPersistentModelIndex,
    Qt,
    Signal,
)
from PySide6.QtGui import QColor, QKeyEvent, QMouseEvent, QResizeEvent
from PySide6.QtWidgets import QAbstractItemDelegate, QHeaderView, QSizePolicy, QTableView, QWidget

from engine.experiment.export import as_text
from engine.reading.table_numbers import is_number

from ..kit.guarded import Guarded
from ..kit.lettering import as_tooltip, face
from ..kit.theme import Look, mix
from .sheets import Sheet

Index = QModelIndex | QPersistentModelIndex
ROW_EMS = 1.45
_SAMPLED_ROWS, _ROWS_ALWAYS_SHOWN, _WIDEST_EMS = 12, 5, 9
_Role, _Align = Qt.ItemDataRole, Qt.AlignmentFlag


class SheetView(Guarded, QTableView):
    typed = Signal(int, int, str)
    look = Look()

    def __init__(self, parent: QWidget, name: str, editable: bool) -> None:
        super().__init__(parent)
        self.setAccessibleName(name)
        self.setObjectName("own")
        self.sheet: Sheet | None = None
        self.editable = editable
        self.refused = False
        """What was just typed was not taken, so the cursor stays on its cell."""
        self._first_tabbed: int | None = None
        self._model = _Model(self)
        self.setModel(self._model)
        for header in (self.horizontalHeader(), self.verticalHeader()):
            header.hide()
            header.setMinimumSectionSize(1)
            header.setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        self.setWordWrap(False)
        self.setShowGrid(editable)
        self.setSelectionMode(
            self.SelectionMode.ContiguousSelection if editable else self.SelectionMode.NoSelection
        )
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus if editable else Qt.FocusPolicy.NoFocus)
        self.setHorizontalScrollMode(self.ScrollMode.ScrollPerPixel)

    def set_look(self, look: Look) -> None:
        self.look = look
        self.setFont(face(look.em).font)
        self.verticalHeader().setDefaultSectionSize(look.px(ROW_EMS))
        self._fit_columns()

    def show_sheet(self, sheet: Sheet) -> None:
        current = self.currentIndex()
        was = self.sheet.shape if self.sheet and type(self.sheet) is type(sheet) else (0, 0)
        if was == sheet.shape:
            self.sheet = sheet
        elif (was[0] + 1, was[1]) == sheet.shape:  # a reset would close the cell being typed in
            self._model.beginInsertRows(
                QModelIndex(), self._model.rowCount(), self._model.rowCount()
            )
            self.sheet = sheet
            self._model.endInsertRows()
        else:
            self._model.beginResetModel()
            self.sheet = sheet
            self._model.endResetModel()
            if current.isValid():
                self.go_to(current.row(), current.column())
        self._fit_columns()
        self.viewport().update()

    def go_to(self, row: int, column: int) -> None:
        last_row, last_column = self._model.rowCount() - 1, self._model.columnCount() - 1
        self.setCurrentIndex(self._model.index(min(row, last_row), min(column, last_column)))

    def selection(self) -> tuple[range, range]:
        """Its rows and columns. Both are empty if nothing is selected."""
        blocks = self.selectionModel().selection().toList()
        if not blocks:
            return range(0), range(0)
        rows = range(min(b.top() for b in blocks), max(b.bottom() for b in blocks) + 1)
        return rows, range(min(b.left() for b in blocks), max(b.right() for b in blocks) + 1)

    def selected_text(self) -> str:
        """As a spreadsheet copies it."""
        (rows, columns), text = self.selection(), io.StringIO()
        for row in rows[: self.sheet.shape[0] - rows.start] if self.sheet else ():
            assert self.sheet
            cells = (self.sheet.text(row, column) for column in columns)
            csv.writer(text, dialect="excel-tab").writerow(
                cell if is_number(cell) else as_text(cell) for cell in cells
            )
        return text.getvalue()

    def event(self, event: QEvent) -> bool:
        # Typing starts an edit here, so the window's one-letter keys must wait.
        if event.type() == QEvent.Type.ShortcutOverride and isinstance(event, QKeyEvent):
            plain = not event.modifiers() & Qt.KeyboardModifier.ControlModifier
            event.setAccepted(plain and bool(event.text()) and event.text().isprintable())
            return True
        return super().event(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() not in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            super().keyPressEvent(event)
        elif self.state() != self.State.EditingState:
            self._go_down()

    def closeEditor(self, editor: QWidget, hint: QAbstractItemDelegate.EndEditHint) -> None:
        hints = QAbstractItemDelegate.EndEditHint
        hint, self.refused = hints.NoHint if self.refused else hint, False
        if hint == hints.EditNextItem and self._first_tabbed is None:
            self._first_tabbed = self.currentIndex().column()
        super().closeEditor(editor, hint)
        if hint == hints.SubmitModelCache:  # Enter was pressed
            self._go_down()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._first_tabbed = None
        super().mousePressEvent(event)

    def _go_down(self) -> None:
        """After a row typed with Tab, back to where it began."""
        current, column, self._first_tabbed = self.currentIndex(), self._first_tabbed, None
        self.go_to(current.row() + 1, current.column() if column is None else column)

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._fit_columns()

    def _fit_columns(self) -> None:
        sheet, em = self.sheet, self.look.em
        if not sheet:
            return

        def width_of(row: int, column: int) -> float:
            return face(em, sheet.arm(row, column) is not None).width(sheet.text(row, column))

        self.setMinimumHeight(
            min(sheet.shape[0], _ROWS_ALWAYS_SHOWN) * self.look.px(ROW_EMS) + self.look.px(0.6)
        )
        rows = range(0, sheet.shape[0], -(-sheet.shape[0] // _SAMPLED_ROWS))
        widths = [
            min(max(width_of(row, column) for row in rows), _WIDEST_EMS * em)
            + (0.4 + (sheet.shape[0] > _SAMPLED_ROWS)) * em
            + 6
            for column in range(sheet.shape[1])
        ]
        spare = max(self.viewport().width() - 1 - sum(widths), 0)
        for column, width in enumerate(widths):
            share = (
                min(spare / len(widths), 5 * em)
                if sheet.wide_column is None
                else spare * (column == sheet.wide_column)
            )
            self.setColumnWidth(column, int(width + share))


class _Model(QAbstractTableModel):
    def __init__(self, view: SheetView) -> None:
        super().__init__(view)
        self._view = view

    def rowCount(self, parent: Index | None = None) -> int:
        sheet = self._view.sheet
        return sheet.shape[0] + sheet.grows if sheet else 0

    def columnCount(self, parent: Index | None = None) -> int:
        return self._view.sheet.shape[1] if self._view.sheet else 0

    def flags(self, index: Index) -> Qt.ItemFlag:
        sheet, flags = self._view.sheet, Qt.ItemFlag.ItemIsEnabled | Qt.ItemFlag.ItemIsSelectable
        editable = sheet and index.isValid() and sheet.is_editable(index.row(), index.column())
        return flags | Qt.ItemFlag.ItemIsEditable if editable else flags

    def data(self, index: Index, role: int = _Role.DisplayRole) -> Any:
        sheet, look, cell = self._view.sheet, self._view.look, (index.row(), index.column())
        if not sheet or not index.isValid():
            return None
        if cell[0] == sheet.shape[0]:  # the blank row, in which typing adds one
            return "" if role in (_Role.DisplayRole, _Role.EditRole) else None
        match role:
            case _Role.DisplayRole | _Role.EditRole:
                return sheet.text(*cell)
            case _Role.ToolTipRole:
                return as_tooltip(sheet.text(*cell))
            case _Role.FontRole if sheet.arm(*cell) is not None:
                return face(look.em, bold=True).font
            case _Role.ForegroundRole:
                arm, plain = sheet.arm(*cell), look.palette.text if cell[0] else look.palette.quiet
                return QColor(plain if arm is None else look.arm_text(arm))
            case _Role.BackgroundRole if sheet.is_marked(*cell):
                fault = mix(look.palette.danger, look.palette.card, 0.8)
                return QColor(fault if self._view.editable else look.palette.glow)
            case _Role.TextAlignmentRole:
                is_text = not cell[1] or sheet.wide_column is not None
                return (_Align.AlignLeft if is_text else _Align.AlignRight) | _Align.AlignVCenter
        return None

    def setData(self, index: Index, value: Any, role: int = _Role.EditRole) -> bool:
        if value != self.data(index):
            self._view.typed.emit(index.row(), index.column(), value)
        return True
