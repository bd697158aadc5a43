"""The Stage's layout, and the frame timer that keeps its panels in step with the model."""

import time
from collections.abc import Callable
from dataclasses import replace
from functools import partial

from PySide6.QtCore import QCoreApplication, QEvent, Qt, QTimer, Signal
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QSizePolicy, QWidget

from engine import limits
from engine.bandits import Table
from engine.errors import InputError, located
from engine.fields import Number
from engine.scenario import Scenario

from ..canvas import Canvas, Card
from ..controls import Button, Tabs
from ..keys import Command
from ..layout import ACROSS, DOWN, Bar, Stack, arrange
from ..plot import LABEL_EMS
from ..theme import Look
from .commands import stage_commands
from .evidence import Evidence
from .inspector import Inspector
from .machines import MOST_MACHINES, Machines
from .model import Stage
from .regret import Regret
from .steps import Steps
from .timeline import Timeline
from .transport import Transport

FRAME_SECONDS = 0.016
_LEAST_WORK_SECONDS, _SPARE_SECONDS, _LONGEST_FRAME_SECONDS = 0.002, 0.0015, 0.1
_LEAST_EMS_FOR_TWO_COLUMNS = 54


class StageScreen(Canvas):
    revised = Signal(Scenario)
    failed = Signal(str)
    hinted = Signal(str)

    def __init__(self, parent: QWidget, stage: Stage) -> None:
        super().__init__(parent, "Stage")
        self.stage = stage
        self.hidden_panels: set[str] = set()
        self.inspector = Inspector(self)
        self.commands = stage_commands(self)
        self._build()
        self._connect()
        self.timer = QTimer(self)
        self.timer.setTimerType(Qt.TimerType.PreciseTimer)
        self.timer.setInterval(round(FRAME_SECONDS * 1000))
        self.timer.timeout.connect(self.tick)
        self._last_tick = 0.0
        self._arranged_for: object = None

    def command(self, name: str) -> Command:
        return next(group[name] for group in self.commands.values() if name in group)

    def perform(self, action: Callable[[], object]) -> None:
        try:
            action()
        except InputError as error:
            self.failed.emit(str(error))
        self.refresh()

    def refresh(self) -> None:
        """Show the model as it is now, and keep the frames coming for as long as it changes."""
        stage = self.stage
        frame = self.frame = stage.frame()
        self._arrange()
        for panel in (
            self.machines,
            self.evidence,
            self.steps,
            self.timeline,
            self.regret,
            self.inspector,
        ):
            panel.show_frame(frame)
        self.transport.show_playhead(stage.playhead, frame.round)
        if stage.busy and not self.timer.isActive():
            self._last_tick = time.perf_counter()
            self.timer.start()

    def tick(self) -> None:
        start, stage = time.perf_counter(), self.stage
        seconds, self._last_tick = start - self._last_tick, start
        try:
            stage.advance(min(seconds, _LONGEST_FRAME_SECONDS))
            # Asked first, so that whatever the worker did last is still shown.
            finished = not stage.busy
            self.refresh()
        except Exception:
            stage.playhead.pause()
            self.timer.stop()  # or the same error would come sixty times a second
            raise
        for failure in stage.new_failures():
            self.failed.emit(failure)
        if finished:
            self.timer.stop()
            return
        # Paint now, so that the worker can have the rest of the frame to itself.
        QCoreApplication.sendPostedEvents(None, QEvent.Type.MetaCall)
        QCoreApplication.sendPostedEvents(None, QEvent.Type.UpdateRequest)
        least = time.perf_counter() + _LEAST_WORK_SECONDS
        stage.recorder.allow(stage.goal, max(least, start + FRAME_SECONDS - _SPARE_SECONDS))

    def stop(self) -> None:
        self.timer.stop()
        self.stage.close()

    def toggle_panel(self, name: str) -> None:
        self.hidden_panels ^= {name}

    def toggle_regret_kind(self) -> None:
        self.regret.set_realised(not self.regret.realised)

    def ask_for_round(self) -> None:
        self.stage.playhead.pause()
        self.transport.round.setFocus()

    def new_seed(self) -> None:
        scenario = self.stage.scenario
        self.revised.emit(replace(scenario, seed=(scenario.seed + 1) % (limits.SEED + 1)))

    def background(self) -> str:
        return self.look.palette.page

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._arrange()

    def restyle(self) -> None:
        self._arrange()

    def _build(self) -> None:
        self.tabs = Tabs(self)
        hints = self.command("hints")
        self.hints = Button(self, "Hints", hints.run, hints.tip)
        self.machines, self.evidence = Machines(self), Evidence(self)
        self._arena = Card(self)
        header = Stack(self, ACROSS, self.tabs, None, self.hints, margins=(0.3, 0.1))
        self._arena_box = arrange(self._arena, DOWN, header, self.machines, self.evidence)
        self.regret = Regret(self)
        self._side = Stack(self, DOWN, self.regret, self.inspector, gap=0.5)
        for shared in (self._arena, self._side, self.regret, self.inspector):
            shared.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        self._main = Stack(self, ACROSS, (self._arena, 62), (self._side, 38), gap=0.5)
        self.steps, self.timeline = Steps(self), Timeline(self)
        self.transport = Transport(self, self.command)
        self._footer = Bar(self, self.transport, (self.timeline, 1), rule_above=True)
        body = Stack(self, DOWN, (self._main, 1), self.steps, gap=0.5, margins=(0.6, 0.55))
        arrange(self, DOWN, (body, 1), self._footer)

    def _connect(self) -> None:
        stage = self.stage
        for group in self.commands.values():
            for command in group.values():
                command.bind(self)

        def on(action: Callable[..., object]) -> Callable[..., None]:
            return lambda *given: self.perform(partial(action, *given))

        self.tabs.chosen.connect(
            on(lambda index: stage.view([*stage.policies, stage.person][index]))
        )
        self.machines.clicked.connect(on(self.pull))
        self.timeline.scrubbed.connect(on(stage.jump))
        self.transport.speed_chosen.connect(on(stage.playhead.set_speed))
        self.transport.round.entered.connect(on(self._go_to))
        self.regret.reveal.connect(on(stage.reveal_rivals))

    def pull(self, arm: int) -> None:
        if self.stage.racer is self.stage.person or not self.stage.playhead.round:
            self.stage.pull(arm)
        else:  # a stray click or key must not lose the lecturer's place
            self.hinted.emit("To pull the levers yourself, choose “You” above the machines.")

    def _go_to(self, typed: str) -> None:
        with located("Round"):
            self.stage.jump(int(Number("round", low=0, whole=True).parse(typed)))

    def _arrange(self) -> None:
        """Share out the room. Panels give way before any text would have to shrink."""
        stage, look, hidden = self.stage, self.look, self.hidden_panels
        state = stage.racer, stage.hints, stage.truth_shown, look, self.size(), frozenset(hidden)
        if state == self._arranged_for:
            return
        self._arranged_for = state
        arms, ems = stage.scenario.bandit.rules.arms, self.width() / look.em
        racers = [*stage.policies, stage.person]
        self.tabs.set_names([racer.name for racer in racers])
        for button, racer in zip(self.tabs.buttons, racers, strict=True):
            button.colour = partial(Look.player, index=racer.index)
        self.tabs.show_chosen(racers.index(stage.racer))
        correlated = isinstance(stage.scenario.bandit, Table)
        self.hints.setVisible(stage.racer is stage.person and correlated)
        self.hints.show_checked(stage.hints)

        panels = {
            "machines": self.machines,
            "evidence": self.evidence,
            "regret": self.regret,
            "table": self.inspector,
            "words": self.steps,
            "timeline": self.timeline,
        }
        for name, panel in panels.items():
            panel.setVisible(name not in hidden)
        has_arena, has_side = (
            not {"machines", "evidence"} <= hidden,
            not {"regret", "table"} <= hidden,
        )
        self._arena.setVisible(has_arena or not has_side)
        self._side.setVisible(has_side and (ems >= _LEAST_EMS_FOR_TWO_COLUMNS or not has_arena))
        many = arms > MOST_MACHINES
        self._arena_box.setStretchFactor(
            self.machines, (46 if many else 42) + 10 * stage.truth_shown
        )
        self._arena_box.setStretchFactor(self.evidence, 58)
        table_ems = 1.4 * min(arms, MOST_MACHINES) + (9 if correlated else 6)
        self._side.box.setStretchFactor(self.regret, 16)
        self._side.box.setStretchFactor(
            self.inspector, round(14 if many and not correlated else table_ems)
        )
        self.regret.setMinimumHeight(look.px(4.2 + LABEL_EMS * len(racers)))
        self.steps.make_room(ems, stage.scenario.bandit.rules)
        self.machines.make_room(arms, stage.truth_shown)
        self._footer.setFixedHeight(
            max(look.px(6.6), min(look.px(3.3 + 1.1 * arms), round(0.19 * self.height())))
        )
