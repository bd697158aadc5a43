"""The Stage's layout, and the frame timer that keeps its panels in step with the model."""

import time
from functools import partial

from PySide6.QtCore import QCoreApplication, QEvent, QRect, Qt, QTimer, Signal
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QSizePolicy, QWidget

from engine.bandits import Table
from engine.errors import located
from engine.fields import Number
from engine.replay.pose import PANELS

from ..kit.canvas import Card
from ..kit.controls import Label, MenuButton, Tabs
from ..kit.layout import ACROSS, DOWN, Bar, Stack, arrange
from ..kit.screen import Screen, whole
from ..kit.theme import Look, colour_slots
from ..plots.end_labels import LABEL_EMS
from .commands import stage_commands
from .events import go_to_event
from .explore import fill_explore_menu
from .frame import Racer
from .model import Stage
from .panels.evidence import Evidence
from .panels.inspector import Inspector
from .panels.machines import MOST_MACHINES, Machines
from .panels.regret import Regret
from .panels.steps import Steps
from .panels.timeline import Timeline
from .panels.transport import Transport
from .playhead import PULL
from .room import TWO_COLUMNS_EMS, given_way

FRAME_SECONDS = 0.016
_LEAST_WORK_SECONDS, _SPARE_SECONDS, _LONGEST_FRAME_SECONDS = 0.002, 0.0015, 0.1
_FEW_ARMS = 3
_SURE_LABELS, _EMS_BESIDE_LABELS = 7, 32


