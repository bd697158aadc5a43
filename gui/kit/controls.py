"""Buttons, labels and fields in the window's look. Their text is never read as markup."""

import math
from collections.abc import Callable, Sequence
from functools import partial

from PySide6.QtCore import QEvent, QRectF, QSize, Qt, Signal
from PySide6.QtGui import QFocusEvent, QHelpEvent, QKeyEvent, QPainter, QPaintEvent, QResizeEvent
from PySide6.QtWidgets import QAbstractButton, QLabel, QLineEdit, QMenu, QSizePolicy, QWidget

from .canvas import Styled, show_tip
from .glossary import definitions
from .guarded import Guarded
from .lettering import as_tooltip, face
from .pen import CENTRE, Pen
from .theme import Look, label_on


class Button(Guarded, QAbstractButton):
    """A pill that fills with its colour when checked, and cuts its words short when squeezed."""

    look = Look()

    def __init__(
        self,
        parent: QWidget,
        words: str,
        on_click: Callable[[], object] | None = None,
        tip: str = "",
    ) -> None:
        super().__init__(parent)
        self.words = ""
        self.flat = False
        self.colour: Callable[[Look], str] = lambda look: look.palette.text
        self.set_words(words)
        self.setToolTip(as_tooltip(tip))
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        self.setAttribute(Qt.WidgetAttribute.WA_Hover)
        self.setSizePolicy(QSizePolicy.Policy.Maximum, QSizePolicy.Policy.Fixed)
        if on_click:
            self.clicked.connect(lambda _checked: on_click())

    def set_words(self, words: str) -> None:
        if words != self.words:
            self.words = words
            self.setAccessibleName(words)
            self.set_look(self.look)

    def set_look(self, look: Look) -> None:
        self.look = look
        self.updateGeometry()
        self.update()

    def keep_whole(self) -> None:
        """Its neighbours give way instead."""
        self.setSizePolicy(QSizePolicy.Policy.Fixed, QSizePolicy.Policy.Fixed)

    def show_checked(self, checked: bool) -> None:
        """Mirror a state that is kept elsewhere."""
        self.setCheckable(True)
        self.setChecked(checked)

    def nextCheckState(self) -> None:
        """A click only asks; `show_checked` answers."""

    def sizeHint(self) -> QSize:
        width = face(self.look.em, bold=True).width(self.words) + 1.3 * self.look.em
        return QSize(round(width), self.look.px(1.8))

    def minimumSizeHint(self) -> QSize:
        return self.sizeHint().boundedTo(QSize(self.look.px(2.6), self.look.px(1.8)))

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QHelpEvent) and not self.toolTip():
            show_tip(self, event, definitions(self.words) or self.words)
            return True
        return super().event(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self.click()  # Space belongs to play and pause
        else:
            super().keyPressEvent(event)

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            pen, area = Pen(painter, self.look), QRectF(self.rect()).adjusted(1, 1, -1, -1)
            painter.setOpacity(1 if self.isEnabled() else 0.4)
            self.draw(pen, area)
            if self.hasFocus():
                pen.box(area.adjusted(1, 1, -1, -1), None, self.corner(area), pen.palette.gold, 3)

    def corner(self, area: QRectF) -> float:
        return area.height() / 2

    def draw(self, pen: Pen, area: QRectF) -> None:
        palette = pen.palette
        fill = palette.track if self.underMouse() or self.isDown() else palette.card
        ink, outline = palette.text, None if self.flat else palette.border
        if self.isChecked():
            (fill, ink), outline = label_on(self.colour(self.look)), None
        pen.box(area, fill, area.height() / 2, outline)
        self.draw_words(pen, area, ink)

    def draw_words(self, pen: Pen, area: QRectF, ink: str) -> None:
        centre, room = area.center(), area.width() - 0.5 * pen.em
        bold = self.isChecked() or self.flat
        words = pen.face(bold).squeeze(self.words, room)
        if words == "…" and self.isCheckable():  # a policy's colour says more than that
            pen.dot((centre.x(), centre.y()), 0.35 * pen.em, self.colour(self.look))
        else:
            pen.text(words, centre.x(), centre.y(), CENTRE, ink, bold=bold)


class MenuButton(Button):
    """A button with an arrow, which opens the menu that `fill` makes."""

    def __init__(self, parent: QWidget, words: str, fill: Callable[[QMenu], None]) -> None:
        super().__init__(parent, words, self._pop_up)
        self._fill = fill

    def sizeHint(self) -> QSize:
        return super().sizeHint() + QSize(self.look.em, 0)

    def draw_words(self, pen: Pen, area: QRectF, ink: str) -> None:
        em, x, y = pen.em, area.right() - 0.9 * pen.em, area.center().y()
        super().draw_words(pen, area.adjusted(0, 0, -em, 0), ink)
        pen.shape(
            ((x - 0.3 * em, y - 0.15 * em), (x + 0.3 * em, y - 0.15 * em), (x, y + 0.25 * em)), ink
        )

    def _pop_up(self) -> None:
        menu = QMenu(self)
        self._fill(menu)
        menu.aboutToHide.connect(menu.deleteLater)
        menu.popup(self.mapToGlobal(self.rect().bottomLeft()))


class Tabs(Styled):
    """A row of buttons, of which one is checked. When squeezed, the longest names give way."""

    chosen = Signal(int)

    def __init__(self, parent: QWidget, names: Sequence[str] = ()) -> None:
        super().__init__(parent)
        self.buttons: list[Button] = []
        self.setSizePolicy(QSizePolicy.Policy.Maximum, QSizePolicy.Policy.Fixed)
        self.set_names(names)

    def set_names(self, names: Sequence[str]) -> None:
        if list(names) == [button.words for button in self.buttons]:
            return
        for button in self.buttons:
            button.hide()
            button.deleteLater()
        self.buttons = [
            Button(self, name, partial(self.chosen.emit, index)) for index, name in enumerate(names)
        ]
        for button in self.buttons:
            button.show()
        self.set_look(self.look)

    def show_chosen(self, chosen: int) -> None:
        if not self.buttons[chosen].isChecked():
            for index, button in enumerate(self.buttons):
                button.show_checked(index == chosen)
            self.restyle()

    def sizeHint(self) -> QSize:
        widths = (button.sizeHint().width() + self.look.px(0.2) for button in self.buttons)
        return QSize(sum(widths), self.look.px(1.8))

    def minimumSizeHint(self) -> QSize:
        return self.sizeHint().boundedTo(QSize(self.look.px(10), self.look.px(1.8)))

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.restyle()

    def restyle(self) -> None:
        for button in self.buttons:
            button.set_look(self.look)
        gap, count = self.look.px(0.2), len(self.buttons)
        lacking = max(0, self.sizeHint().width() - self.width())
        trim = min(math.ceil(lacking / max(count, 1)), self.look.px(0.6))
        widths = [button.sizeHint().width() - trim for button in self.buttons]
        whole = [button.isChecked() for button in self.buttons]

        def cut_to(widest: int) -> list[int]:
            return [w if kept else min(w, widest) for w, kept in zip(widths, whole, strict=True)]

        widest = max(widths, default=0)
        while widest > gap and sum(cut_to(widest)) + count * gap > self.width():
            widest -= 1
        left = 0
        for button, width in zip(self.buttons, cut_to(widest), strict=True):
            button.setGeometry(left, 0, width, self.height())
            left += button.width() + gap


class Label(QLabel):
    def __init__(
        self, parent: QWidget, text: str = "", bold: bool = False, size: float = 1
    ) -> None:
        super().__init__(parent)
        self.setTextFormat(Qt.TextFormat.PlainText)
        self.setText(text)
        self._bold, self._size = bold, size

    def set_look(self, look: Look) -> None:
        self.setFont(face(look.px(self._size), self._bold).font)

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QHelpEvent):
            show_tip(self, event, definitions(self.text()))
            return True
        return super().event(event)


