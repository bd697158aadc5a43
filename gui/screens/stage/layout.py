"""Where the Stage's panes go. Text never shrinks, so a small window hides some of them."""

from typing import TYPE_CHECKING

from PySide6.QtWidgets import QSizePolicy, QWidget

from banditorium.engine.study.view_state import PANES

from ...widgets.canvas import Card
from ...widgets.layout import ACROSS, DOWN, Bar, Stack, arrange
from ...widgets.plots.end_labels import LABEL_EMS
from .panes.machines import MOST_MACHINES

if TYPE_CHECKING:
    from .screen import StageScreen

_TWO_COLUMNS_EMS = 54
_MACHINES_SHARE, _GAP_EMS, _MARGIN_EMS = 62, 0.5, 0.55
_FEW_ARMS = 3
_SURE_LABELS, _EMS_BESIDE_LABELS = 7, 32


class StageLayout:
    def __init__(self, screen: "StageScreen", header: QWidget) -> None:
        self._screen, self._header = screen, header
        self._machines_card = Card(screen)
        self._machines_box = arrange(
            self._machines_card, DOWN, header, screen.machines, (screen.evidence, 58)
        )
        self._side = Stack(screen, DOWN, (screen.regret, 16), screen.inspector, gap=_GAP_EMS)
        for shared in (self._machines_card, self._side, screen.regret, screen.inspector):
            shared.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        self._main = Stack(
            screen, ACROSS, (self._machines_card, _MACHINES_SHARE), self._side, gap=_GAP_EMS
        )
        self._body = Stack(
            screen, DOWN, (self._main, 1), screen.steps, gap=_GAP_EMS, margins=(0.6, _MARGIN_EMS)
        )
        self._footer = Bar(screen, screen.transport, (screen.timeline, 1000), None, rule_above=True)
        arrange(screen, DOWN, (self._body, 1), self._footer)

    def share_out(self) -> None:
        screen, stage = self._screen, self._screen.stage
        alone, problem = stage.enlarged, stage.scenario.bandit.problem
        narrow = screen.width() < screen.theme.px(_TWO_COLUMNS_EMS) and not alone
        screen.steps.make_room(screen.width(), problem, alone == "words")
        screen.machines.make_room(problem, stage.truth_shown)
        hidden = frozenset(PANES) - {alone} if alone else self._panes_to_hide(narrow)
        self._show_all_but(hidden)
        self._stretch(hidden, narrow)
        self._machines_card.setMinimumHeight(
            self._machines_card.minimumSizeHint().height() if narrow else 0
        )
        screen.transport.set_one_row("timeline" in hidden)
        self._footer.setFixedHeight(
            screen.height() if alone == "timeline" else self._footer_height("timeline" in hidden)
        )

    def _panes_to_hide(self, narrow: bool) -> frozenset[str]:
        """The panes that were hidden by hand, and those for which there is no room."""
        screen, px, hidden = self._screen, self._screen.theme.px, self._screen.stage.hidden_panes
        width = screen.width() * (1 if narrow else _MACHINES_SHARE / 100)
        regret, transport = screen.regret.least_height(), self._footer_height(True)
        needs = {
            # In two columns, the evidence shrinks to make room for the true means.
            "machines": screen.machines.least_height(width, narrow and screen.stage.truth_shown),
            "evidence": screen.evidence.least_height(),
            "regret": regret if narrow else 0,
            "words": screen.steps.minimumHeight() + px(_GAP_EMS),
            "timeline": self._footer_height(False) - transport,
        }

        def spare(*among: str) -> int:
            taken = sum(needs[name] for name in among if name not in hidden)
            return screen.height() - 2 * px(_MARGIN_EMS) - transport - taken

        if narrow:
            hidden |= {"evidence", "table"}
        for name in ("timeline", "words", *["regret"] * narrow):
            if spare(*needs) < self._header.sizeHint().height():
                hidden |= {name}
        both = regret + screen.inspector.least_height()
        if "regret" not in hidden and spare("words", "timeline") < both:
            hidden |= {"table"}
        return hidden

    def _footer_height(self, without_timeline: bool) -> int:
        screen = self._screen
        if without_timeline:
            return screen.transport.least_height(in_one_row=True)
        timeline = screen.timeline.usual_height(screen.stage.scenario.bandit.problem.arms)
        return max(
            screen.transport.least_height(in_one_row=False), min(timeline, screen.height() // 5)
        )

    def _show_all_but(self, hidden: frozenset[str]) -> None:
        screen, alone = self._screen, self._screen.stage.enlarged
        for name, pane in screen.panes.items():
            pane.setVisible(name not in hidden)
        self._main.setVisible(alone not in ("words", "timeline"))
        self._footer.setVisible(alone in ("", "timeline"))
        screen.transport.setVisible(not alone)
        self._body.setVisible(alone != "timeline")
        has_side = not {"regret", "table"} <= hidden
        self._machines_card.setVisible(not {"machines", "evidence"} <= hidden or not has_side)
        self._side.setVisible(has_side)

    def _stretch(self, hidden: frozenset[str], narrow: bool) -> None:
        screen, stage, bandit = self._screen, self._screen.stage, self._screen.stage.scenario.bandit
        arms, correlated = bandit.problem.arms, bandit.correlated
        many, few = arms > MOST_MACHINES, arms <= _FEW_ARMS and "evidence" in hidden
        self._main.box.setDirection(DOWN if narrow else ACROSS)
        self._main.box.setStretchFactor(
            self._side, 70 if narrow else 56 if few else 100 - _MACHINES_SHARE
        )
        self._machines_box.setStretchFactor(
            screen.machines, (46 if many else 42) + (10 if many else 15) * stage.truth_shown
        )
        pictured = correlated and not bandit.reward_table
        rows = min(arms, MOST_MACHINES) if correlated or not many else 6
        self._side.box.setStretchFactor(
            screen.inspector, round(1.4 * rows) + (9 if correlated else 6) + 4 * pictured
        )
        # A label for each policy, unless so many would crush the table below.
        spare_ems = screen.height() / screen.theme.em - _EMS_BESIDE_LABELS
        labels = min(len(stage.policies), max(_SURE_LABELS, int(spare_ems / LABEL_EMS)))
        screen.regret.setMinimumHeight(0 if narrow else screen.regret.least_height(labels))
