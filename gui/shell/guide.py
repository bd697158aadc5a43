"""A lesson in the window: the clicker, the strip of words and the pointer."""

from functools import cached_property
from typing import TYPE_CHECKING

from PySide6.QtCore import QPoint, QRect
from PySide6.QtWidgets import QBoxLayout

from ..kit.canvas import apply_look
from ..lessons.pointer import Pointer
from ..session import LESSONS

if TYPE_CHECKING:
    from ..lessons.strip import Strip
    from .window import Window


class Guide:
    def __init__(self, window: "Window", rows: QBoxLayout) -> None:
        self._window, self._session, self._rows = window, window.session, rows
        self.pointer = Pointer(window, self._pointed_at)

    @cached_property
    def strip(self) -> "Strip":
        from ..lessons.strip import Strip  # not before a lesson, so that the Stage shows sooner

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

    def turn_page(self, by: int) -> None:
        """The clicker drives the lesson if there is one, and otherwise the screen."""
        window, session, lesson = self._window, self._session, self._session.lesson
        if not lesson or session.screen == LESSONS:
            window.screen_in_view.perform(window.screen_in_view.turn_page, by)
        elif session.beat_number + by < len(lesson.beats):
            window.finish_typing()
            window.changing(session.go_to_beat)(max(session.beat_number + by, 0))
        else:
            window.lessons_screen.follow(lesson.title)
            session.leave_lesson()
            window.changing(window.switch)(LESSONS)

    def _pointed_at(self) -> QRect | None:
        beat = self._session.beat
        on_screen = beat and beat.pose.screen == self._session.screen.lower()
        found = self._window.screen_in_view.target(beat.point) if beat and on_screen else None
        if not found or not found[0].isVisible():
            return None
        return found[1].translated(found[0].mapTo(self._window, QPoint()))