class Entry(QLineEdit):
    """A field that reports a change once it is finished, and then gives the keys back."""

    entered = Signal(str)

    def __init__(self, parent: QWidget, name: str, ems: float = 6, size: float = 1) -> None:
        super().__init__(parent)
        self.setAccessibleName(name)
        self._ems, self._size = ems, size
        self._shown = ""
        self.editingFinished.connect(self._finish)

    def set_look(self, look: Look) -> None:
        self.setFont(face(look.px(self._size), bold=self._size > 1).font)
        self.setFixedSize(look.px(self._ems), look.px(0.75 + self._size))

    def show_value(self, text: str) -> None:
        """Mirror a value that is kept elsewhere, unless it is being typed over."""
        self._shown = text
        if not self.isModified() and text != self.text():
            self.setText(text)
            self.setCursorPosition(0)
            if self.hasFocus():
                self.selectAll()

    def focusInEvent(self, event: QFocusEvent) -> None:
        super().focusInEvent(event)
        self.selectAll()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        super().keyPressEvent(event)
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self.window().setFocus()

    def cancel(self) -> None:
        self.setText(self._shown)
        self.window().setFocus()

    def _finish(self) -> None:
        typed, changed = self.text(), self.isModified()
        self.setText(self._shown)
        if changed:
            self.entered.emit(typed)


def menu_text(text: str) -> str:
    return text.replace("&", "&&")
