"""The Stage's panes, and the frame timer that keeps them in step with the model."""

import time
from collections.abc import Callable
from dataclasses import replace

from PySide6.QtCore import QCoreApplication, QEvent, QRect, Qt, QTimer, Signal
from PySide6.QtGui import QGuiApplication, QResizeEvent
from PySide6.QtWidgets import QMenu, QWidget

from banditorium.engine.core import limits
from banditorium.engine.core.beta_priors import Pair, in_brief
from banditorium.engine.core.fields import Number
from banditorium.engine.errors import located
from banditorium.engine.playback.race import Racer
from banditorium.engine.simulation.bandit_edits import with_bandit
from banditorium.engine.study.view_state import PANES

from ...models.stage import Stage
from ...signals import defer
from ...widgets.screen import Screen, whole
from ...widgets.unavailable import Unavailable
from .commands import stage_commands
from .controller import YOUR_TURN, StageController
from .header import Header
from .layout import PolicyPanes, StageLayout
from .panes.inspector import Inspector
from .panes.pane import Pane
from .panes.regret import RegretPlot
from .panes.timeline import Timeline
from .panes.transport import Transport

FRAME_SECONDS = 0.016
_LEAST_WORK_SECONDS, _SPARE_SECONDS, _LONGEST_FRAME_SECONDS = 0.002, 0.0015, 0.1
_ROUNDS_OF_A_RACE = 300
_TOO_MANY_STATES = f"With over {limits.COPIES} states, no policy can keep a copy for each."
_AT_START = "This is the start of your game."


