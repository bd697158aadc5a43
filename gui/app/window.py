"""The window: it builds its parts and connects them. Each follows the models by itself."""

from functools import cached_property, partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QEvent, Qt, QTimer, Signal
from PySide6.QtGui import (
    QCloseEvent,
    QDragEnterEvent,
    QDropEvent,
    QResizeEvent,
    QShowEvent,
)
from PySide6.QtWidgets import QApplication, QMenu, QWidget

from banditorium.engine.core import limits
from banditorium.engine.errors import InputError
from banditorium.engine.study.study import Study

from ..files.export.files import wait_for_encoding
from ..files.file_controller import FileController
from ..files.marking_controller import MarkingController
from ..files.user_policy_controller import UserPolicyController
from ..models.appearance import Appearance
from ..opening import new_session
from ..signals import batch
from ..widgets.banner import Banner
from ..widgets.canvas import apply_theme
from ..widgets.event_errors import ReportsEventErrors
from ..widgets.layout import ACROSS, DOWN, Stack, arrange, lay_out
from ..widgets.progress_task import ProgressTask, Steps
from ..widgets.subscription import Subscription
from .commands import window_commands
from .dispatcher import Dispatcher
from .fade import ControlsFade
from .full_screen import FullScreen
from .imports import Imports
from .lesson_controller import LessonController
from .menus import Menus
from .overlays import Overlays
from .screens import Screens
from .seeds import set_seed
from .styling import Styling
from .top_bar import TopBar

if TYPE_CHECKING:
    from banditorium.engine.lessons.lesson import Lesson
    from banditorium.engine.replay.run_query import RunQuery

    from ..screens.settings.sidebar import Settings
    from .dragging import Dragging
    from .export_menu import Exports
    from .lesson_writer import LessonWriter


