"""The sidebar."""

from itertools import pairwise

from PySide6.QtCore import QEvent, QRectF, Qt, Signal
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QLineEdit, QWidget

from banditorium.engine.simulation.scenario import Scenario

from ...document import Document
from ...models.appearance import Appearance
from ...models.drag import DraggedNumber
from ...models.stage import Stage
from ...widgets.canvas import Canvas
from ...widgets.layout import DOWN, Stack, arrange
from ...widgets.pen import Pen
from ...widgets.scroll_area import ScrollArea
from ...widgets.subscription import Subscription
from ...widgets.theme import SIDEBAR_EMS
from .arms import ArmsSection
from .policies import PoliciesSection
from .run import RunSection
from .sweeps import SweepsSection


class Settings(Canvas):
    revised = Signal(Scenario)
    failed = Signal(str)
    grabbed = Signal(DraggedNumber)
    moved = Signal(object)
    released = Signal(bool)

    def __init__(
        self, parent: QWidget, document: Document, stage: Stage, appearance: Appearance
    ) -> None:
        super().__init__(parent, "Settings")
        self.run, self.policies, self.arms = (
            RunSection(self),
            PoliciesSection(self),
            ArmsSection(self),
        )
        self.sweeps = SweepsSection(self)
        parts = self.run, self.sweeps, self.policies, self.arms
        for section in (*parts, self.arms.chances):
            section.forward_to(self)
        sections = Stack(self, DOWN, *parts, None, gap=1.3, margins=(0.8, 0.8))
        self._area = ScrollArea(self, sections)
        arrange(self, DOWN, self._area)
        self._document, self._stage, self._appearance = document, stage, appearance
        self._has_rows = False
        """The first are built at once, so that the first opening is as quick as the next."""
        self.arms.chances.reveal.connect(stage.show_truth)
        Subscription(self, self._refresh, document.changed, stage.changed, appearance.changed)

    def restyle(self) -> None:
        self.setFixedWidth(self.theme.px(SIDEBAR_EMS))

    def draw(self, pen: Pen, area: QRectF) -> None:
        pen.fill(QRectF(0, 0, 1, area.height()), pen.palette.border)

    def event(self, event: QEvent) -> bool:
        """Up and Down step a number, so in a field that has none they must not step the Stage."""
        is_arrow = isinstance(event, QKeyEvent) and event.key() in (Qt.Key.Key_Up, Qt.Key.Key_Down)
        if is_arrow and isinstance(self.focusWidget(), QLineEdit):
            event.accept()
            return True
        return super().event(event)

    def focusNextPrevChild(self, next: bool) -> bool:  # noqa: A002  (Qt's own name)
        """Tab goes down the rows. Qt would take them in the order in which they were built."""
        stops = [
            widget
            for widget in self._area.findChildren(QWidget)
            if widget.isVisible() and widget.focusPolicy().value & Qt.FocusPolicy.TabFocus.value
        ]
        stops.sort(key=lambda it: it.mapTo(self, it.rect().center()).toTuple()[::-1])
        for first, second in pairwise(stops):
            QWidget.setTabOrder(first, second)
        return super().focusNextPrevChild(next)

    def _refresh(self) -> None:
        stage, scenario = self._stage, self._stage.scenario
        if self._appearance.settings_open or not self._has_rows:
            self._has_rows = True
            self.run.show_scenario(scenario)
            self.run.show_caption(self._document.study)
            self.policies.show_scenario(scenario)
            self.arms.show_scenario(scenario, stage.run, stage.truth, stage.truth_shown)
            if not stage.is_dragged:  # a sweep that is dropped would move the rows below it
                self.sweeps.show_sweeps(self._document.study.sweeps, scenario)
        # A scroll bar that came during a drag would narrow the slider under the hand.
        stays_off = stage.is_dragged and not self._area.verticalScrollBar().isVisible()
        policy = Qt.ScrollBarPolicy
        self._area.setVerticalScrollBarPolicy(
            policy.ScrollBarAlwaysOff if stays_off else policy.ScrollBarAsNeeded
        )
        self.setVisible(self._appearance.settings_open)
