"""The window: it builds its parts, passes their wishes to the session, and mirrors the result."""

from collections.abc import Callable
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, TypeVar

from PySide6.QtCore import QEvent, Qt, QTimer, Signal
from PySide6.QtGui import (
    QCloseEvent,
    QDragEnterEvent,
    QDropEvent,
    QResizeEvent,
    QShowEvent,
)
from PySide6.QtWidgets import QStackedWidget, QTableView, QWidget

from banditorium.engine.bandits.bandit import Spec
from banditorium.engine.errors import InputError
from banditorium.engine.replay.run_query import RunQuery
from banditorium.engine.study.study import Study
from banditorium.engine.sweep import Sweep

from ..files.file_controller import FileController
from ..files.user_policy_controller import UserPolicyController
from ..screens.settings.sidebar import Settings
from ..screens.stage.screen import StageScreen
from ..session import BANDIT, EXPERIMENT, LESSONS, SCREENS, STAGE, Session
from ..signals import batch
from ..widgets.banner import Banner
from ..widgets.canvas import apply_look
from ..widgets.controls import Entry
from ..widgets.event_errors import ReportsEventErrors
from ..widgets.layout import ACROSS, DOWN, Stack, arrange
from ..widgets.progress_task import ProgressTask
from ..widgets.screen import Screen
from ..widgets.style_sheet import style_sheet
from ..widgets.subscription import Subscription
from ..widgets.theme import Look
from .about import About
from .appearance import Appearance
from .blank import Blank
from .commands import window_commands
from .imports import Imports
from .key_sheet import KeySheet
from .lesson_controller import LessonController
from .menus import Menus
from .search import find_run
from .top_bar import TopBar

if TYPE_CHECKING:
    from banditorium.engine.lessons.lesson import Lesson

    from ..screens.editor.screen import EditorScreen
    from ..screens.experiment.screen import ExperimentScreen
    from ..screens.lessons.screen import LessonsScreen
    from .export_menu import Exports

S = TypeVar("S", bound=Screen)
_SMALLEST = (960, 640)
_WAIT_SECONDS = 0.025


