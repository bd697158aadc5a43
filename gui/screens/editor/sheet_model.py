"""The Qt table model of a Sheet."""

from typing import Any

from PySide6.QtCore import (
    QAbstractTableModel,
    QModelIndex,
    QPersistentModelIndex,
    Qt,
    Signal,
)

from .sheets.sheet import Sheet

Index = QModelIndex | QPersistentModelIndex
_Role = Qt.ItemDataRole


class SheetModel(QAbstractTableModel):
    """A sheet that grows has a blank last row, in which typing adds one."""

    typed = Signal(int, int, str)
    sheet: Sheet | None = None

    def show_sheet(self, sheet: Sheet) -> None:
        was = self.sheet.shape if self.sheet and type(self.sheet) is type(sheet) else (0, 0)
        if was == sheet.shape:
            self.sheet = sheet
        elif (was[0] + 1, was[1]) == sheet.shape:  # a reset would close the cell being typed in
            self.beginInsertRows(QModelIndex(), self.rowCount(), self.rowCount())
            self.sheet = sheet
            self.endInsertRows()
        else:
            self.beginResetModel()
            self.sheet = sheet
            self.endResetModel()

    def rowCount(self, parent: Index | None = None) -> int:
        return self.sheet.shape[0] + self.sheet.grows if self.sheet else 0

    def columnCount(self, parent: Index | None = None) -> int:
        return self.sheet.shape[1] if self.sheet else 0

    def flags(self, index: Index) -> Qt.ItemFlag:
        sheet, flags = self.sheet, Qt.ItemFlag.ItemIsEnabled | Qt.ItemFlag.ItemIsSelectable
        editable = sheet and index.isValid() and sheet.is_editable(index.row(), index.column())
        return flags | Qt.ItemFlag.ItemIsEditable if editable else flags

    def data(self, index: Index, role: int = _Role.DisplayRole) -> Any:
        sheet = self.sheet
        if not sheet or not index.isValid() or role not in (_Role.DisplayRole, _Role.EditRole):
            return None
        return sheet.text(index.row(), index.column()) if index.row() < sheet.shape[0] else ""

    def setData(self, index: Index, value: Any, role: int = _Role.EditRole) -> bool:
        if value != self.data(index):
            self.typed.emit(index.row(), index.column(), value)
        return True
