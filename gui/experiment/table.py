"""The results at the last round reached, with standard errors and paired differences."""

from PySide6.QtCore import QRectF, Qt, Signal
from PySide6.QtGui import QMouseEvent
from PySide6.QtWidgets import QWidget

from engine.experiment import Result
from engine.figures import Figures, regret_text, with_error
from engine.study import SWEEP_PLOTS

from ..kit.canvas import Canvas
from ..kit.lettering import Face
from ..kit.pen import RIGHT, Pen
from ..kit.theme import colour_slots
from .figure import MOST_IN_A_ROW
from .findings import Findings

NOTABLE = ("best", "median", "worst")
_MOST_ROWS_FOR_ALL_PANELS = 6
_ROW_EMS = 1.3
_COLUMN_SHARES = (0.2, 0.24, 0.105, 0.115, 0.11)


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
            self.setFixedHeight(self.look.px((len(_rows(self._findings)) + 1) * _ROW_EMS + 0.1))

    def mousePressEvent(self, event: QMouseEvent) -> None:
        for box, target in self._targets:
            if box.contains(event.position()):
                (self.picked if len(target) == 3 else self.chosen).emit(*target)
                return

    def draw(self, pen: Pen, area: QRectF) -> None:
        findings, em, self._targets = self._findings, pen.em, []
        if not findings:
            return
        rows, pitch = _rows(findings), _ROW_EMS * em
        widths = [share * area.width() for share in _COLUMN_SHARES]
        rights = [
            area.right() - 0.5 * em - sum(widths[index + 1 :]) for index in range(len(widths))
        ]
        for heading, right, width in zip(_header(findings), rights, widths, strict=True):
            pen.text(heading, right, pitch / 2, RIGHT, pen.palette.quiet, room=width - 0.4 * em)
        if findings.show in SWEEP_PLOTS:
            notes, room = ("Without the sweep", "Unswept"), rights[0] - widths[0] - 0.5 * em
            pen.text(notes, 0.5 * em, pitch / 2, colour=pen.palette.quiet, room=room)
        names = _names(findings, rows, pen.face(bold=True), rights[0] - widths[0] - 0.5 * em)
        for number, (panel, policy) in enumerate(rows, start=1):
            scenario, result = findings.study.panels[panel], findings.results[panel]
            row = QRectF(0, number * pitch, area.width(), pitch)
            y, room = row.center().y(), rights[0] - widths[0] - 0.5 * em
            if (panel, policy) == (findings.panel, findings.policy):
                pen.box(row, pen.palette.glow, 0.35 * em)
            name, bold = names[number - 1], pen.face(bold=True)
            colour = pen.look.player(colour_slots(scenario)[policy])
            pen.text(bold.squeeze(name, room), 0.5 * em, y, colour=colour, bold=True)
            for (words, run), right, width in zip(
                _cells(findings, result, policy), rights, widths, strict=False
            ):
                box = pen.text(words, right, y, RIGHT, room=width - 0.4 * em)
                if run:
                    pen.fill(QRectF(box.left(), box.bottom(), box.width(), 1), pen.palette.quiet)
                    self._targets.append((box.adjusted(-em, 0, 0.5 * em, 0), (panel, policy, run)))
            self._targets.append((row, (panel, policy)))


def _rows(findings: Findings) -> list[tuple[int, int]]:
    panels = enumerate(findings.study.panels)
    rows = [
        (panel, policy) for panel, scenario in panels for policy in range(len(scenario.players))
    ]
    few = len(rows) <= _MOST_ROWS_FOR_ALL_PANELS and len(findings.study.panels) <= MOST_IN_A_ROW
    return [row for row in rows if few or row[0] == findings.panel]


def _names(findings: Findings, rows: list[tuple[int, int]], font: Face, room: float) -> list[str]:
    """One wording for all rows: the fullest that fits."""
    panels = findings.study.panels
    parts = [
        (panels[p].title.partition(":")[0], p + 1, panels[p].names[policy]) for p, policy in rows
    ]
    if rows[0][0] == rows[-1][0]:
        return [name for _, _, name in parts]
    full = [f"{title}: {name}" for title, _, name in parts]
    if max(map(font.width, full)) <= room:
        return full
    alone = len(rows) == len(panels)
    return [title if alone else f"Panel {number}: {name}" for title, number, name in parts]


def _header(findings: Findings) -> list[tuple[str, ...]]:
    regret, name = findings.regret_name, findings.scenario.names[findings.policy]
    compared = len(findings.scenario.players) > 1
    return [
        (f"{regret} ± standard error", f"{regret} ± s.e.", "regret ± s.e."),
        (f"minus {name}’s, run by run", f"minus {name}’s") if compared else ("",),
        *((f"{which} run", which) for which in NOTABLE),
    ]


def _cells(findings: Findings, result: Result | None, policy: int) -> list[tuple[str, int]]:
    """Each cell's words, and the run that it opens, or 0."""
    if not result:
        return []
    rules, realised = result.scenario.bandit.rules, findings.wanted.realised
    regret, usual = result.policies[policy].regret_of_kind(realised), Figures.for_rewards(rules)
    name, difference = findings.scenario.names[findings.policy], ""
    if name in result.scenario.names and name != result.policies[policy].name:
        difference = with_error(*regret.minus(result[name].regret_of_kind(realised)), usual)
    runs = regret.notable_runs()
    return [
        (with_error(regret.mean[-1], regret.se[-1], usual), 0),
        (difference, 0),
        *((regret_text(regret.final[runs[which] - 1], rules), runs[which]) for which in NOTABLE),
    ]
