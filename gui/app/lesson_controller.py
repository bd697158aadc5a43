"""A lesson in the window: the clicker, the strip of words, the pointer and the kept edits."""

from functools import cached_property, partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QPoint, QRect
from PySide6.QtWidgets import QBoxLayout

from ..models.kept_edits import Edits
from ..screens.lessons.bookmarks import Bookmarks
from ..screens.lessons.pointer import Pointer
from ..session import LESSONS
from ..widgets.canvas import apply_look

if TYPE_CHECKING:
    from banditorium.engine.lessons.lesson import Lesson

    from ..screens.lessons.strip import Strip
    from .window import Window


class LessonController:
    def __init__(self, window: "Window", rows: QBoxLayout, data: Path | None) -> None:
        self._window, self._session, self._rows = window, window.session, rows
        self.pointer = Pointer(window, self._pointed_at)
        self._bookmarks = Bookmarks(data)
        self._lesson: Lesson | None = None
        self._kept = self._session.kept

    @cached_property
    def strip(self) -> "Strip":
        from ..screens.lessons.strip import Strip

        strip = Strip(self._window, self._session)
        self._rows.addWidget(strip)
        strip.lower()
        apply_look(strip, self._window.appearance.look)
        strip.turned.connect(self.turn_page)
        strip.left.connect(self._window.changing(self._session.leave_lesson))
        return strip

    def mirror(self) -> None:
        in_lesson = self._session.lesson is not None
        if in_lesson or "strip" in vars(self):
            self._window.stage_screen.refresh()  # which also records the next beat ahead
            self.strip.refresh()
        self.pointer.set_active(in_lesson)
        self._tell_news()

    def turn_page(self, by: int) -> None:
        """The clicker drives the lesson if there is one, and otherwise the screen."""
        window, session, lesson = self._window, self._session, self._session.lesson
        number = session.beat_number + (0 if session.lesson_paused else by)
        if not lesson or (session.screen == LESSONS and not session.lesson_paused):
            window.screen_in_view.perform(window.screen_in_view.turn_page, by)
            return
        window.finish_typing()
        if number == len(lesson.beats):
            window.changing(self._finish)(lesson)
        elif number >= 0 or not session.edited:
            window.changing(self._go_to)(max(number, 0))

    def bring_back(self, edits: Edits | None = None) -> None:
        """Put a set of kept edits in view: by default, the newest."""
        window, session = self._window, self._session

        def swap(edits: Edits) -> None:
            session.bring_back(edits)
            self._kept = session.kept
            more = f" {self._key} brings back the next set." * bool(session.kept)
            source = "" if edits.beat is None else f" from beat {edits.beat + 1}"
            window.banner.hint(f"These are your edits{source}.{more}")

        window.finish_typing()
        if session.kept:
            window.changing(swap)(edits or session.kept[-1])
        else:
            window.banner.hint("No other edits are kept.")

    @property
    def _key(self) -> str:
        return self._window.named["edits"].key_names

    def _go_to(self, number: int) -> None:
        self._session.go_to_beat(number)
        self._remember(number)

    def _finish(self, lesson: "Lesson") -> None:
        """Edits are kept as at any other turn, so that the next lesson starts with no question."""
        self._session.go_to_beat(self._session.beat_number)
        self._remember(0)
        self._session.leave_lesson()
        self._window.lessons_screen.follow(lesson.title)
        self._session.switch(LESSONS)

    def _remember(self, number: int) -> None:
        if lesson := self._session.lesson:
            write = partial(self._bookmarks.remember, lesson, number)
            self._window.file_controller.tasks.run(write, lambda _: None)

    def _tell_news(self) -> None:
        window, lesson, kept = self._window, self._session.lesson, self._session.kept
        if set(kept) - set(self._kept):
            window.banner.hint(f"Your edits are kept. {self._key} brings them back.")
        if lesson and lesson is not self._lesson and (left := self._bookmarks.beat_of(lesson)):
            window.banner.ask(
                f"You left this lesson at beat {left + 1} of {len(lesson.beats)}.",
                {
                    f"Go to beat {left + 1}": partial(window.changing(self._go_to), left),
                    "Start again": partial(self._remember, 0),
                },
            )
        self._lesson, self._kept = lesson, kept

    def _pointed_at(self) -> QRect | None:
        beat = self._session.beat
        on_screen = beat and beat.view_state.screen == self._session.screen.lower()
        found = self._window.screen_in_view.target(beat.point) if beat and on_screen else None
        if not found or not found[0].isVisible():
            return None
        return found[1].translated(found[0].mapTo(self._window, QPoint()))
