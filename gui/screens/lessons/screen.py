"""The list of lessons."""

from functools import partial

from PySide6.QtCore import QRectF, QSize, Signal
from PySide6.QtWidgets import QSizePolicy, QWidget

from banditorium.engine import library
from banditorium.engine.core.number_format import counted

from ...widgets.controls import Button, Label
from ...widgets.layout import ACROSS, DOWN, Stack, arrange
from ...widgets.pen import CENTRE, RIGHT, Pen
from ...widgets.screen import Screen
from ...widgets.theme import label_on

_ROOMY_CARD_EMS = 36, 6


class LessonsScreen(Screen):
    chosen = Signal(str)

    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent, "Lessons")
        lessons = library.lessons()
        self.cards = [
            _LessonCard(self, number, *about, partial(self.chosen.emit, name))
            for number, (name, about) in enumerate(lessons.items())
        ]
        self._names, self.upcoming = list(lessons), 0
        """The lesson that a clicker starts."""
        self._titles = [title for title, *_ in lessons.values()]
        half = (len(self.cards) + 1) // 2
        columns = (
            Stack(self, DOWN, *cards, gap=0.5) for cards in (self.cards[:half], self.cards[half:])
        )
        advice = Label(
            self,
            "Page Down goes to the next beat, and Page Up back. "
            "Try anything in between: the next beat puts it right, and Z brings your edits back.",
        )
        advice.setObjectName("quiet")
        advice.setWordWrap(True)
        grid = Stack(self, ACROSS, *((column, 1) for column in columns), gap=0.5)
        arrange(self, DOWN, Stack(self, DOWN, advice, (grid, 1), gap=0.6, margins=(1.2, 0.8)))
        self._offer(0)

    def offer_next(self, title: str) -> None:
        """Offer the lesson after the one that has just ended."""
        titles = self._titles
        self._offer((titles.index(title) + 1) % len(titles) if title in titles else 0)

    def turn_page(self, by: int) -> None:
        if by > 0 and self._names:
            self.chosen.emit(self._names[self.upcoming])
        else:
            self._offer(max(self.upcoming - 1, 0))

    def _offer(self, upcoming: int) -> None:
        self.upcoming = upcoming
        for number, card in enumerate(self.cards):
            card.show_checked(number == upcoming)


class _LessonCard(Button):
    def __init__(
        self,
        parent: QWidget,
        number: int,
        title: str,
        question: str,
        beats: int,
        start: partial[None],
    ) -> None:
        super().__init__(parent, title, start)
        self._number, self._question, self._beats = number, question, beats
        self.setAccessibleDescription(question)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)

    def sizeHint(self) -> QSize:
        return QSize(self.theme.px(20), self.theme.px(5))

    def corner(self, area: QRectF) -> float:
        return 0.7 * self.theme.em

    def draw(self, pen: Pen, area: QRectF) -> None:
        pen = pen.scaled_to_fill(area, *_ROOMY_CARD_EMS)
        em, palette, y = pen.em, pen.palette, area.center().y()
        fill = palette.glow if self.underMouse() else palette.card
        pen.box(
            area,
            fill,
            self.corner(area),
            palette.gold if self.isChecked() else palette.border,
            1 + self.isChecked(),
        )
        colour, ink = label_on(pen.theme.arm(self._number))
        pen.dot((area.left() + 2.3 * em, y), 1.35 * em, colour)
        pen.text(str(self._number + 1), area.left() + 2.3 * em, y, CENTRE, ink, bold=True, size=1.3)
        x, right = area.left() + 4.5 * em, area.right() - 0.9 * em
        lines = pen.face().wrap(self._question, right - x, 2)
        y -= 0.7 * em * len(lines)
        title = pen.text(self.words, x, y, bold=True, size=1.15, room=right - x)
        pen.text(
            (counted(self._beats, "beat"), ""),
            right,
            y,
            RIGHT,
            palette.quiet,
            room=right - title.right() - em,
        )
        for row, line in enumerate(lines, start=1):
            pen.text(line, x, y + (0.2 + 1.3 * row) * em, colour=palette.quiet)