class StageScreen(Screen):
    wants_run = Signal(object)
    """A RunQuery."""
    wants_defeat = Signal()
    wants_search = Signal(object)
    """The steps of a search for a disagreement."""

    def __init__(self, parent: QWidget, stage: Stage) -> None:
        super().__init__(parent, "Stage")
        self.stage = stage
        self.inspector = Inspector(self)
        self._controller = StageController(stage, self.hinted.emit, self.wants_search.emit)
        self.commands = stage_commands(
            self._controller,
            self.new_command,
            new_seed=self.new_seed.emit,
            defeat=self.wants_defeat.emit,
            ask_for_round=self.ask_for_round,
            explore=self._open_explore_menu,
            next_page=self.inspector.next_page,
        )
        self._build()
        self._connect()
        self.timer = QTimer(
            self, interval=round(FRAME_SECONDS * 1000), timerType=Qt.TimerType.PreciseTimer
        )
        self.timer.timeout.connect(self.tick)
        self._last_tick = 0.0
        self._arranged_for: object = None
        self.follow(stage.changed, stage.moved)

    def has_background_work(self) -> bool:
        """In a lesson, its frame timer also records the next beat's run."""
        return self.stage.in_lesson

    def refresh(self) -> None:
        """Show the model as it is now, and keep the frames coming for as long as it changes."""
        stage = self.stage
        frame = self.frame = stage.frame()
        self._arrange()
        self.evidence.set_lessons_hint(not (frame.in_lesson or stage.beside))
        for pane in (*self.first, self.regret, self.timeline):
            pane.show_frame(frame)
        inspected = frame
        if self.second and (beside := stage.beside):
            other = stage.frame(beside)
            for pane in self.second:
                pane.show_frame(other)
            inspected = other if other.pointed else frame
        self.inspector.show_frame(inspected)
        self._show_what_can_move()
        self.transport.show_playhead(stage.playhead, frame)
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
            self._refresh_if_needed()
        except Exception:
            stage.pause()
            self.timer.stop()  # or the same error would come sixty times a second
            raise
        for failure in stage.new_failures():
            self.failed.emit(failure)
        stage.recorder.raise_unforeseen()
        if finished:
            self.timer.stop()
            return
        # Paint now, so that the worker can have the rest of the frame to itself.
        QCoreApplication.sendPostedEvents(None, QEvent.Type.MetaCall)
        QCoreApplication.sendPostedEvents(None, QEvent.Type.UpdateRequest)
        least = time.perf_counter() + _LEAST_WORK_SECONDS
        stage.record_until(max(least, start + FRAME_SECONDS - _SPARE_SECONDS))

    def turn_page(self, by: int) -> None:
        self.command("next step" if by > 0 else "previous step").run()

    def target(self, name: str | int) -> tuple[QWidget, QRect] | None:
        if isinstance(name, str):
            return whole(self.panes.get(name))
        outlines = self.machines.outlines
        return (self.machines, outlines[name].toRect()) if name < len(outlines) else None

    def ask_for_round(self) -> None:
        self.stage.pause()
        self.transport.round.setFocus()

    def float_controls(self, floating: bool) -> None:
        self._layout.set_presenting(floating)
        self._arrange()

    def floating_toolbar(self) -> QWidget:
        return self._layout.toolbar

    def has_room_for_top_bar(self) -> bool:
        """Side by side, the headings say which policy is which, and what each pulls."""
        return not self.stage.beside

    def prepare_for_export(self) -> None:
        """A picture cannot be dragged or clicked."""
        for panes in filter(None, (self.first, self.second)):
            panes.evidence.is_interactive = panes.words.is_interactive = False

    def fading_controls(self) -> list[QWidget]:
        return [self._layout.toolbar, self.regret.kinds, self.inspector.tabs]

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._arrange()

    def restyle(self) -> None:
        defer(self._arrange)  # the panes, whose sizes it needs, get the theme after this

    def _build(self) -> None:
        self._unavailable = Unavailable(self)
        self.header = Header(self, self.button, self._fill_explore_menu)
        self.tabs, self.explore = self.header.tabs, self.header.explore
        self.first = PolicyPanes.of(self)
        self.second: PolicyPanes | None = None
        """Built when a policy is first put beside."""
        _, self.machines, self.evidence, self.words = self.first
        self.regret, self.timeline = RegretPlot(self), Timeline(self)
        self.transport = Transport(self, self.command)
        shared = self.regret, self.inspector, self.timeline
        panes = self.machines, self.evidence, *shared[:2], self.words, self.timeline
        self.panes: dict[str, Pane | RegretPlot | Inspector] = dict(zip(PANES, panes, strict=True))
        self._layout = StageLayout(
            self, self.stage, self.first, shared, self.header, self.transport
        )

    def _build_second(self) -> PolicyPanes:
        panes = PolicyPanes.of(self)
        for pane in panes:
            pane.set_theme(self.theme)
        panes.evidence.set_lessons_hint(False)
        panes.machines.clicked.connect(self.performing(self._pull_beside))
        panes.evidence.pointed.connect(self.stage.point_at)
        panes.evidence.prior_dragged.connect(self.performing(self._set_priors))
        self._layout.add_beside(panes)
        return panes

    def _connect(self) -> None:
        stage, on = self.stage, self.performing
        self.tabs.chosen.connect(on(self._choose_tab))
        self.header.alone.clicked.connect(on(lambda *_: stage.show_beside(None)))
        self._unavailable.clicked.connect(self.hinted)
        self.machines.clicked.connect(on(self._controller.pull))
        self.evidence.pointed.connect(stage.point_at)
        self.evidence.prior_dragged.connect(on(self._set_priors))
        self.timeline.scrubbed.connect(on(stage.jump))
        self.transport.speed_chosen.connect(on(stage.set_speed))
        self.transport.round.entered.connect(on(self._go_to))
        self.inspector.page_chosen.connect(on(stage.show_page))
        self.regret.reveal.connect(on(stage.reveal_rivals))
        self.regret.kinds.chosen.connect(on(lambda index: stage.show_realised(bool(index))))

    def _choose_tab(self, index: int) -> None:
        """With Shift, that policy is put beside the one in view, or taken away again."""
        stage = self.stage
        racer = [*stage.policies, stage.person][index]
        if QGuiApplication.keyboardModifiers() & Qt.KeyboardModifier.ShiftModifier:
            is_beside = stage.beside and stage.beside.index == index
            self._controller.put_beside(None if is_beside else racer)
        else:
            self._controller.view(racer)

    def _pull_beside(self, arm: int) -> None:
        self._controller.pull(arm, self.stage.beside)

    def _set_priors(self, racer: Racer, priors: tuple[Pair, ...]) -> None:
        """The run is played again with them, up to the same step."""
        assert racer.index is not None
        stage, players = self.stage, list(self.stage.scenario.players)
        player, place = players[racer.index], (stage.playhead.round, stage.playhead.steps_left)
        players[racer.index] = replace(player, given={**player.given, "prior": in_brief(priors)})
        self.revised.emit(replace(stage.scenario, players=tuple(players)))
        stage.jump(*place)

    def _open_explore_menu(self) -> None:
        self.explore.click()

    def _fill_explore_menu(self, menu: QMenu) -> None:
        from .explore import fill_explore_menu

        find_run, put_beside = self.wants_run.emit, self._controller.put_beside
        fill_explore_menu(
            menu, self.stage, self.command, self._telling, find_run, put_beside, self._observe
        )

    def _telling(self, action: Callable[..., object]) -> Callable[..., None]:
        """As `performing`, for an action that may return news."""

        def tell(*arguments: object) -> None:
            if news := action(*arguments):
                self.hinted.emit(news)

        return self.performing(tell)

    def _observe(self, observed: bool) -> None:
        """The outcomes stay as they were, so the race goes on from the same round."""
        stage, table = self.stage, self.stage.scenario.bandit.state_list
        assert table
        t, by_hand = stage.playhead.round, stage.racer is stage.person
        self.revised.emit(with_bandit(stage.scenario, table := table.with_observed(observed)))
        if stage.scenario.bandit is not table:  # it was refused
            return
        if not by_hand:
            stage.view(stage.policies[stage.scenario.featured])
            stage.jump(t or _ROUNDS_OF_A_RACE * observed)
        too_many = _TOO_MANY_STATES * (observed and table.states > limits.COPIES)
        if hint := f"{table.worth_of_observing} {too_many}".strip():
            self.hinted.emit(hint)

    def _go_to(self, typed: str) -> None:
        with located("Round"):
            self.stage.jump(int(Number("round", low=0, whole=True).parse(typed)))

    def _arrange(self) -> None:
        stage = self.stage
        racers = stage.racer, stage.beside, stage.in_secret_game, stage.original, stage.hints
        panes = stage.hidden_panes, stage.enlarged, stage.truth_shown, self._layout.presenting
        state = racers, panes, self.theme, self.size()
        if state != self._arranged_for:
            self._arranged_for = state
            if stage.beside and not self.second:
                self.second = self._build_second()
            self.header.show_stage(stage, self._unavailable, self._layout.presenting)
            what_if = "what-if" * bool(stage.original)
            notes = f"run {stage.run:,}" * (stage.run > 1), what_if
            self.first.heading.set_note(", ".join(filter(None, notes)))
            if self.second:
                history = f"on {stage.racer.name}’s history"
                self.second.heading.set_note(history if stage.same_history else what_if)
            self._layout.share_out()

    def _show_what_can_move(self) -> None:
        stage, transport = self.stage, self.transport
        waits, playing = stage.awaits_pull, stage.racer is stage.person
        for button in transport.forward:
            self._unavailable.set_reason(button, YOUR_TURN * waits)
        for control in (transport.play, transport.speed):
            self._unavailable.set_reason(control, YOUR_TURN * (waits and not stage.game_over))
        for button in transport.backward:
            self._unavailable.set_reason(button, _AT_START * (playing and not stage.playhead.round))
