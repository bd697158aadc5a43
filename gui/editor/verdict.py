"""What follows from the bandit: the verdict, the analysis and the pseudo-rewards."""

from functools import partial

from PySide6.QtCore import QRectF, Signal
from PySide6.QtWidgets import QMenu, QWidget

from engine.analysis import Analysis
from engine.bandits import Bandit, Table
from engine.scenario import Scenario

from ..kit.canvas import Canvas, Card
from ..kit.controls import Label, MenuButton, menu_text
from ..kit.layout import ACROSS, DOWN, Stack, arrange
from ..kit.pen import Pen
from ..pictures.ceilings import draw_ceilings
from .findings import MOST_REWARDS, AnalysisSheet, PseudoRewardSheet
from .sheet_view import ROW_EMS, SheetView

_PICTURE_EMS = 11


class Verdict(Card):
    source_chosen = Signal(object)
    """An arm, or None for whichever is best."""

    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        self.wanted_ems = 0.0
        self._names: tuple[str, ...] = ()
        self.conclusion, self.caveats = Label(self, bold=True, size=1.25), Label(self)
        self.caveats.setObjectName("quiet")
        for label in (self.conclusion, self.caveats):
            label.setWordWrap(True)
        self.analysis = SheetView(self, "Analysis", editable=False)
        self.pseudo_rewards = SheetView(self, "Pseudo-rewards", editable=False)
        self._ceilings = _Ceilings(self)
        self.source = MenuButton(self, "", self._offer_arms)
        chooser = self._chooser = Stack(
            self, ACROSS, Label(self, "Pseudo-rewards from", bold=True), self.source, None
        )
        parts = (
            self.conclusion,
            self.caveats,
            (self.analysis, 1),
            chooser,
            (self.pseudo_rewards, 1),
            (self._ceilings, 1),
        )
        self._parts = Stack(self, DOWN, *parts, gap=0.3, margins=(0.4, 0.2))
        arrange(self, DOWN, self._parts)

    def show_truth(
        self, scenario: Scenario, run: int, truth: Analysis, source: int, stale: bool, busy: bool
    ) -> None:
        bandit = scenario.bandit
        self._names = bandit.rules.names
        self.conclusion.setText(truth.conclusion)
        notes = {
            "Updating…": busy,
            "This is the last bandit that had no error.": stale,
            f"These are the means of run {run:,}.": bandit.per_run,
            f"The verdict is still by the pulls of {self._names[truth.best[0]]}.": source
            != truth.best[0],
            f"Only {MOST_REWARDS} of its rewards are listed.": isinstance(bandit, Table)
            and len(bandit.ceilings(source)[0]) > MOST_REWARDS,
            "Independent arms say nothing of each other.": not bandit.correlated,
        }
        self.caveats.setText(
            " ".join([*(note for note, applies in notes.items() if applies), *truth.caveats])
        )
        self.caveats.setVisible(bool(self.caveats.text()))
        self.analysis.show_sheet(AnalysisSheet(scenario, scenario.chance(run), truth, source))
        self.source.set_words(self._names[source] + ", the best" * (source in truth.best))
        if isinstance(bandit, Table):
            self.pseudo_rewards.show_sheet(PseudoRewardSheet(bandit, source))
        self.pseudo_rewards.setVisible(isinstance(bandit, Table))
        self._ceilings.setVisible(bandit.correlated and not isinstance(bandit, Table))
        self._ceilings.shown = bandit, source
        self._ceilings.update()
        above = ROW_EMS * (len(self._names) + 1)
        below = above - ROW_EMS if isinstance(bandit, Table) else _PICTURE_EMS * bandit.correlated
        self.wanted_ems = 7 + above + below + len(self.caveats.text()) / 45
        self._chooser.setVisible(bandit.correlated)
        for part, share in (
            (self.analysis, above),
            (self.pseudo_rewards, below),
            (self._ceilings, below),
        ):
            self._parts.box.setStretchFactor(part, round(share + 1))

    def _offer_arms(self, menu: QMenu) -> None:
        menu.addAction("Whichever is best", lambda: self.source_chosen.emit(None))
        for arm, name in enumerate(self._names):
            menu.addAction(menu_text(name), partial(self.source_chosen.emit, arm))


class _Ceilings(Canvas):
    shown: tuple[Bandit, int] | None = None

    def draw(self, pen: Pen, area: QRectF) -> None:
        if self.shown:
            draw_ceilings(pen, area, self.shown[0], None, self.shown[1])
