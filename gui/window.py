"""The window: its top bar, the screen in view, the side panel and what floats above them."""

from collections.abc import Callable
from functools import cached_property, partial
from pathlib import Path
from typing import TYPE_CHECKING, TypeVar

from PySide6.QtCore import QEvent, Qt, QTimer
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDropEvent, QResizeEvent, QShowEvent
from PySide6.QtWidgets import QStackedWidget, QTableView, QWidget

from engine.bandits.bandit import Spec
from engine.errors import InputError
from engine.study import Study

from .banner import Banner
from .canvas import apply_look
from .controls import Entry
from .files.desk import Desk
from .keys import Command, KeySheet
from .layout import ACROSS, DOWN, Stack, arrange
from .screen import Screen
from .session import BANDIT, EXPERIMENT, SCREENS, STAGE, Session
from .settings.panel import Settings
from .stage.screen import StageScreen
from .style_sheet import style_sheet
from .theme import DARK, LIGHT, Look
from .top_bar import TopBar

if TYPE_CHECKING:
    from .editor.screen import EditorScreen
    from .experiment.screen import ExperimentScreen

S = TypeVar("S", bound=Screen)
SMALLEST = (960, 640)


class Window(QWidget):
    def __init__(
        self, study: Study, panel: int = 0, run: int = 1, data: Path | None = None
    ) -> None:
        """`data` is the folder for recent files and unsaved work."""
        session = Session(study, panel, run)
        super().__init__()
        self.session, self.stage = session, session.stage
        self.dark = self.presenting = False
        self.look: Look | None = None
        self.setAcceptDrops(True)
        self.setFocusPolicy(Qt.FocusPolicy.ClickFocus)
        self.setMinimumSize(*SMALLEST)
        self.banner, self._may_close = Banner(self), False
        self.desk = Desk(self, session, self.banner, data)
        self.commands = self._commands()
        self._actions = {name: command.bind(self) for name, command in self.commands.items()}
        self._build()
        self._connect()
        self.mirror()
        self.setFocus()

    # The other screens are imported and built on first use, so that the Stage shows sooner.
    @cached_property
    def experiment_screen(self) -> "ExperimentScreen":
        from .experiment.screen import ExperimentScreen

        screen = self._add_screen(ExperimentScreen(self, self.session.lab))
        screen.panel_chosen.connect(self._changing(self.session.choose_panel))
        screen.watch.connect(self._changing(self.session.watch))
        return screen

    @cached_property
    def editor_screen(self) -> "EditorScreen":
        from .editor.screen import EditorScreen

        screen = self._add_screen(EditorScreen(self, self.session))
        screen.drafted.connect(self._changing(lambda: None))
        screen.wants_import.connect(self.desk.ask_to_import)
        return screen

    @property
    def screen_in_view(self) -> Screen:
        if self.session.screen == STAGE:
            return self.stage_screen
        return self.experiment_screen if self.session.screen == EXPERIMENT else self.editor_screen

    def mirror(self) -> None:
        session, stage = self.session, self.stage
        self.setWindowTitle(f"{session.study.title.replace('[*]', '[*][*]')} – Banditorium")
        self.top_bar.mirror(self.presenting, not self.settings.isHidden())
        if not self.settings.isHidden():
            self.settings.show_scenario(stage.scenario, stage.truth, stage.truth_shown)
        self._screens.setCurrentWidget(self.screen_in_view)
        self.screen_in_view.refresh()
        self.desk.keep()

    def toggle_truth(self) -> None:
        self.show_truth(not self.stage.truth_shown)

    def show_truth(self, shown: bool) -> None:
        self.stage.truth_shown = shown
        self.mirror()

    def toggle_theme(self) -> None:
        self.dark = not self.dark
        self._actions["theme"].setText("Light theme" if self.dark else "Dark theme")
        self.restyle()

    def toggle_motion(self) -> None:
        animated = self.stage.playhead.animated = not self.stage.playhead.animated
        self._actions["motion"].setText("Reduce motion" if animated else "Full motion")

    def toggle_settings(self) -> None:
        self.settings.setVisible(self.settings.isHidden())
        self.setFocus()
        self.mirror()

    def toggle_presenting(self) -> None:
        self.presenting = not self.presenting
        if self.presenting:
            self.settings.hide()
        self.setWindowState(self.windowState() ^ Qt.WindowState.WindowFullScreen)
        self.restyle()
        self.mirror()

    def restyle(self) -> None:
        palette = DARK if self.dark else LIGHT
        look = Look.for_window(self.width(), self.height(), palette, self.presenting)
        if look != self.look:
            self.look = look
            self.setStyleSheet(style_sheet(look))
            apply_look(self, look)
        self.key_sheet.setGeometry(self.rect())
        self.banner.place()

    def showEvent(self, event: QShowEvent) -> None:
        self.mirror()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.restyle()

    def changeEvent(self, event: QEvent) -> None:
        # The system's own controls can leave full screen too.
        left = event.type() == QEvent.Type.WindowStateChange and not self.isFullScreen()
        if left and self.presenting:
            self.presenting = False
            self.restyle()
            self.mirror()

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        if any(url.isLocalFile() for url in event.mimeData().urls()):
            event.acceptProposedAction()

    def dropEvent(self, event: QDropEvent) -> None:
        files = [url.toLocalFile() for url in event.mimeData().urls() if url.isLocalFile()]
        if files:
            event.acceptProposedAction()
            self.desk.open(Path(files[0]))

    def closeEvent(self, event: QCloseEvent) -> None:
        self._finish_typing()
        if self.session.unsaved and not self._may_close:
            event.ignore()
            self.desk.when_safe(self.close_anyway)
            return
        for timer in self.findChildren(QTimer):
            timer.stop()
        self.desk.close()
        self.session.close()

    def close_anyway(self) -> None:
        self._may_close = True
        self.close()

    def _finish_typing(self) -> None:
        self.setFocus()  # a field or a cell that is being typed in reports now
        if self.session.editor.busy:
            self.editor_screen.collect(patience=None)

    def _after_typing(self, action: Callable[[], object]) -> Callable[[], None]:
        def run() -> None:
            self._finish_typing()
            action()

        return run

    def _switch(self, screen: str) -> None:
        self._finish_typing()
        self.session.switch(screen)

    def _edit(self, spec: Spec) -> None:
        self._switch(BANDIT)
        self.editor_screen.change(spec)

    def _commands(self) -> dict[str, Command]:
        switch = self._changing(self._switch)
        screens = {
            name: Command(
                "" if number > 1 else "Stage, Experiment, Bandit",
                (f"Ctrl+{number}",),
                partial(switch, name),
                "Ctrl+1, 2, 3",
            )
            for number, name in enumerate(SCREENS, start=1)
        }
        return {
            **screens,
            "screen": Command(
                "Stage or Experiment",
                ("X",),
                lambda: switch(EXPERIMENT if self.session.screen == STAGE else STAGE),
            ),
            "truth": Command("Reveal truth", ("T",), self.toggle_truth),
            "present": Command("Present", ("F", "F5", "Shift+F5"), self.toggle_presenting, "F, F5"),
            "settings": Command("Settings", ("S",), self.toggle_settings),
            "open": Command("Open a file…", ("Ctrl+O",), self.desk.ask_to_open),
            "save": Command("Save", ("Ctrl+S",), self._after_typing(self.desk.save)),
            "save as": Command(
                "Save as…", ("Ctrl+Shift+S",), self._after_typing(self.desk.save_as)
            ),
            "import": Command("Import a reward table…", ("Ctrl+I",), self.desk.ask_to_import),
            "theme": Command("Dark theme", ("D",), self.toggle_theme),
            "motion": Command("Reduce motion", ("Shift+M",), self.toggle_motion),
            "keys": Command("Keys", ("?", "F1"), self._toggle_key_sheet),
            "escape": Command("Close what is open", ("Esc",), self._escape),
            "quit": Command("Quit", ("Ctrl+Q",), self.close),
        }

    def _build(self) -> None:
        self.top_bar = TopBar(self, self.session, self.desk, self.commands, self._actions)
        self._screens = QStackedWidget(self)
        self.stage_screen = self._add_screen(StageScreen(self, self.stage))
        self.settings = Settings(self)
        self.settings.hide()
        body = Stack(self, ACROSS, (self._screens, 1), self.settings, gap=0)
        arrange(self, DOWN, self.top_bar, (body, 1))
        self.key_sheet = KeySheet(self)

    def _add_screen(self, screen: S) -> S:
        self._screens.addWidget(screen)
        if self.look:
            apply_look(screen, self.look)
        screen.revised.connect(self._changing(self.session.revise))
        screen.new_seed.connect(self._changing(self.session.new_seed))
        screen.failed.connect(self.banner.error)
        screen.hinted.connect(self.banner.hint)
        return screen

    def _connect(self) -> None:
        changing = self._changing
        self.settings.revised.connect(changing(self.session.revise))
        self.settings.failed.connect(self.banner.error)
        self.settings.arms.reveal.connect(self.show_truth)
        self.top_bar.panel_chosen.connect(changing(self.session.choose_panel))
        self.top_bar.screens.chosen.connect(changing(lambda index: self._switch(SCREENS[index])))
        self.desk.changed.connect(self.mirror)
        self.desk.drafted.connect(changing(self._edit))

    def _changing(self, change: Callable[..., None]) -> Callable[..., None]:
        def attempt(*arguments: object) -> None:
            try:
                change(*arguments)
                self.banner.hide()
            except InputError as error:
                self.banner.error(str(error))
            self.mirror()

        return attempt

    def _toggle_key_sheet(self) -> None:
        groups = {**self.screen_in_view.commands, "The window": self.commands}
        self.key_sheet.toggle({title: list(group.values()) for title, group in groups.items()})

    def _escape(self) -> None:
        if isinstance(entry := self.focusWidget(), Entry):
            entry.cancel()
        elif isinstance(self.focusWidget(), QTableView) and self.banner.isHidden():
            self.setFocus()
        elif not self.key_sheet.isHidden():
            self.key_sheet.hide()
        elif not self.banner.isHidden():
            self.banner.hide()
        elif not self.settings.isHidden():
            self.toggle_settings()
        elif self.presenting:
            self.toggle_presenting()
