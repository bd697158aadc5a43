"""A message or a question that floats over the window without getting in its way."""

from collections.abc import Callable, Mapping
from functools import partial

from PySide6.QtCore import QRectF, Qt, QTimer
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QMenuBar, QWidget

from .controls import Button, Entry, Label
from .layout import ACROSS, Stack
from .pen import Pen

Answers = Mapping[str, Callable[[], object]]
_HINT_MILLISECONDS = 4000


class Banner(Stack):
    def __init__(self, parent: QWidget, low: bool = False) -> None:
        super().__init__(parent, ACROSS, gap=0.8, margins=(1, 0.7))
        self.message = Label(self)
        self.message.setWordWrap(True)
        self.message.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self.message.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.box.addWidget(self.message, 1)
        self._answers = Stack(self, ACROSS, gap=0.3)
        self.box.addWidget(self._answers)
        self._low, self._is_error = low, False
        self._timer = QTimer(self, singleShot=True, interval=_HINT_MILLISECONDS)
        self._timer.timeout.connect(self.hide)
        self.hide()

    def error(self, text: str, answers: Answers | None = None) -> None:
        """Show an error until it is closed."""
        self._timer.stop()
        self._show(text, is_error=True, answers=answers)

    def tell(self, text: str) -> None:
        """Show a message until it is closed."""
        self._timer.stop()
        self._show(text, is_error=False)

    def ask(self, question: str, answers: Answers, field: Entry | None = None) -> None:
        self._timer.stop()
        self._show(question, is_error=False, answers=answers)
        if field:
            field.set_theme(self.theme)
            self._answers.box.insertWidget(0, field)
            field.returnPressed.connect(partial(self._answer, next(iter(answers.values()))))
            field.show()
            field.setFocus()
            self.place()

    def hint(self, text: str) -> None:
        self._timer.start()
        self._show(text, is_error=False)

    def drop_hint(self) -> None:
        if self._timer.isActive():
            self._timer.stop()
            self.hide()

    def place(self) -> None:
        window = self.window()
        width = min(self.theme.px(44), window.width() - self.theme.px(2))
        height = min(self.heightForWidth(width), window.height() // 2)
        menus = window.findChild(QMenuBar)
        below_bars = self.theme.px(3) + (menus.height() if menus and menus.isVisible() else 0)
        top = window.height() - height - self.theme.px(9) if self._low else below_bars
        self.setGeometry((window.width() - width) // 2, top, width, height)

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            pen = Pen(painter, self.theme)
            outline = pen.palette.danger if self._is_error else pen.palette.gold
            area = QRectF(self.rect()).adjusted(2, 2, -2, -2)
            pen.box(area, pen.palette.card, 0.7 * pen.em, outline, 3)

    def _answer(self, action: Callable[[], object]) -> None:
        self.hide()
        action()

    def _show(self, text: str, is_error: bool, answers: Answers | None = None) -> None:
        self._answers.clear()
        for words, action in (answers or {"Close": self.hide}).items():
            button = Button(self, words, partial(self._answer, action))
            button.set_theme(self.theme)
            button.setMinimumWidth(button.sizeHint().width())
            self._answers.box.addWidget(button)
            button.show()
        self._is_error = is_error
        self.message.setText(text)
        self.show()
        self.place()
        self.raise_()
        self.update()