class Window(ReportsEventErrors, QWidget):
    closing = Signal()

    def __init__(
        self, shown: "Study | Lesson", panel: int = 0, run: int = 1, data: Path | None = None
    ) -> None:
        """`data` is the folder for recent files and unsaved work."""
        if not isinstance(shown, Study):
            from ..screens.lessons.typeset import typeset_ahead

            typeset_ahead(shown)
        session = new_session(shown, panel, run)
        super().__init__()
        self.session, self.stage, self.appearance = session, session.stage, Appearance()
        self._may_close = False
        self.setAcceptDrops(True)
        self.setFocusPolicy(Qt.FocusPolicy.ClickFocus)
        self.setMinimumSize(*limits.LEAST_WINDOW)
        with batch():  # the parts first show the models when all of them exist
            self._build_frame()
            self._build_controllers(data)
            self._build_controls()
            self._connect()
        self.setFocus()

    @cached_property
    def settings(self) -> "Settings":
        from ..screens.settings.sidebar import Settings
        from .sweeps import set_sweeps

        session, banner, dispatcher = self.session, self.banner, self.dispatcher
        files = self.file_controller
        with batch():
            settings = Settings(self, session.document, self.stage, self.appearance)
            self._body.box.insertWidget(1, settings)
            apply_theme(settings, self.styling.theme)
        settings.revised.connect(dispatcher.slot(session.revise))
        settings.failed.connect(banner.error)
        settings.grabbed.connect(lambda it: self.dragging.grab(it))  # noqa: PLW0108  (built on first use)
        settings.moved.connect(lambda it: self.dragging.move(it))  # noqa: PLW0108
        settings.released.connect(lambda it: self.dragging.release(it))  # noqa: PLW0108
        settings.sweeps.swept.connect(partial(set_sweeps, session, dispatcher, banner, files.tasks))
        settings.run.seed_typed.connect(partial(set_seed, session, dispatcher, files.tasks))
        settings.run.caption_typed.connect(dispatcher.slot(session.set_caption))
        return settings

    @cached_property
    def dragging(self) -> "Dragging":
        from .dragging import Dragging

        return Dragging(self, self.session, self.dispatcher)

    @cached_property
    def exports(self) -> "Exports":
        from .export_menu import Exports

        parts = self.styling, self.banner, self.file_controller.dialogs, self.progress_task
        return Exports(
            self.session, self.screens, *parts, lambda: self.writer.files.is_fit_to_be("exported")
        )

    @cached_property
    def writer(self) -> "LessonWriter":
        from .lesson_writer import LessonWriter

        parts = self.screens, self.styling, self.banner, self.dispatcher, self.file_controller
        return LessonWriter(
            self.session, self.appearance, *parts, self.full_screen, self.named, self._body.box
        )

    def event(self, event: QEvent) -> bool:
        """Qt may paint before the requests of widgets just shown, and then paint them all again."""
        if event.type() == QEvent.Type.UpdateRequest:
            lay_out()
            QApplication.sendPostedEvents(None, QEvent.Type.UpdateLater)
        return super().event(event)

    def showEvent(self, event: QShowEvent) -> None:
        self.styling.follow_size()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.styling.follow_size()

    def changeEvent(self, event: QEvent) -> None:
        if event.type() == QEvent.Type.WindowStateChange:
            self.full_screen.follow_window()

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        if any(url.isLocalFile() for url in event.mimeData().urls()):
            event.acceptProposedAction()

    def dropEvent(self, event: QDropEvent) -> None:
        files = [url.toLocalFile() for url in event.mimeData().urls() if url.isLocalFile()]
        if files:
            event.acceptProposedAction()
            self.open_file(Path(files[0]))

    def open_file(self, path: Path) -> None:
        self.imports.cancel()
        self.file_controller.open(path)

    def closeEvent(self, event: QCloseEvent) -> None:
        self.screens.finish_typing()
        if self.session.progress.is_draft and self.writer.editor.unsaved and not self._may_close:
            event.ignore()
            self.writer.finish(self.close)
            return
        if (self.session.unsaved or self.session.kept.unsaved) and not self._may_close:
            event.ignore()
            self.file_controller.confirm_discard_all(self.close_anyway)
            return
        self.closing.emit()
        for subscription in self.findChildren(Subscription):
            subscription.cancel()
        for timer in self.findChildren(QTimer):
            timer.stop()
        self.progress_task.cancel()
        wait_for_encoding()
        self.user_policy_controller.close()
        self.marking_controller.close()
        self.imports.close()
        self.file_controller.close()
        self.session.close()

    def close_anyway(self) -> None:
        self._may_close = True
        self.close()

    def _build_frame(self) -> None:
        session, appearance = self.session, self.appearance
        self.banner, self.progress_task = Banner(self), ProgressTask(self)
        self.dispatcher = Dispatcher(session, self.banner)
        self.full_screen = FullScreen(self, appearance)
        self.overlays = Overlays(self, self.stage, appearance, self.banner, self.full_screen)
        self.screens = Screens(self, session, self.dispatcher, self.banner)
        self._body = Stack(self, ACROSS, (self.screens, 1), gap=0)
        self._rows = arrange(self, DOWN, (self._body, 1))
        banners = self.banner, self.progress_task.banner
        self.styling = Styling(self, appearance, self.stage, self.screens, banners)
        for page in (self.overlays.key_sheet, self.overlays.about, self.overlays.blank):
            self.styling.add_page(page)

    def _build_controllers(self, data: Path | None) -> None:
        session, banner, screens, styling = self.session, self.banner, self.screens, self.styling
        files = FileController(self, session, banner, data, screens.finish_typing)
        self.file_controller = files
        self.user_policy_controller = UserPolicyController(files, session, banner)
        self.marking_controller = MarkingController(files, session, banner)
        self.imports = Imports(session, screens, styling, banner, files)
        self.lesson_controller = LessonController(
            session, screens, styling, banner, self.dispatcher, files.tasks, self._rows, data
        )

    def _build_controls(self) -> None:
        session, appearance = self.session, self.appearance
        self.commands = window_commands(
            session,
            appearance,
            self.screens,
            self.overlays,
            self.full_screen,
            self.file_controller,
            self.lesson_controller,
            open_menu=lambda: self.top_bar.title.click(),  # noqa: PLW0108  (not built yet)
            save_picture=lambda: self.exports.save_picture(""),
            writer=lambda: self.writer,
            close=self.close,
        )
        self.named = {name: it for group in self.commands.values() for name, it in group.items()}
        self.menus = Menus(
            self,
            session,
            appearance,
            self.named,
            self.screens,
            self.file_controller,
            fill_user_policies=self._fill_user_policies,
            fill_exports=lambda menu: self.exports.fill(menu),  # noqa: PLW0108  (built on first use)
            start_from=lambda name: self.writer.start_from(name),  # noqa: PLW0108  (likewise)
            bring_back=self.lesson_controller.bring_back,
            present_on=self.full_screen.present_on,
        )
        self.top_bar: TopBar = TopBar(
            self, session, appearance, self.named, self.menus.fill_title_menu
        )
        self._rows.insertWidget(0, self.top_bar)
        self._rows.setMenuBar(self.menus)
        self.screens.stage.wants_run.connect(self._find_run)
        self.screens.stage.wants_defeat.connect(self._defeat)
        self.screens.stage.wants_search.connect(partial(self.progress_task.start, "Searching"))
        self.fade = ControlsFade(
            self, session, appearance, self.screens, self.top_bar, self._body, self._rows
        )

    def _connect(self) -> None:
        session, banner, dispatcher = self.session, self.banner, self.dispatcher
        screens, files, imports = self.screens, self.file_controller, self.imports
        self.top_bar.panel_chosen.connect(dispatcher.slot(session.choose_panel))
        self.top_bar.screen_chosen.connect(screens.switch)
        self.progress_task.finished.connect(lambda news: banner.tell(news) if news else None)
        self.progress_task.failed.connect(banner.error)
        screens.wants_new_seed.connect(partial(set_seed, session, dispatcher, files.tasks))
        screens.wants_import.connect(files.ask_to_import)
        screens.wants_roles.connect(imports.change_roles)
        screens.table_pasted.connect(imports.into_editor)
        screens.lesson_chosen.connect(files.open)
        files.data_imported.connect(imports.into_editor)
        files.data_opened.connect(imports.open)
        # The writer is built on first use.
        files.draft_in_the_way.connect(lambda then: self.writer.finish(then))  # noqa: PLW0108
        files.autosave.lesson_restored.connect(lambda it: self.writer.restore(it))  # noqa: PLW0108
        self.lesson_controller.draft_left.connect(lambda: self.writer.leave())  # noqa: PLW0108
        marking = self.marking_controller
        files.folder_opened.connect(marking.open)
        screens.mark_chosen.connect(dispatcher.slot(marking.race))
        screens.wants_marks_saved.connect(dispatcher.slot(marking.ask_to_save))
        screens.wants_marking.connect(marking.mark_again)
        Subscription(self, self._show_title, session.document.changed)
        Subscription(self, self._build_settings_if_open, self.appearance.changed)
        self.appearance.changed.connect(self._pass_on_motion)

    def _fill_user_policies(self, menu: QMenu) -> None:
        self.user_policy_controller.fill(menu)
        self.marking_controller.fill(menu)

    def _build_settings_if_open(self) -> None:
        if self.appearance.settings_open:
            _ = self.settings

    def _show_title(self) -> None:
        self.setWindowTitle(f"{self.session.study.title.replace('[*]', '[*][*]')} – Banditorium")

    def _pass_on_motion(self) -> None:
        self.stage.set_animated(self.appearance.animated)

    def _defeat(self) -> None:
        from .adversary import defeat

        self._start_on_scenario("Rehearsing the policy", defeat(self.session))

    def _find_run(self, query: "RunQuery") -> None:
        from .search import find_run

        self._start_on_scenario("Searching", find_run(self.session, query))

    def _start_on_scenario(self, words: str, steps: Steps) -> None:
        scenario = self.stage.scenario

        def check() -> None:
            if self.stage.scenario is not scenario:
                raise InputError(f"{words} has stopped, as the scenario changed.")

        self.progress_task.start(words, steps, check)
