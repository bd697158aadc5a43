"""The window: its top bar, the screen in view, the side panel and what floats above them."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtCore import QEvent, Qt
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDropEvent, QResizeEvent
from PySide6.QtWidgets import QFileDialog, QMenu, QSizePolicy, QWidget

from engine import library
from engine.errors import InputError
from engine.scenario import Scenario

from .banner import Banner
from .canvas import apply_look
from .controls import Button, Entry, MenuButton
from .keys import Command, KeySheet
from .layout import ACROSS, DOWN, Bar, Stack, arrange
from .loader import Loader
from .settings.panel import Settings
from .stage.model import Stage
from .stage.screen import StageScreen
from .style_sheet import style_sheet
from .theme import DARK, LIGHT, Look

SMALLEST = (960, 640)
_FILE_TYPES = "Scenarios and reward tables (*.toml *.csv *.tsv *.txt);;All files (*)"


class Window(QWidget):
    def __init__(self, scenario: Scenario, run: int = 1) -> None:
        stage = Stage(scenario, run)
        super().__init__()
        self.stage = stage
        self.dark = self.presenting = False
        self.look: Look | None = None
        self.setAcceptDrops(True)
        self.setFocusPolicy(Qt.FocusPolicy.ClickFocus)
        self.setMinimumSize(*SMALLEST)
        self.commands = self._commands()
        self._actions = {name: command.bind(self) for name, command in self.commands.items()}
        self._build()
        self._loader = Loader(self)
        self._loader.loaded.connect(self.open)
        self._loader.failed.connect(self.banner.error)
        self.mirror()
        self.setFocus()

    def open(self, scenario: Scenario) -> None:
        self._change(partial(self.stage.open, scenario))

    def revise(self, scenario: Scenario) -> None:
        self._change(partial(self.stage.revise, scenario))

    def toggle_truth(self) -> None:
        self.show_truth(not self.stage.truth_shown)

    def show_truth(self, shown: bool) -> None:
        self.stage.truth_shown = shown
        self.mirror()

    def toggle_theme(self) -> None:
        self.dark = not self.dark
        self.restyle()

    def toggle_motion(self) -> None:
        self.stage.playhead.animated = not self.stage.playhead.animated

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
        self.stage_screen.stop()

    def _commands(self) -> dict[str, Command]:
        return {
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
        self.title = MenuButton(self, "", self._fill_menu)
        self.title.flat = True
        self.buttons = {
            name: Button(self, command.label, command.run, command.tip)
            for name, command in self.commands.items()
            if name in ("truth", "present", "settings", "keys")
        }
        self.buttons["keys"].set_words("?")
        self.stage_screen = StageScreen(self, self.stage)
        self.stage_screen.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        self.settings = Settings(self)
        self.settings.hide()
        body = Stack(self, ACROSS, (self.stage_screen, 1), self.settings, gap=0)
        arrange(self, DOWN, Bar(self, self.title, None, *self.buttons.values()), (body, 1))
        self.key_sheet, self.banner = KeySheet(self), Banner(self)
        for source in (self.stage_screen, self.settings):
            source.revised.connect(self.revise)
            source.failed.connect(self.banner.error)
        self.settings.arms.reveal.connect(self.show_truth)
        self.stage_screen.hinted.connect(self.banner.hint)

    def _change(self, change: Callable[[], None]) -> None:
        try:
            change()
            self.banner.hide()
        except InputError as error:
            self.banner.error(str(error))
        self.mirror()

    def mirror(self) -> None:
        stage = self.stage
        self.setWindowTitle(f"{stage.scenario.title.replace('[*]', '[*][*]')} – Banditorium")
        self.title.set_words(stage.scenario.title)
        self.buttons["truth"].show_checked(stage.truth_shown)
        self.buttons["present"].show_checked(self.presenting)
        self.buttons["settings"].show_checked(not self.settings.isHidden())
        if not self.settings.isHidden():
            self.settings.show_scenario(stage.scenario, stage.truth, stage.truth_shown)
        self.stage_screen.refresh()

    def _fill_menu(self, menu: QMenu) -> None:
        for name, title in library.built_in().items():
            menu.addAction(title.replace("&", "&&"), partial(self._loader.load, name))
        self._actions["theme"].setText("Light theme" if self.dark else "Dark theme")
        animated = self.stage.playhead.animated
        self._actions["motion"].setText("Reduce motion" if animated else "Full motion")
        for group in (("open",), ("theme", "motion", "keys"), ("quit",)):
            menu.addSeparator()
            menu.addActions([self._actions[name] for name in group])

    def _ask_for_file(self) -> None:
        dialog = QFileDialog(self, "Open a scenario", "", _FILE_TYPES)
        dialog.setFileMode(QFileDialog.FileMode.ExistingFile)
        dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        dialog.fileSelected.connect(lambda name: self._loader.load(Path(name)))
        dialog.open()

    def _toggle_key_sheet(self) -> None:
        groups = {**self.stage_screen.commands, "The window": self.commands}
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
