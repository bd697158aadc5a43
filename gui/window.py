"""The window: its top bar, the screen in view, the side panel and what floats above them."""

from collections.abc import Callable
from pathlib import Path

from PySide6.QtCore import QEvent, Qt, QTimer
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDropEvent, QResizeEvent, QShowEvent
from PySide6.QtWidgets import QFileDialog, QStackedWidget, QWidget

from engine.errors import InputError
from engine.study import Study

from .banner import Banner
from .canvas import apply_look
from .controls import Entry
from .experiment.screen import ExperimentScreen
from .keys import Command, KeySheet
from .layout import ACROSS, DOWN, Stack, arrange
from .loader import Loader
from .screen import Screen
from .session import Session
from .settings.panel import Settings
from .stage.screen import StageScreen
from .style_sheet import style_sheet
from .theme import DARK, LIGHT, Look
from .top_bar import TopBar

SMALLEST = (960, 640)
_FILE_TYPES = "Scenarios and reward tables (*.toml *.csv *.tsv *.txt);;All files (*)"


class Window(QWidget):
    def __init__(self, study: Study, panel: int = 0, run: int = 1) -> None:
        session = Session(study, panel, run)
        super().__init__()
        self.session, self.stage = session, session.stage
        self.dark = self.presenting = False
        self.look: Look | None = None
        self.setAcceptDrops(True)
        self.setFocusPolicy(Qt.FocusPolicy.ClickFocus)
        self.setMinimumSize(*SMALLEST)
        self.commands = self._commands()
        self._actions = {name: command.bind(self) for name, command in self.commands.items()}
        self._loader = Loader(self)
        self._build()
        self._connect()
        self.mirror()
        self.setFocus()

    @property
    def screen_in_view(self) -> Screen:
        return self.experiment_screen if self.session.experimenting else self.stage_screen

    def mirror(self) -> None:
        session, stage = self.session, self.stage
        self.setWindowTitle(f"{session.study.title.replace('[*]', '[*][*]')} – Banditorium")
        self.top_bar.mirror(self.presenting, not self.settings.isHidden())
        if not self.settings.isHidden():
            self.settings.show_scenario(stage.scenario, stage.truth, stage.truth_shown)
        self._screens.setCurrentWidget(self.screen_in_view)
        self.screen_in_view.refresh()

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
            self._loader.load(Path(files[0]))

    def closeEvent(self, event: QCloseEvent) -> None:
        self.setFocus()  # a field that is being typed in reports now, while the Stage still runs
        self._loader.close()
        for timer in self.findChildren(QTimer):
            timer.stop()
        self.session.close()

    def _commands(self) -> dict[str, Command]:
        switch = self._changing(lambda: self.session.switch(not self.session.experimenting))
        return {
            "screen": Command("Stage or Experiment", ("X",), switch),
            "truth": Command("Reveal truth", ("T",), self.toggle_truth),
            "present": Command("Present", ("F", "F5", "Shift+F5"), self.toggle_presenting, "F, F5"),
            "settings": Command("Settings", ("S",), self.toggle_settings),
            "open": Command("Open a file…", ("Ctrl+O",), self._ask_for_file),
            "theme": Command("Dark theme", ("D",), self.toggle_theme),
            "motion": Command("Reduce motion", ("Shift+M",), self.toggle_motion),
            "keys": Command("Keys", ("?", "F1"), self._toggle_key_sheet),
            "escape": Command("Close what is open", ("Esc",), self._escape),
            "quit": Command("Quit", ("Ctrl+Q",), self.close),
        }

    def _build(self) -> None:
        self.top_bar = TopBar(self, self.session, self.commands, self._actions)
        self.stage_screen = StageScreen(self, self.stage)
        self.experiment_screen = ExperimentScreen(self, self.session.lab)
        self._screens = QStackedWidget(self)
        self._screens.addWidget(self.stage_screen)
        self._screens.addWidget(self.experiment_screen)
        self.settings = Settings(self)
        self.settings.hide()
        body = Stack(self, ACROSS, (self._screens, 1), self.settings, gap=0)
        arrange(self, DOWN, self.top_bar, (body, 1))
        self.key_sheet, self.banner = KeySheet(self), Banner(self)

    def _connect(self) -> None:
        session, changing = self.session, self._changing
        screens = self.stage_screen, self.experiment_screen
        for editor in (*screens, self.settings):
            editor.revised.connect(changing(session.revise))
            editor.failed.connect(self.banner.error)
        for screen in screens:
            screen.new_seed.connect(changing(session.new_seed))
            screen.hinted.connect(self.banner.hint)
        for chooser in (self.top_bar, self.experiment_screen):
            chooser.panel_chosen.connect(changing(session.choose_panel))
        self.experiment_screen.watch.connect(changing(session.watch))
        self.top_bar.screens.chosen.connect(changing(lambda index: session.switch(bool(index))))
        self.top_bar.built_in_chosen.connect(self._loader.load)
        self.settings.arms.reveal.connect(self.show_truth)
        self._loader.loaded.connect(changing(session.open))
        self._loader.failed.connect(self.banner.error)

    def _changing(self, change: Callable[..., None]) -> Callable[..., None]:
        def attempt(*arguments: object) -> None:
            try:
                change(*arguments)
                self.banner.hide()
            except InputError as error:
                self.banner.error(str(error))
            self.mirror()

        return attempt

    def _ask_for_file(self) -> None:
        dialog = QFileDialog(self, "Open a scenario", "", _FILE_TYPES)
        dialog.setFileMode(QFileDialog.FileMode.ExistingFile)
        dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        dialog.fileSelected.connect(lambda name: self._loader.load(Path(name)))
        dialog.open()

    def _toggle_key_sheet(self) -> None:
        groups = {**self.screen_in_view.commands, "The window": self.commands}
        self.key_sheet.toggle({title: list(group.values()) for title, group in groups.items()})

    def _escape(self) -> None:
        if isinstance(entry := self.focusWidget(), Entry):
            entry.cancel()
        elif not self.key_sheet.isHidden():
            self.key_sheet.hide()
        elif not self.banner.isHidden():
            self.banner.hide()
        elif not self.settings.isHidden():
            self.toggle_settings()
        elif self.presenting:
            self.toggle_presenting()
