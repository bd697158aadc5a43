"""The geometry that the tables on the Stage share."""

from collections.abc import Sequence

from PySide6.QtCore import QRectF

from ....widgets.pen import CENTRE, Pen

TIGHTEST_ROW_EMS, LOOSEST_ROW_EMS = 1.1, 2.3


class TableGeometry:
    """Equal cells, with a column of labels before them and room for a last column after."""

    def __init__(
        self, area: QRectF, em: int, rows: int, columns: int, label: float, end: float = 0.0
    ) -> None:
        self.area, self.label, self.end = area, label, end
        self.height = min(area.height() / rows, LOOSEST_ROW_EMS * em)
        self.width = (area.width() - label - end) / columns
        self.legible = self.height >= (TIGHTEST_ROW_EMS - 0.01) * em

    @staticmethod
    def rows_in(area: QRectF, em: int) -> int:
        return int(area.height() / em / TIGHTEST_ROW_EMS)

    def y(self, row: int) -> float:
        return self.area.top() + (row + 0.5) * self.height

    def x(self, column: int) -> float:
        return self.area.left() + self.label + (column + 0.5) * self.width

    def cell(self, row: int, column: int) -> QRectF:
        corner = self.x(column) - self.width / 2, self.y(row) - self.height / 2
        return QRectF(*corner, self.width, self.height)

    def write(
        self,
        pen: Pen,
        wordings: str | Sequence[str],
        row: int,
        column: int,
        colour: str | None = None,
        bold: bool = False,
    ) -> None:
        pen.text(
            wordings, self.x(column), self.y(row), CENTRE, colour, bold=bold, room=self.width - 3
        )

    def write_label(self, pen: Pen, wordings: str | Sequence[str], row: int, colour: str) -> None:
        pen.text(wordings, self.area.left(), self.y(row), colour=colour, bold=True, room=self.label)
