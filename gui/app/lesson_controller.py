"""A lesson in the window: the clicker, the strip of words, the pointer and the kept edits."""

from functools import cached_property, partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, QPoint, QRect, Signal
from PySide6.QtWidgets import QBoxLayout

from .. import opening
from ..models.kept_edits import Edits
from ..models.screen_key import ScreenKey
from ..screens.lessons.bookmarks import Bookmarks
from ..screens.lessons.pointer import Pointer
from ..session import Session
from ..signals import batch
from ..widgets.background_tasks import BackgroundTasks
from ..widgets.banner import Banner
from ..widgets.canvas import apply_theme
from ..widgets.scroll_area import in_view, scroll_ranges, scroll_to
from ..widgets.subscription import Subscription
from .dispatcher import Dispatcher
from .key_router import KeyRouter
from .screens import Screens
from .styling import Styling

if TYPE_CHECKING:
    from banditorium.engine.lessons.lesson import Lesson

    from ..screens.lessons.strip import Strip

BRING_BACK_KEY = "Z"


class LessonController(QObject):
    draft_left = Signal()
    """The user wants to leave a lesson that is being written."""

    def __init__(
        self,
        session: Session,
        screens: Screens,
        styling: Styling,
        banner: Banner,
        dispatcher: Dispatcher,
        tasks: BackgroundTasks,
        rows: QBoxLayout,
        data: Path | None,
    ) -> None:
        """The strip is added to `rows`. Bookmarks are kept in the folder `data`."""
        super().__init__(screens)
        self._session, self._progress = session, session.progress
        self._screens, self._styling, self._banner = screens, styling, banner
        self._dispatcher, self._tasks, self._rows = dispatcher, tasks, rows
        self._window = window = screens.window()
        self.pointer = Pointer(window, self._pointed_at)
        KeyRouter(window, session, self.turn_page)
        self._bookmarks = Bookmarks(data)
        self._lesson: Lesson | None = None
        self._scrolled_for: object = None
        self._kept = session.kept.sets
        changes = session.progress.changed, session.screen_changed, session.stage.changed
        Subscription(window, self._show_lesson, *changes, late=True)
        Subscription(window, self._tell_of_kept_edits, session.kept.changed, late=True)
        Subscription(window, self._offer_bookmark, session.progress.changed, late=True)

    @cached_property
    def strip(self) -> "Strip":
        from ..screens.lessons.strip import Strip

        session = self._session
        with batch():
            strip = Strip(self._window, session.progress, session.stage, session.experiment)
            self._rows.addWidget(strip)
            strip.lower()
            apply_theme(strip, self._styling.theme)
        strip.turned.connect(self.turn_page)
        strip.left.connect(self._leave)
        return strip

    def turn_page(self, by: int) -> None:
        """The clicker drives the lesson if there is one, and otherwise the screen."""
        session, progress, lesson = self._session, self._progress, self._progress.lesson
        number = progress.beat_number + (0 if progress.paused else by)
        in_list = session.screen is ScreenKey.LESSONS and not progress.paused
        if not lesson or in_list or session.screen is ScreenKey.RANKING:
            self._screens.current.perform(self._screens.current.turn_page, by)
            return
        self._screens.finish_typing()
        if progress.answer_waits if by > 0 else progress.answer_shown and not progress.paused:
            progress.toggle_answer()  # the beat is not set afresh, so the room's attempt stays
        elif number == len(lesson.beats) and progress.is_draft:
            if progress.is_tried:
                self.draft_left.emit()
        elif number == len(lesson.beats):
            self._dispatcher.run(self._finish, lesson)
        elif number >= 0 or not session.edited:
            self._dispatcher.run(self._go_to, max(number, 0))

    def bring_back(self, edits: Edits | None = None) -> None:
        """Put a set of kept edits in view: by default, the newest."""
        kept = self._session.kept

        def swap(edits: Edits) -> None:
            opening.bring_back(self._session, edits)
            self._kept = kept.sets
            more = f" {BRING_BACK_KEY} brings back the next set." * bool(kept.sets)
            source = "" if edits.beat is None else f" from beat {edits.beat + 1}"
            self._banner.hint(f"These are your edits{source}.{more}")

        self._screens.finish_typing()
        if kept.sets:
            self._dispatcher.run(swap, edits or kept.sets[-1])
        elif not self._banner.is_asking:  # it may be offering the edits that a crash has left
            self._banner.hint("No other edits are kept.")

    def _leave(self) -> None:
        if self._progress.is_draft:
            self.draft_left.emit()
        else:
            self._dispatcher.run(opening.leave_lesson, self._session)

    def _go_to(self, number: int) -> None:
        if lesson := self._progress.lesson:
            opening.go_to_beat(self._session, lesson, number)
            self._remember(number)

    def _finish(self, lesson: "Lesson") -> None:
        """Edits are kept as at any other turn, so that the next lesson starts with no question."""
        opening.go_to_beat(self._session, lesson, self._progress.beat_number)
        self._remember(0)
        opening.leave_lesson(self._session)
        self._screens.lessons.offer_next(lesson.title)
        self._session.switch(ScreenKey.LESSONS)

    def _remember(self, number: int) -> None:
        if (lesson := self._progress.lesson) and not self._progress.is_draft:
            self._tasks.run_after_paint(partial(self._bookmarks.remember, lesson, number))

    def _show_lesson(self) -> None:
        in_lesson = self._progress.lesson is not None
        if in_lesson:
            _ = self.strip  # once built, it follows the lesson by itself
        self.pointer.set_active(in_lesson)

    def _tell_of_kept_edits(self) -> None:
        known, self._kept = self._kept, self._session.kept.sets
        if set(self._kept) - set(known):
            self._banner.hint(f"Your edits are kept. {BRING_BACK_KEY} brings them back.")

    def _offer_bookmark(self) -> None:
        lesson = self._progress.lesson
        is_new = lesson is not self._lesson and not self._progress.is_draft
        if lesson and is_new and (left := self._bookmarks.beat_of(lesson)):
            self._banner.ask(
                f"You left this lesson at beat {left + 1} of {len(lesson.beats)}.",
                {
                    f"Go to beat {left + 1}": partial(self._dispatcher.run, self._go_to, left),
                    "Start again": partial(self._remember, 0),
                },
            )
        self._lesson = lesson

    def _pointed_at(self) -> QRect | None:
        beat = self._progress.beat
        on_screen = beat and beat.view_state.screen == self._session.screen
        found = self._screens.current.target(beat.point) if beat and on_screen else None
        widget, box = found if found and found[0].isVisible() else (None, QRect())
        screen = self._screens.current
        # Once for each beat, and again while the layout settles. In between, the user may scroll.
        if (aim := (id(beat), widget, scroll_ranges(screen))) != self._scrolled_for:
            self._scrolled_for = aim
            scroll_to(screen, widget)
        if not widget or (box := in_view(widget, box)).isEmpty():
            return None
        return box.translated(widget.mapTo(self._window, QPoint()))
