"""The race: every player's cumulative regret up to the playhead."""

import numpy as np
from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QWidget

from engine.figures import Figures

from ..canvas import Card
from ..controls import Button, Label, Tabs
from ..layout import ACROSS, DOWN, Stack, arrange
from ..plot import Curve, CurvePlot
from .frame import Frame, Racer

_POINTS = 160


class Regret(Card):
    reveal = Signal()

    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        self.realised = False
        self.kinds = Tabs(self, ("Pseudo", "Realised"))
        self.kinds.chosen.connect(lambda index: self.set_realised(bool(index)))
        self.kinds.show_chosen(0)
        self.plot = CurvePlot(self, "Cumulative regret")
        self.notice = Label(self)
        self.notice.setObjectName("quiet")
        self.notice.setWordWrap(True)
        self.notice.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.reveal_button = Button(self, "Show the policies now", self.reveal.emit)
        button_row = Stack(self, ACROSS, None, self.reveal_button, None)
        self._curtain = Stack(
            self, DOWN, None, self.notice, button_row, None, gap=0.8, margins=(1, 0)
        )
        title = Label(self, "Cumulative regret", bold=True)
        header = Stack(self, ACROSS, title, None, self.kinds, margins=(0.4, 0.1))
        arrange(self, DOWN, header, (self.plot, 1), (self._curtain, 1))
        self._frame: Frame | None = None
        self._drawn_from: object = None

    def restyle(self) -> None:
        super().restyle()
        if self._frame:
            self.show_frame(self._frame)

    def set_realised(self, realised: bool) -> None:
        self.realised = realised
        self.kinds.show_chosen(int(realised))
        if self._frame:
            self.show_frame(self._frame)

    def show_frame(self, frame: Frame) -> None:
        self._frame = frame
        racers = () if frame.hidden_until else (frame.racer, *frame.rivals)
        ends = [min(frame.rounds_done, racer.recording.length) for racer in racers]
        source = racers, ends, frame.horizon, frame.hidden_until, self.realised, self.look
        if source == self._drawn_from:
            return
        self._drawn_from = source
        self._curtain.setVisible(not racers)
        self.plot.setVisible(bool(racers))
        self.notice.setText(
            f"Can you beat the policies? Their choices and everyone’s regret stay hidden until "
            f"round {frame.hidden_until}."
        )
        curves = [self._curve(frame, racer, end) for racer, end in zip(racers, ends, strict=True)]
        # Room for the first few mistakes, or the axis would jump with each one.
        self.plot.show_curves(curves, frame.horizon, 10 * frame.largest_gap)

    def _curve(self, frame: Frame, racer: Racer, end: int) -> Curve:
        # The points depend on the horizon alone, so a curve grows without shimmering.
        rounds = np.append(np.arange(0, end, -(-frame.horizon // _POINTS)), end)
        regret = racer.recording.regret(rounds, self.realised)
        rules = frame.scenario.bandit.rules
        value = Figures.for_size(max(rules.high - rules.low, abs(regret[-1]) / 10))(regret[-1])
        return Curve(racer.name, value, self.look.player(racer.index), rounds.astype(float), regret)
