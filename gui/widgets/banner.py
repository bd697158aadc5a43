"""A message or a question that floats over the window without getting in its way."""

from collections.abc import Callable, Mapping
from functools import partial

from PySide6.QtCore import QMargins, QRect, QRectF, QSize, Qt, QTimer
from PySide6.QtGui import QHideEvent, QPainter, QPaintEvent, QShowEvent
from PySide6.QtWidgets import QWidget

from ..signals import defer
from .canvas import Canvas
from .controls import Button, Entry, Label
from .free_place import Clickable, control_areas, free_place, in_sight, picture_areas
from .layout import ACROSS, Stack
from .pen import Pen

Answers = Mapping[str, Callable[[], object]]
_HINT_MILLISECONDS = 4000
_FOLLOW_MILLISECONDS = 100
_WIDTHS_EMS, _NARROW_WORDS_EMS, _ABOVE_FOOT_EMS = (44, 34, 26), 17, 8


class Banner(Clickable, Stack):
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
        self._follower = QTimer(self, interval=_FOLLOW_MILLISECONDS)
        """Controls come and go under it, with the screen and the panes."""
        self._follower.timeout.connect(self.place)
        self._room = Canvas(parent)
        self._room.hide()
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

    @property
    def is_asking(self) -> bool:
        return self.isVisible() and self._answers.box.count() > 1

    def drop_hint(self) -> None:
        if self._is_hint:
            self._timer.stop()
            self.hide()

    def place(self) -> None:
        """Where it covers no control. If there is no such place, the window makes room for it."""
        if self.isHidden():
            return
        window, px = self.window(), self.theme.px
        widths = [min(px(ems), window.width() - px(2)) for ems in _WIDTHS_EMS]
        page = self._covering_page()
        if page or self._room.isHidden():
            self._room.hide()
            if place := self._free_place(page or window, widths):
                self.setGeometry(place)
                return
        height = self._height_at(widths[0])
        self._room.setFixedHeight(height)
        if not page and (rows := window.layout()):
            if self._room.isHidden():
                rows.addWidget(self._room)
                self._room.show()
                for banner in window.findChildren(Banner):  # the others' rooms move up
                    banner.place()
            rows.activate()
        top = px(3) if page else self._room.y()
        self.setGeometry((window.width() - widths[0]) // 2, top, widths[0], height)

    def showEvent(self, event: QShowEvent) -> None:
        self._follower.start()

    def hideEvent(self, event: QHideEvent) -> None:
        self._follower.stop()
        self._room.hide()

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            pen = Pen(painter, self.theme)
            outline = pen.palette.danger if self._is_error else pen.palette.gold
            area = QRectF(self.rect()).adjusted(2, 2, -2, -2)
            pen.box(area, pen.palette.card, 0.7 * pen.em, outline, 3)

    @property
    def _is_hint(self) -> bool:
        return self._timer.isActive()

    def _free_place(self, root: QWidget, widths: list[int]) -> QRect | None:
        """It would sooner be narrow, or near the foot, than cover the main picture."""
        px, low = self.theme.px, self._low or self._is_hint
        whole = self.window().rect() - QMargins(px(0.6), px(3), px(0.6), px(0.6))
        usual = whole.adjusted(0, 0, 0, px(0.6) - px(_ABOVE_FOOT_EMS))
        widgets, margin = [*in_sight(root)], QMargins(1, 1, 1, 1) * px(0.2)
        controls = tuple(box + margin for box in control_areas(widgets, self))
        both = *controls, *picture_areas(widgets)
        narrow = min(widths[-1], self._answers.sizeHint().width() + px(_NARROW_WORDS_EMS))
        sizes = tuple(QSize(width, self._height_at(width)) for width in (*widths, narrow))
        ways = (usual, both, sizes), (whole, both, sizes), (usual, controls, sizes[:-1])
        return next(filter(None, (free_place(*way, low) for way in ways)), None)

    def _height_at(self, width: int) -> int:
        return min(self.heightForWidth(width), self.window().height() // 2)

    def _covering_page(self) -> QWidget | None:
        """The topmost page that fills the window, and so hides all other controls."""
        window = self.window()
        children = (child for child in reversed(window.children()) if isinstance(child, QWidget))
        whole = (child for child in children if child.geometry() == window.rect())
        return next((page for page in whole if page.isVisible() and not _in_rows(page)), None)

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
        defer(self.place)  # once the controls have moved
        self.raise_()
        self.update()


def _in_rows(widget: QWidget) -> bool:
    rows = widget.window().layout()
    return rows is not None and rows.indexOf(widget) >= 0