class StageScreen(Screen):
    wants_run = Signal(object)
    """A quest."""
    resized_type = Signal()

    def __init__(self, parent: QWidget, stage: Stage) -> None:
        super().__init__(parent, "Stage")
        self.stage = stage
        self.inspector = Inspector(self)
        self.commands = stage_commands(self)
        self._build()
        self._connect()
        self.timer = QTimer(
            self, interval=round(FRAME_SECONDS * 1000), timerType=Qt.TimerType.PreciseTimer
        )
        self.timer.timeout.connect(self.tick)
        self._last_tick = 0.0
        self._arranged_for: object = None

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
        stage.record_until(max(least, start + FRAME_SECONDS - _SPARE_SECONDS))

    def view(self, racer: Racer) -> None:
        if self.stage.in_secret_game and racer is not self.stage.person:
            self.hinted.emit(
                "The policies are hidden while you play. Finish the game, restart it, "
                "or choose “Show the policies now”."
            )
        else:
            self.stage.view(racer)

    def pull(self, arm: int) -> None:
        if self.stage.asking:
            self._guess(arm)
        elif self.stage.racer is self.stage.person or not self.stage.playhead.round:
            self.stage.pull(arm)
        else:  # a stray click or key must not lose the lecturer's place
            self.hinted.emit("To pull the levers yourself, choose “You” above the machines.")

    def predict(self) -> None:
        stage = self.stage
        if stage.racer is stage.person:
            self.hinted.emit("Choose a policy to predict.")
        else:
            stage.ask(stage.playhead.round + (stage.playhead.steps_left <= PULL))

    def go_to_event(self, direction: int) -> None:
        self.hinted.emit(go_to_event(self.stage, direction))

    def turn_page(self, by: int) -> None:
        self.command("next step" if by > 0 else "previous step").run()

    def target(self, name: str | int) -> tuple[QWidget, QRect] | None:
        if isinstance(name, str):
            return whole(self._panels().get(name))
        bodies, margin = self.machines.bodies, self.look.px(0.25)
        boxes = [body.toRect().adjusted(-margin, -margin, margin, margin) for body in bodies]
        return (self.machines, boxes[name]) if name < len(boxes) else None

    def toggle_panel(self, name: str) -> None:
        self.stage.hidden_panels ^= {name}
        if name in self.stage.hidden_panels:
            self.hinted.emit(f"{self.command(name).key_names} brings back the {name}.")

    def enlarge(self, name: str) -> None:
        self.stage.enlarged = "" if self.stage.enlarged == name else name
        self.resized_type.emit()

    def _guess(self, arm: int) -> None:
        stage, frame = self.stage, self.stage.frame()
        if frame.moment and frame.asking and arm < len(frame.names):
            step = frame.moment.steps[-2]
            verdict = "Right" if arm == frame.moment.arm else f"Not {frame.names[arm]}"
            choice, reason = step.title.removeprefix("Pull "), " ".join(step.text.split())
            self.hinted.emit(f"{verdict}: {stage.racer.name} pulls {choice}. {reason}")
            stage.playhead.next_round(stage.track)

    def ask_for_round(self) -> None:
        self.stage.playhead.pause()
        self.transport.round.setFocus()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._arrange()

    def restyle(self) -> None:
        self._arrange()

    def _build(self) -> None:
        self.tabs = Tabs(self)
        self.hints = self.button("hints", "Hints")
        self.original = self.button("original", "Original")
        self.explore = MenuButton(self, "Explore", partial(fill_explore_menu, self))
        self.original.keep_whole()
        self.explore.keep_whole()
        self.run_number = Label(self, bold=True)
        self.machines, self.evidence = Machines(self), Evidence(self)
        self._arena = Card(self)
        header = Stack(
            self,
            ACROSS,
            self.tabs,
            None,
            self.run_number,
            self.original,
            self.hints,
            self.explore,
            margins=(0.3, 0.1),
        )
        self._arena_box = arrange(self._arena, DOWN, header, self.machines, self.evidence)
        self.regret = Regret(self)
        self._side = Stack(self, DOWN, self.regret, self.inspector, gap=0.5)
        for shared in (self._arena, self._side, self.regret, self.inspector):
            shared.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        self._main = Stack(self, ACROSS, (self._arena, 62), (self._side, 38), gap=0.5)
        self.steps, self.timeline = Steps(self), Timeline(self)
        self.transport = Transport(self, self.command)
        self._footer = Bar(self, self.transport, (self.timeline, 1000), None, rule_above=True)
        body = self._body = Stack(
            self, DOWN, (self._main, 1), self.steps, gap=0.5, margins=(0.6, 0.55)
        )
        arrange(self, DOWN, (body, 1), self._footer)

    def _connect(self) -> None:
        stage, on = self.stage, self.performing
        self.tabs.chosen.connect(
            on(lambda index: self.view([*stage.policies, stage.person][index]))
        )
        self.machines.clicked.connect(on(self.pull))
        self.timeline.scrubbed.connect(on(stage.jump))
        self.transport.speed_chosen.connect(on(stage.playhead.set_speed))
        self.transport.round.entered.connect(on(self._go_to))
        self.inspector.page_chosen.connect(on(partial(setattr, stage, "page")))
        self.regret.reveal.connect(on(stage.reveal_rivals))
        self.regret.kinds.chosen.connect(on(lambda index: stage.show_realised(bool(index))))

    def _go_to(self, typed: str) -> None:
        with located("Round"):
            self.stage.jump(int(Number("round", low=0, whole=True).parse(typed)))

    def _arrange(self) -> None:
        stage = self.stage
        hidden = stage.hidden_panels, stage.enlarged
        state = stage.racer, stage.hints, stage.truth_shown, self.look, self.size(), hidden
        if state != self._arranged_for:
            self._arranged_for = state
            self._fill_header()
            self._show_panels()
            self._share_out_room()

    def _fill_header(self) -> None:
        stage = self.stage
        racers = [*stage.policies, stage.person]
        self.tabs.set_names([racer.name for racer in racers])
        for button, slot in zip(
            self.tabs.buttons, [*colour_slots(stage.scenario), None], strict=True
        ):
            button.colour = partial(Look.player, slot=slot)
        self.tabs.show_chosen(racers.index(stage.racer))
        self.run_number.setText(f"Run {stage.run:,}")
        self.run_number.setVisible(stage.run > 1)
        self.original.setVisible(stage.original is not None)
        self.hints.setVisible(stage.racer is stage.person and stage.scenario.bandit.correlated)
        self.hints.show_checked(stage.hints)

    def _panels(self) -> dict[str, QWidget]:
        panels = (
            self.machines,
            self.evidence,
            self.regret,
            self.inspector,
            self.steps,
            self.timeline,
        )
        return dict(zip(PANELS, panels, strict=True))

    def _show_panels(self) -> None:
        alone = self.stage.enlarged
        narrow = self.width() < TWO_COLUMNS_EMS * self.look.em and not alone
        hidden = (
            frozenset(PANELS) - {alone}
            if alone
            else given_way(self.stage.hidden_panels, self.height() / self.look.em, narrow)
        )
        for name, panel in self._panels().items():
            panel.setVisible(name not in hidden)
        self._main.setVisible(alone not in ("words", "timeline"))
        self._footer.setVisible(alone in ("", "timeline"))
        self.transport.setVisible(not alone)
        self._body.setVisible(alone != "timeline")
        has_side = not {"regret", "table"} <= hidden
        self._arena.setVisible(not {"machines", "evidence"} <= hidden or not has_side)
        self._side.setVisible(has_side)
        self._main.box.setDirection(DOWN if narrow else ACROSS)
        few = self.stage.scenario.bandit.rules.arms <= _FEW_ARMS and "evidence" in hidden
        self._main.box.setStretchFactor(self._side, 70 if narrow else 56 if few else 38)

    def _share_out_room(self) -> None:
        stage, look, rules = self.stage, self.look, self.stage.scenario.bandit.rules
        many, correlated = rules.arms > MOST_MACHINES, stage.scenario.bandit.correlated
        self._arena_box.setStretchFactor(
            self.machines, (46 if many else 42) + 10 * stage.truth_shown
        )
        self._arena_box.setStretchFactor(self.evidence, 58)
        pictured = correlated and not isinstance(stage.scenario.bandit, Table)
        rows = min(rules.arms, MOST_MACHINES) if correlated or not many else 6
        self._side.box.setStretchFactor(self.regret, 16)
        self._side.box.setStretchFactor(
            self.inspector, round(1.4 * rows) + (9 if correlated else 6) + 4 * pictured
        )
        # A label for each policy, unless so many would crush the table below.
        room = max(_SURE_LABELS, (self.height() / look.em - _EMS_BESIDE_LABELS) // LABEL_EMS)
        self.regret.setMinimumHeight(look.px(5.4 + LABEL_EMS * min(len(stage.policies), room)))
        self.steps.make_room(self.width() / look.em, rules, stage.enlarged == "words")
        self.machines.make_room(rules.arms, stage.truth_shown)
        timeline = min(look.px(3.6 + 1.15 * rules.arms), round(0.2 * self.height()))
        self.transport.in_one_row = self.timeline.isHidden()
        self.transport.restyle()
        usual = look.px(3.7) if self.timeline.isHidden() else max(look.px(6.7), timeline)
        self._footer.setFixedHeight(self.height() if stage.enlarged == "timeline" else usual)
