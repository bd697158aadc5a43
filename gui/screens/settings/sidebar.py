"""The side panel."""

from PySide6.QtCore import QRectF, Qt, Signal
from PySide6.QtWidgets import QScrollArea, QWidget

from banditorium.engine.bandits.analysis import Analysis
from banditorium.engine.simulation.scenario import Scenario

from ...widgets.canvas import Canvas
from ...widgets.layout import DOWN, Stack, arrange
from ...widgets.pen import Pen
from .arms import ArmsSection
from .policies import PoliciesSection
from .run import RunSection
from .sweeps import SweepsSection


class Settings(Canvas):
    revised = Signal(Scenario)
    failed = Signal(str)

    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent, "Settings")
        self.run, self.policies, self.arms = (
            RunSection(self),
            PoliciesSection(self),
            ArmsSection(self),
        )
        self.sweeps = SweepsSection(self)
        parts = self.run, self.sweeps, self.policies, self.arms
        for section in parts:
            section.revised.connect(self.revised)
            section.failed.connect(self.failed)
        scroll = QScrollArea(self, widgetResizable=True)
        scroll.setObjectName("own")
        scroll.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        scroll.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        sections = Stack(self, DOWN, *parts, None, gap=1.3, margins=(0.8, 0.8))
        scroll.setWidget(sections)
        sections.setAutoFillBackground(False)
        arrange(self, DOWN, scroll)

    def show_scenario(self, scenario: Scenario, truth: Analysis, revealed: bool) -> None:
        self.run.show_scenario(scenario)
        self.policies.show_scenario(scenario)
        self.arms.show_scenario(scenario, truth, revealed)

    def restyle(self) -> None:
        self.setFixedWidth(self.look.px(21.8))

    def draw(self, pen: Pen, area: QRectF) -> None:
        pen.fill(QRectF(0, 0, 1, area.height()), pen.palette.border)