class Window(ReportsEventErrors, QWidget):
    closing = Signal()

    def __init__(
        self, shown: "Study | Lesson", panel: int = 0, run: int = 1, data: Path | None = None
    ) -> None:
        """`data` is the folder for recent files and unsaved work."""
        session = Session(shown if isinstance(shown, Study) else shown.beats[0].study, panel, run)
        super().__init__()
        self.session, self.stage = session, session.stage
        self.appearance = Appearance(self)
        self.look: Look | None = None
        self._stage_look = Look()
        self.setAcceptDrops(True)
        self.setFocusPolicy(Qt.FocusPolicy.ClickFocus)
        self.setMinimumSize(*_SMALLEST)
        self.banner, self._may_close = Banner(self), False
        self.file_controller = FileController(self, session, self.banner, data, self.finish_typing)
        self.user_policy_controller = UserPolicyController(
            self.file_controller, session, self.banner
        )
        self.progress_task, self.imports = ProgressTask(self), Imports(self)
        self.key_sheet, self.about, self.blank = KeySheet(self), About(self), Blank(self)
        self.commands = window_commands(self)
        self.named = {name: it for group in self.commands.values() for name, it in group.items()}
        self.menus = Menus(self)
        self.top_bar = TopBar(self, session, self.named, self.menus.fill_title_menu)
        self._build(data)
        self._connect()
        if not isinstance(shown, Study):
            from ..screens.lessons.typeset import typeset_ahead

            typeset_ahead(shown)
            session.open(shown)
        Subscription(self, self.mirror, session.document.changed)
        self.setFocus()

    # The other screens are imported and built on first use, so that the Stage shows sooner.
    @cached_property
    def experiment_screen(self) -> "ExperimentScreen":
        from ..screens.experiment.screen import ExperimentScreen

        screen = self._add_screen(ExperimentScreen(self, self.session.experiment))
        screen.panel_chosen.connect(self.changing(self.session.choose_panel))
        screen.watch.connect(self.changing(self.session.watch))
        return screen

    @cached_property
    def editor_screen(self) -> "EditorScreen":
        from ..screens.editor.screen import EditorScreen

        screen = self._add_screen(EditorScreen(self, self.session))
        screen.drafted.connect(self.mirror)
        screen.wants_import.connect(self.file_controller.ask_to_import)
        screen.wants_roles.connect(self.imports.change_roles)
        screen.table_pasted.connect(self.imports.into_editor)
        return screen

    @cached_property
    def lessons_screen(self) -> "LessonsScreen":
        from ..screens.lessons.screen import LessonsScreen

        screen = self._add_screen(LessonsScreen(self))
        screen.chosen.connect(self.file_controller.open)
        return screen

    @cached_property
    def exports(self) -> "Exports":
        from .export_menu import Exports

        return Exports(self)

    @property
    def screen_in_view(self) -> Screen:
        screens: dict[str, Callable[[], Screen]] = {
            STAGE: lambda: self.stage_screen,
            EXPERIMENT: lambda: self.experiment_screen,
            BANDIT: lambda: self.editor_screen,
            LESSONS: lambda: self.lessons_screen,
        }
        return screens[self.session.screen]()

    def mirror(self) -> None:
        session, stage = self.session, self.stage
        self.setWindowTitle(f"{session.study.title.replace('[*]', '[*][*]')} – Banditorium")
        self.top_bar.mirror(self.appearance.presenting, not self.settings.isHidden())
        self.menus.mirror()
        if not self.settings.isHidden():
            self.settings.show_scenario(stage.scenario, stage.truth, stage.truth_shown)
            self.settings.sweeps.show_sweeps(session.study.sweeps, stage.scenario)
        self._screens.setCurrentWidget(self.screen_in_view)
        self.stage_screen.evidence.set_lessons_hint(not session.lesson)
        self.restyle()
        self.screen_in_view.refresh()
        if session.editor.busy:
            self.editor_screen.refresh()  # even out of view, it passes the new bandit on
        self.lesson_controller.mirror()
        self.file_controller.autosave.keep()

    def go_blank(self) -> None:
        self.stage.playhead.pause()
        self.blank.cover()

    def toggle_truth(self) -> None:
        self.show_truth(not self.stage.truth_shown)

    def show_truth(self, shown: bool) -> None:
        self.stage.truth_shown = shown
        self.mirror()

    def toggle_motion(self) -> None:
        self.stage.playhead.animated = not self.stage.playhead.animated
        self.appearance.changed.emit()

    def toggle_settings(self) -> None:
        self.settings.setVisible(self.settings.isHidden())
        self.setFocus()
        self.mirror()

    def restyle(self) -> None:
        look, covers = self.appearance.look, (self.key_sheet, self.about)
        if look != self.look:
            self.look = self._stage_look = look
            self.setStyleSheet(style_sheet(look))
            apply_look(self, look)
            for cover in covers:
                cover.set_look(self.appearance.usual_look)  # which already fills the window
        room = self.width() - (0 if self.settings.isHidden() else self.settings.maximumWidth())
        if (stage_look := look.enlarged(bool(self.stage.enlarged), room)) != self._stage_look:
            self._stage_look = stage_look
            apply_look(self.stage_screen, stage_look)
        for page in filter(None, (*covers, self.blank, self.imports.preview)):
            page.setGeometry(self.rect())
        for banner in (self.banner, self.progress_task.banner):
            banner.place()

    def showEvent(self, event: QShowEvent) -> None:
        self.mirror()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.restyle()

    def changeEvent(self, event: QEvent) -> None:
        if event.type() == QEvent.Type.WindowStateChange:
            self.appearance.follow_window()

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        if any(url.isLocalFile() for url in event.mimeData().urls()):
            event.acceptProposedAction()

    def dropEvent(self, event: QDropEvent) -> None:
        files = [url.toLocalFile() for url in event.mimeData().urls() if url.isLocalFile()]
        if files:
            event.acceptProposedAction()
            self.imports.cancel()
            self.file_controller.open(Path(files[0]))

    def closeEvent(self, event: QCloseEvent) -> None:
        self.finish_typing()
        unsaved = self.session.unsaved or any(edits.unsaved for edits in self.session.kept)
        if unsaved and not self._may_close:
            event.ignore()
            self.file_controller.confirm_discard_all(self.close_anyway)
            return
        self.closing.emit()
        for timer in self.findChildren(QTimer):
            timer.stop()
        self.progress_task.cancel()
        self.user_policy_controller.close()
        self.imports.close()
        self.file_controller.close()
        self.session.close()

    def close_anyway(self) -> None:
        self._may_close = True
        self.close()

    def finish_typing(self) -> None:
        """A bandit that is slow to build is not waited for: see `FileController.when_built`."""
        self.setFocus()  # a field or a cell that is being typed in reports now
        if self.session.editor.busy:
            self.editor_screen.collect(_WAIT_SECONDS)

    def switch(self, screen: str) -> None:
        self.finish_typing()
        self.session.switch(screen)

    def _edit(self, spec: Spec) -> None:
        self.switch(BANDIT)
        self.editor_screen.change(spec)

    def _build(self, data: Path | None) -> None:
        self._screens = QStackedWidget(self)
        self.stage_screen = self._add_screen(StageScreen(self, self.stage))
        self.settings = Settings(self)
        self.settings.hide()
        body = Stack(self, ACROSS, (self._screens, 1), self.settings, gap=0)
        rows = arrange(self, DOWN, self.top_bar, (body, 1))
        rows.setMenuBar(self.menus)
        self.lesson_controller = LessonController(self, rows, data)

    def _add_screen(self, screen: S) -> S:
        self._screens.addWidget(screen)
        if self.look:
            apply_look(screen, self.look)
        screen.revised.connect(self.changing(self.session.revise))
        screen.new_seed.connect(self.changing(self.session.new_seed))
        screen.failed.connect(self.banner.error)
        screen.hinted.connect(self.banner.hint)
        screen.acting.connect(self.banner.drop_hint)
        return screen

    def _connect(self) -> None:
        changing = self.changing
        self.settings.revised.connect(changing(self.session.revise))
        self.settings.failed.connect(self.banner.error)
        self.settings.sweeps.swept.connect(self._sweep)
        self.settings.arms.reveal.connect(self.show_truth)
        self.top_bar.panel_chosen.connect(changing(self.session.choose_panel))
        self.top_bar.screens.chosen.connect(changing(lambda index: self.switch(SCREENS[index])))
        self.appearance.began_presenting.connect(self.settings.hide)
        self.appearance.changed.connect(self.mirror)
        self.stage_screen.resized_type.connect(self.restyle)
        self.stage_screen.wants_run.connect(self._find_run)
        self.progress_task.finished.connect(self._tell)
        self.progress_task.failed.connect(self.banner.error)
        self.file_controller.changed.connect(self.mirror)
        self.file_controller.drafted.connect(changing(self._edit))
        self.file_controller.data_imported.connect(self.imports.into_editor)
        self.file_controller.data_opened.connect(self.imports.open)

    def changing(self, change: Callable[..., str | None]) -> Callable[..., None]:
        """`change` may refuse, or return news for the user."""

        @batch()
        def attempt(*arguments: object) -> None:
            try:
                self.banner.hide()
                if news := change(*arguments):
                    self.banner.tell(news)
                self._warn_of_draft()
            except InputError as error:
                self.banner.error(str(error))
            self.mirror()

        return attempt

    def _warn_of_draft(self) -> None:
        editor = self.session.editor
        if self.session.screen == BANDIT:
            return
        if editor.busy:
            self.banner.hint("The edited bandit is being built. Until then, this is the last one.")
            self.file_controller.after_build(self._warn_of_draft)
        elif editor.error:
            self.banner.error(
                "The edited bandit has an error, so this is the last one that had none."
            )

    def _sweep(self, make: Callable[[], tuple[Sweep, ...]]) -> None:
        session, study, opening = self.session, self.session.study, self.session.document.openings

        def take(sweeps: tuple[Sweep, ...]) -> None:
            if session.study is study:
                self.changing(session.sweep)(sweeps)
            elif session.document.openings == opening:  # it was edited meanwhile
                self._sweep(lambda: sweeps)

        if any(panel.bandit.slow_to_build for panel in study.panels):  # one for each value
            self.banner.hint("Preparing the sweep…")
            self.file_controller.tasks.run(lambda: study.swept(make()).sweeps, take)
        else:
            take(make())

    def _find_run(self, query: RunQuery) -> None:
        self.progress_task.start("Searching", find_run(self.session, query))

    def _tell(self, news: str) -> None:
        self.mirror()
        self.banner.tell(news)

    def toggle_key_sheet(self) -> None:
        groups = self.screen_in_view.commands | self.commands
        self.key_sheet.groups = {title: list(group.values()) for title, group in groups.items()}
        self.key_sheet.toggle()

    def escape(self) -> None:
        if isinstance(entry := self.focusWidget(), Entry):
            entry.cancel()
        elif isinstance(self.focusWidget(), QTableView) and self.banner.isHidden():
            self.setFocus()
        elif self.key_sheet.isVisible() or self.about.isVisible():
            self.key_sheet.hide()
            self.about.hide()
        elif not self.banner.isHidden():
            self.banner.hide()
        elif not self.settings.isHidden():
            self.toggle_settings()
        elif self.stage.enlarged:
            self.stage.enlarged = ""
            self.mirror()
        elif self.appearance.presenting:
            self.appearance.toggle_presenting()
