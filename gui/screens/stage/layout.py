"""Where the Stage's panes go. Text never shrinks, so a small window hides some of them."""

from typing import NamedTuple

from PySide6.QtWidgets import QSizePolicy, QWidget

from banditorium.engine.study.view_state import PANES

from ...models.stage import Stage
from ...widgets.canvas import Canvas, Card
from ...widgets.layout import ACROSS, DOWN, Bar, Stack, arrange
from ...widgets.plots.end_labels import LABEL_EMS
from .panes.evidence import Evidence
from .panes.inspector import Inspector
from .panes.machines import MOST_MACHINES, Machines
from .panes.regret import RegretPlot
from .panes.steps import Steps
from .panes.timeline import Timeline
from .panes.transport import Transport

_TWO_COLUMNS_EMS = 54
_MACHINES_SHARE, _GAP_EMS, _MARGIN_EMS = 62, 0.5, 0.55
_FEW_ARMS = 3
_SURE_LABELS, _EMS_BESIDE_LABELS = 7, 32


class Panes(NamedTuple):
    """In the order of their names in `PANES`."""

    machines: Machines
    evidence: Evidence
    regret: RegretPlot
    inspector: Inspector
    steps: Steps
    timeline: Timeline


class StageLayout:
    def __init__(
        self, parent: Canvas, stage: Stage, panes: Panes, header: QWidget, transport: Transport
    ) -> None:
        self._parent, self._stage, self._panes = parent, stage, panes
        self._header, self._transport = header, transport
        self._machines_card = Card(parent)
        self._machines_box = arrange(
            self._machines_card, DOWN, header, panes.machines, (panes.evidence, 58)
        )
        self._side = Stack(parent, DOWN, (panes.regret, 16), panes.inspector, gap=_GAP_EMS)
        for shared in (self._machines_card, self._side, panes.regret, panes.inspector):
            shared.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        self._main = Stack(
            parent, ACROSS, (self._machines_card, _MACHINES_SHARE), self._side, gap=_GAP_EMS
        )
        self._body = Stack(
            parent, DOWN, (self._main, 1), panes.steps, gap=_GAP_EMS, margins=(0.6, _MARGIN_EMS)
        )
        self._footer = Bar(parent, transport, (panes.timeline, 1000), None, rule_above=True)
        arrange(parent, DOWN, (self._body, 1), self._footer)

    def share_out(self) -> None:
        parent, stage, panes = self._parent, self._stage, self._panes
        alone, problem = stage.enlarged, stage.scenario.bandit.problem
        narrow = parent.width() < parent.theme.px(_TWO_COLUMNS_EMS) and not alone
        panes.steps.make_room(parent.width(), problem, alone == "words")
        panes.machines.make_room(problem, stage.truth_shown)
        hidden = frozenset(PANES) - {alone} if alone else self._panes_to_hide(narrow)
        self._show_all_but(hidden)
        self._stretch(hidden, narrow)
        self._machines_card.setMinimumHeight(
            self._machines_card.minimumSizeHint().height() if narrow else 0
        )
        self._transport.set_one_row("timeline" in hidden)
        self._footer.setFixedHeight(
            parent.height() if alone == "timeline" else self._footer_height("timeline" in hidden)
        )

    def _panes_to_hide(self, narrow: bool) -> frozenset[str]:
        """The panes that were hidden by hand, and those for which there is no room."""
        parent, panes = self._parent, self._panes
        px, hidden = parent.theme.px, self._stage.hidden_panes
        width = parent.width() * (1 if narrow else _MACHINES_SHARE / 100)
        regret, transport = panes.regret.least_height(), self._footer_height(True)
        needs = {
            # In two columns, the evidence shrinks to make room for the true means.
            "machines": panes.machines.least_height(width, narrow and self._stage.truth_shown),
            "evidence": panes.evidence.least_height(),
            "regret": regret if narrow else 0,
            "words": panes.steps.minimumHeight() + px(_GAP_EMS),
            "timeline": self._footer_height(False) - transport,
        }

        def spare(*among: str) -> int:
            taken = sum(needs[name] for name in among if name not in hidden)
            return parent.height() - 2 * px(_MARGIN_EMS) - transport - taken

        if narrow:
            hidden |= {"evidence", "table"}
        for name in ("timeline", "words", *["regret"] * narrow):
            if spare(*needs) < self._header.sizeHint().height():
                hidden |= {name}
        both = regret + panes.inspector.least_height()
        if "regret" not in hidden and spare("words", "timeline") < both:
            hidden |= {"table"}
        return hidden

    def _footer_height(self, without_timeline: bool) -> int:
        transport, arms = self._transport, self._stage.scenario.bandit.problem.arms
        if without_timeline:
            return transport.least_height(in_one_row=True)
        timeline = self._panes.timeline.usual_height(arms)
        return max(
            transport.least_height(in_one_row=False), min(timeline, self._parent.height() // 5)
        )

    def _show_all_but(self, hidden: frozenset[str]) -> None:
        alone = self._stage.enlarged
        for name, pane in zip(PANES, self._panes, strict=True):
            pane.setVisible(name not in hidden)
        self._main.setVisible(alone not in ("words", "timeline"))
        self._footer.setVisible(alone in ("", "timeline"))
        self._transport.setVisible(not alone)
        self._body.setVisible(alone != "timeline")
        has_side = not {"regret", "table"} <= hidden
        self._machines_card.setVisible(not {"machines", "evidence"} <= hidden or not has_side)
        self._side.setVisible(has_side)

    def _stretch(self, hidden: frozenset[str], narrow: bool) -> None:
        parent, stage, panes = self._parent, self._stage, self._panes
        bandit = stage.scenario.bandit
        arms, correlated = bandit.problem.arms, bandit.correlated
        many, few = arms > MOST_MACHINES, arms <= _FEW_ARMS and "evidence" in hidden
        self._main.box.setDirection(DOWN if narrow else ACROSS)
        self._main.box.setStretchFactor(
            self._side, 70 if narrow else 56 if few else 100 - _MACHINES_SHARE
        )
        self._machines_box.setStretchFactor(
            panes.machines, (46 if many else 42) + (10 if many else 15) * stage.truth_shown
        )
        pictured = correlated and not bandit.reward_table
        rows = min(arms, MOST_MACHINES) if correlated or not many else 6
        self._side.box.setStretchFactor(
            panes.inspector, round(1.4 * rows) + (9 if correlated else 6) + 4 * pictured
        )
        # A label for each policy, unless so many would crush the table below.
        spare_ems = parent.height() / parent.theme.em - _EMS_BESIDE_LABELS
        labels = min(len(stage.policies), max(_SURE_LABELS, int(spare_ems / LABEL_EMS)))
        panes.regret.setMinimumHeight(0 if narrow else panes.regret.least_height(labels))
