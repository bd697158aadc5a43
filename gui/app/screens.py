"""The screens, of which the session's is in view.

Each is imported and built on first use, so that the Stage shows sooner.
"""

from collections.abc import Callable
from functools import cached_property
from typing import TYPE_CHECKING, TypeVar

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QStackedWidget, QWidget

from banditorium.engine.bandits.bandit import Spec

from ..models.screen_key import NOT_OF_THE_STUDY, ScreenKey
from ..screens.stage.screen import StageScreen
from ..session import Session
from ..signals import batch
from ..widgets.banner import Banner
from ..widgets.canvas import apply_theme, update_as_one
from ..widgets.screen import Screen
from ..widgets.subscription import Subscription
from ..widgets.theme import Theme
from .dispatcher import Dispatcher

if TYPE_CHECKING:
    from ..screens.editor.screen import EditorScreen
    from ..screens.experiment.screen import ExperimentScreen
    from ..screens.lessons.screen import LessonsScreen
    from ..screens.lessons.slide_screen import SlideScreen
    from ..screens.ranking.screen import RankingScreen

S = TypeVar("S", bound=Screen)
_WAIT_SECONDS = 0.025


class Screens(QStackedWidget):
    wants_import = Signal()
    wants_roles = Signal()
    table_pasted = Signal(object)
    """Its text."""
    lesson_chosen = Signal(object)
    mark_chosen = Signal(object)
    wants_marks_saved = Signal()
    wants_marking = Signal()
    wants_new_seed = Signal()

    def __init__(
        self, parent: QWidget, session: Session, dispatcher: Dispatcher, banner: Banner
    ) -> None:
        super().__init__(parent)
        self._session, self._dispatcher, self._banner = session, dispatcher, banner
        self._look: Theme | None = None
        changes = session.screen_changed, session.editor.changed, session.progress.changed
        Subscription(self, self._show_current, *changes)

    @cached_property
    def stage(self) -> StageScreen:
        return self._add(lambda: StageScreen(self, self._session.stage))

    @cached_property
    def experiment(self) -> "ExperimentScreen":
        from ..screens.experiment.screen import ExperimentScreen

        screen = self._add(lambda: ExperimentScreen(self, self._session.experiment))
        screen.panel_chosen.connect(self._dispatcher.slot(self._session.choose_panel))
        screen.watch.connect(self._dispatcher.slot(self._session.watch))
        return screen

    @cached_property
    def editor(self) -> "EditorScreen":
        from ..screens.editor.screen import EditorScreen

        screen = self._add(lambda: EditorScreen(self, self._session))
        screen.built.connect(self._dispatcher.slot(self._session.take_edited_bandit))
        screen.wants_import.connect(self.wants_import)
        screen.wants_roles.connect(self.wants_roles)
        screen.table_pasted.connect(self.table_pasted)
        return screen

    @cached_property
    def lessons(self) -> "LessonsScreen":
        from ..screens.lessons.screen import LessonsScreen

        screen = self._add(lambda: LessonsScreen(self, self._session.lesson_list))
        screen.chosen.connect(self.lesson_chosen)
        return screen

    @cached_property
    def ranking(self) -> "RankingScreen":
        from ..screens.ranking.screen import RankingScreen

        screen = self._add(lambda: RankingScreen(self, self._session.marking))
        screen.chosen.connect(self.mark_chosen)
        screen.wants_save.connect(self.wants_marks_saved)
        screen.wants_marking.connect(self.wants_marking)
        return screen

    @cached_property
    def slide(self) -> "SlideScreen":
        from ..screens.lessons.slide_screen import SlideScreen

        return self._add(lambda: SlideScreen(self, self._session))

    @property
    def current(self) -> Screen:
        if self._session.progress.slide_shown and self._session.screen not in NOT_OF_THE_STUDY:
            return self.slide
        match self._session.screen:
            case ScreenKey.STAGE:
                return self.stage
            case ScreenKey.EXPERIMENT:
                return self.experiment
            case ScreenKey.BANDIT:
                return self.editor
            case ScreenKey.LESSONS:
                return self.lessons
            case ScreenKey.RANKING:
                return self.ranking

    def set_theme(self, theme: Theme) -> None:
        self._look = theme

    def switch(self, screen: ScreenKey) -> None:
        self._dispatcher.run(self._switch, screen)

    def edit(self, spec: Spec) -> None:
        """Show the Bandit screen, with a whole bandit from elsewhere."""

        def take() -> None:
            self._switch(ScreenKey.BANDIT)
            self.editor.change(spec)

        self._dispatcher.run(take)

    def finish_typing(self) -> None:
        """A bandit that is slow to build is not waited for: see `FileController.when_built`."""
        self.window().setFocus()  # a field or a cell that is being typed in reports now
        if self._session.editor.busy:
            self.editor.collect(_WAIT_SECONDS)

    def _switch(self, screen: ScreenKey) -> None:
        self.finish_typing()
        if self._session.progress.slide_shown:
            self._session.progress.put_slide_aside()
        self._session.switch(screen)

    def _show_current(self) -> None:
        if (screen := self.current) is not self.currentWidget():
            self.setCurrentWidget(screen)
            update_as_one(self)
        if self._session.editor.busy:
            _ = self.editor  # even out of view, it must exist to pass the new bandit on

    @batch()
    def _add(self, build: Callable[[], S]) -> S:
        screen = build()
        self.addWidget(screen)
        if self._look:
            apply_theme(screen, self._look)
        screen.revised.connect(self._dispatcher.slot(self._session.revise))
        screen.new_seed.connect(self.wants_new_seed)
        screen.failed.connect(self._banner.error)
        screen.hinted.connect(self._banner.hint)
        screen.acting.connect(self._banner.drop_hint)
        return screen
