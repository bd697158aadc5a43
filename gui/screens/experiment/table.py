"""The results at the last round reached, with standard errors and paired differences."""

from itertools import accumulate, zip_longest

from PySide6.QtCore import QRectF, Qt, Signal
from PySide6.QtGui import QMouseEvent
from PySide6.QtWidgets import QWidget

from banditorium.engine.study.study import SWEEP_PLOTS

from ...models.findings import Findings
from ...widgets.canvas import Canvas
from ...widgets.description import sentences
from ...widgets.pen import RIGHT, Pen
from ...widgets.theme import colour_slots
from .table_text import cells_of, header_of, names_of, rows_of

_ROW_EMS, _MARGIN_EMS, _GAP_EMS, _LEAST_NAME_EMS = 1.3, 0.5, 1, 9
_USUAL_SHARES = (0.2, 0.24, 0.105, 0.115, 0.11)
_SHARES_OF_STOPS = (0.15, 0.27, 0.16, 0.11, 0.11)
_PLOTTED_COLUMNS = {"stop-round": 1, "wrong": 2}


class ResultsTable(Canvas):
    chosen = Signal(int, int)
    """A panel and a policy."""
    picked = Signal(int, int, int)

    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent, "Results")
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        self._findings: Findings | None = None
        self._targets: list[tuple[QRectF, tuple[int, ...]]] = []

    def show_findings(self, findings: Findings) -> None:
        self._findings, self._targets = findings, []
        self.restyle()
        self.update()

    def restyle(self) -> None:
        if self._findings:
            self.setFixedHeight(self.theme.px((len(rows_of(self._findings)) + 1) * _ROW_EMS + 0.1))

    def mousePressEvent(self, event: QMouseEvent) -> None:
        for box, target in self._targets:
            if box.contains(event.position()):
                (self.picked if len(target) == 3 else self.chosen).emit(*target)
                return

    def describe(self) -> str:
        if not (findings := self._findings):
            return ""
        rows, said = rows_of(findings), ["Results"]
        for row, name in zip(rows, names_of(findings, rows)[0], strict=True):
            cells = zip(header_of(findings), cells_of(findings, row), strict=True)
            facts = "; ".join(
                f"{heading[0]}: {cell.words}" for heading, cell in cells if cell.words
            )
            said += name, facts or "No result yet"
        return sentences(*said)

    def draw(self, pen: Pen, area: QRectF) -> None:
        findings, em, self._targets = self._findings, pen.em, []
        if not findings:
            return
        rows, header, bold = rows_of(findings), header_of(findings), pen.face(bold=True)
        cells, (full, brief) = [cells_of(findings, row) for row in rows], names_of(findings, rows)
        needed = [
            max(map(pen.face().width, (heading[-1], *(cell.words for cell in column))))
            + _GAP_EMS * em
            for heading, *column in zip(header, *cells, strict=True)
        ]
        left, pitch, quiet = _MARGIN_EMS * em, _ROW_EMS * em, pen.palette.quiet
        for_names = min(max(map(bold.width, brief)) + 1, _LEAST_NAME_EMS * em)
        shares = _SHARES_OF_STOPS if findings.is_about_stops else _USUAL_SHARES
        usual = [share * area.width() for share in shares]
        for_numbers = area.width() - 2 * left - for_names
        plotted = _PLOTTED_COLUMNS.get(findings.show.removeprefix("sweep-"), 0)
        if plotted and sum(needed[: plotted + 1]) > for_numbers:  # the others give way to it
            kept = [0] * (needed[0] + needed[plotted] <= for_numbers) + [plotted]
            header, needed = [header[it] for it in kept], [needed[it] for it in kept]
            cells = [[row[it] for it in kept] for row in cells]
        widths = _widths(needed, usual, for_numbers)
        room = area.width() - 2 * left - sum(widths)
        rights = [*accumulate(widths, initial=left + room)][1:]
        for heading, right, width in zip(header, rights, widths, strict=False):
            pen.text(heading, right, pitch / 2, RIGHT, quiet, room=width - 0.8 * _GAP_EMS * em)
        if findings.show in SWEEP_PLOTS:
            pen.text(("Without the sweep", "Unswept", ""), left, pitch / 2, colour=quiet, room=room)
        names = full if max(map(bold.width, full)) <= room else brief
        for index, row in enumerate(rows):
            strip = QRectF(0, (index + 1) * pitch, area.width(), pitch)
            y, slots = strip.center().y(), colour_slots(findings.study.panels[row.panel])
            if row == (findings.panel, findings.policy):
                pen.box(strip, pen.palette.glow, 0.35 * em)
            colour = pen.theme.player(slots[row.policy])
            pen.text(bold.elide_middle(names[index], room), left, y, colour=colour, bold=True)
            for (words, run), right in zip(cells[index], rights, strict=False):
                box = pen.text(words, right, y, RIGHT)
                if run:
                    pen.fill(QRectF(box.left(), box.bottom(), box.width(), 1), quiet)
                    self._targets.append((box.adjusted(-0.5 * em, 0, 0.5 * em, 0), (*row, run)))
            self._targets.append((strip, row))


def _widths(needed: list[float], usual: list[float], room: float) -> list[float]:
    """Column widths, fixed if there is room. Columns are dropped before a number is cut."""
    steady = [max(pair) for pair in zip_longest(needed, usual, fillvalue=0)]
    if sum(steady) <= room:
        return steady
    fewer = (needed[:count] for count in (None, len(usual), 3, 2))
    kept = next((kept for kept in fewer if sum(kept) <= room), needed[:1])
    return [width + max(room - sum(kept), 0) / (len(kept) + 1) for width in kept]
