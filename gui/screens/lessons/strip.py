"""The beat's words and formula, under whichever screen it has set."""

from PySide6.QtCore import QRectF, QTimer, Signal
from PySide6.QtWidgets import QSizePolicy, QWidget

from banditorium.engine.lessons.beat_text import first_false

from ...beats import source_of
from ...models.experiment import ExperimentModel
from ...models.lesson_progress import LessonProgress
from ...models.stage import Stage
from ...widgets.canvas import Canvas
from ...widgets.controls import Button, Label
from ...widgets.description import sentences
from ...widgets.free_place import MainPicture
from ...widgets.layout import ACROSS, DOWN, Stack, arrange
from ...widgets.pen import Pen
from ...widgets.subscription import Subscription
from ...widgets.theme import mix
from .typeset import draw_formula

_SIZES, _LINE, _TEXT_EMS, _FORMULA_SHARE = (1.3, 1.2, 1.1, 1), 1.3, 5.3, 0.36
_ANSWER_EMS = 7.2


class Strip(MainPicture, Canvas):
    turned = Signal(int)
    left = Signal()

    def __init__(
        self, parent: QWidget, progress: LessonProgress, stage: Stage, experiment: ExperimentModel
    ) -> None:
        super().__init__(parent, "Lesson")
        self._progress, self._stage, self._experiment = progress, stage, experiment
        self._shown: object = None
        self._words, self._complete = "", True
        self.title, self.place = Label(self, bold=True), Label(self)
        self.title.setMinimumWidth(1)
        self.place.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        self.place.setObjectName("quiet")
        self.back = Button(self, "Back", lambda: self.turned.emit(-1), "←, ↑ or Page Up")
        self.next = Button(self, "Next", lambda: self.turned.emit(1), "→, ↓, Space or Page Down")
        self.leave = Button(self, "Leave the lesson", self.left.emit)
        header = Stack(
            self,
            ACROSS,
            self.title,
            (self.place, 1),
            self.back,
            self.next,
            self.leave,
            gap=0.5,
            margins=(0.8, 0.35),
        )
        arrange(self, DOWN, header, None)
        self.timer = QTimer(self, interval=30)
        self.timer.timeout.connect(self.refresh)
        Subscription(self, self.refresh, progress.changed)

    def refresh(self) -> None:
        """Numbers that are not there yet are filled in as they come, and then stay."""
        progress, lesson = self._progress, self._progress.lesson
        self.setVisible(lesson is not None)
        self.back.setVisible(not progress.paused)
        self.leave.set_words("Back to writing" if progress.is_tried else "Leave the lesson")
        self.restyle()
        shown = lesson, progress.beat_number, progress.text, progress.is_draft, progress.is_tried
        if lesson and progress.paused:
            self.next.setEnabled(True)
            self._shown, self._words, self._complete = None, "", True
            self.title.setText(lesson.title)
            self.place.setText(f"Paused at {progress.beat_number + 1} of {len(lesson.beats)}")
            self.next.set_words("Return (→)")
            self.update()
        elif lesson and (text := progress.text) and not (self._shown == shown and self._complete):
            beat, last = lesson.beats[progress.beat_number], len(lesson.beats)
            source = source_of(self._stage, self._experiment, beat)
            words, said = text.words(source)
            false, checked = first_false(beat.claims, source)
            self._shown, self._words, self._complete = shown, words, said and checked
            self.title.setText(lesson.title)
            warning = f"  ·  These words assume {false}, which is false here" if false else ""
            answer = "  ·  Answer" if progress.answer_shown else "  ·  The answer comes next"
            answer *= bool(beat.answer)
            self.place.setText(f"{progress.beat_number + 1} of {last}{answer}{warning}")
            self.back.setEnabled(progress.beat_number > 0 or progress.answer_shown)
            has_next = progress.beat_number + 1 < last
            onward = "Next" if has_next or progress.is_draft else "More lessons"
            is_written = progress.is_draft and not progress.is_tried
            self.next.setEnabled(has_next or progress.answer_waits or not is_written)
            self.next.set_words("Show the answer" if progress.answer_waits else onward)
            self.update()
        if not lesson or self._complete:
            self.timer.stop()
        else:
            self.timer.start()

    @property
    def _has_words(self) -> bool:
        """A slide has its own, so only its answer stands here."""
        progress = self._progress
        return not progress.paused and (progress.answer_shown or not progress.slide_shown)

    def background(self) -> str:
        return mix(self.theme.palette.glow, self.theme.palette.card, 0.6)

    def restyle(self) -> None:
        ems = _ANSWER_EMS if self._progress.answer_shown else _TEXT_EMS
        ems -= 1.2 * self.theme.is_compact  # longer lines hold as much with one less
        self.setFixedHeight(self.theme.px(2.5 + ems * self._has_words))

    def describe(self) -> str:
        beat, place = self._progress.beat, self.place.text().split("  ·  ")
        if not self._has_words:
            return sentences(*place)
        formula = beat.formula if beat and not self._progress.answer_shown else ""
        return sentences(*place, self._words, formula and f"The formula, in LaTeX: {formula}")

    def draw(self, pen: Pen, area: QRectF) -> None:
        em, beat = pen.em, self._progress.beat
        pen.fill(QRectF(0, 0, area.width(), 2), pen.palette.gold)
        if not (beat and self._has_words):
            return
        area = area.adjusted(0.8 * em, 2.3 * em, -0.8 * em, -0.3 * em)
        if beat.formula and not self._progress.answer_shown:
            area.setRight(draw_formula(pen, area, beat.formula, _FORMULA_SHARE) - 1.5 * em)
        for size in _SIZES:
            font, lines = pen.face(size=size), int(area.height() / (size * _LINE * em))
            if font.holds(self._words, area.width(), lines):
                break
        rows = font.wrap(self._words, area.width(), lines)
        for row, line in enumerate(rows):
            y = area.center().y() + (row - (len(rows) - 1) / 2) * size * _LINE * em
            pen.text(line, area.left(), y, size=size)
