"""The thin slider under a number, and the field whose arrow keys move it."""

from bisect import bisect_left

from PySide6.QtCore import QEvent, QRectF, Qt, Signal
from PySide6.QtGui import QEnterEvent, QFocusEvent, QHideEvent, QKeyEvent, QMouseEvent
from PySide6.QtWidgets import QWidget

from ...models.steps import Steps, including
from ...widgets.canvas import Canvas
from ...widgets.controls import Entry
from ...widgets.free_place import Clickable
from ...widgets.pen import Pen

_STEPS_OF_KEYS: dict[int, int] = {Qt.Key.Key_Up: 1, Qt.Key.Key_Down: -1}
_KNOB_EMS, _QUIET_KNOB_EMS = 0.38, 0.24
_SHARE_IN_PLACE_OF_A_WORD = 0.1


class Slider(Clickable, Canvas):
    """A screen reader uses the field above it, which says the value and takes the same steps."""

    grabbed = Signal()
    moved = Signal(object)
    released = Signal(bool)
    """Whether the value is to be kept."""

    def __init__(self, parent: QWidget, name: str) -> None:
        super().__init__(parent, f"Slider for {name}")
        self.setCursor(Qt.CursorShape.SizeHorCursor)
        self.steps: Steps = (0,)
        self.value: float | str = 0
        self.is_held = False
        self._model: tuple[Steps, float | str] = self.steps, self.value
        self._offset = 0.0

    def show_value(self, steps: Steps, value: float | str) -> None:
        """While it is held, it keeps its scale and follows the hand."""
        self._model = including(steps, None if isinstance(value, str) else value), value
        if not self.is_held and self._model != (self.steps, self.value):
            self.steps, self.value = self._model
            self.update()

    def x_of(self, value: float) -> float:
        margin = self.theme.px(_KNOB_EMS) + 1
        share = self.steps.index(value) / max(len(self.steps) - 1, 1)
        return margin + share * (self.width() - 2 * margin)

    def step(self, by: int) -> None:
        self._grab()
        place = self._place + by * (not isinstance(self.value, str))
        self._move(self.steps[min(max(place, 0), len(self.steps) - 1)])

    def release(self, keep: bool = True) -> None:
        if self.is_held:
            self.is_held = False
            self.released.emit(keep)
            self.steps, self.value = self._model
            self.update()
        if self.hasFocus():
            self.window().setFocus()

    def restyle(self) -> None:
        self.setFixedHeight(2 * self.theme.px(_KNOB_EMS) + 2)

    def draw(self, pen: Pen, area: QRectF) -> None:
        is_lit, y, palette = self.is_held or self.underMouse(), area.center().y(), pen.palette
        thickness = max(round(0.1 * pen.em), 1)
        pen.fill(QRectF(0, y - thickness / 2, area.width(), thickness), palette.border)
        radius = (_KNOB_EMS if is_lit else _QUIET_KNOB_EMS) * pen.em
        centre = self.x_of(self.steps[self._place]), y
        pen.dot(centre, radius, palette.text if is_lit else palette.quiet)
        if isinstance(self.value, str):  # a ring, as a word has no place on the scale
            pen.dot(centre, radius - thickness, palette.card)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() != Qt.MouseButton.LeftButton:
            return
        self.setFocus()  # a field that is being typed in reports now
        if self.isVisible():
            self._grab()
            x = event.position().x()
            offset = self.x_of(self.steps[self._place]) - x
            self._offset = offset if abs(offset) < self.height() else 0  # the knob does not jump
            self.mouseMoveEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self.is_held:
            x = event.position().x() + self._offset
            self._move(min(self.steps, key=lambda value: abs(self.x_of(value) - x)))

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton:
            self.release()

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QKeyEvent) and self.take_key(event):
            return True
        return super().event(event)

    def take_key(self, event: QKeyEvent) -> bool:
        """During a drag Esc goes back, and no other key does anything."""
        if not self.is_held:
            return False
        if event.type() == QEvent.Type.KeyPress and event.key() == Qt.Key.Key_Escape:
            self.release(keep=False)
        event.accept()
        return True

    def focusOutEvent(self, event: QFocusEvent) -> None:
        self.release()

    def hideEvent(self, event: QHideEvent) -> None:
        self.release()

    def enterEvent(self, event: QEnterEvent) -> None:
        self.update()

    def leaveEvent(self, event: QEvent) -> None:
        self.update()

    @property
    def _place(self) -> int:
        value = _SHARE_IN_PLACE_OF_A_WORD if isinstance(self.value, str) else self.value
        return bisect_left(self.steps, value)

    def _grab(self) -> None:
        if not self.is_held:
            self.is_held = True
            self.grabbed.emit()
            self.update()

    def _move(self, value: float) -> None:
        if value != self.value:
            self.value = value
            self.update()
            self.moved.emit(value)


class SteppedEntry(Entry):
    """Up and Down move its slider, for as long as they are held."""

    grabbed = Signal()
    moved = Signal(object)
    released = Signal(bool)
    """These pass on the slider's."""
    waits_for_release = False
    """Each value is slow to take, so only the last is entered, as if it had been typed."""

    def __init__(self, parent: QWidget, name: str) -> None:
        super().__init__(parent, name)
        self.slider = Slider(parent, name)
        self.setAccessibleDescription("Up and Down change it by a step.")
        self._waits = False
        self.slider.grabbed.connect(self._grab)
        self.slider.moved.connect(self._move)
        self.slider.released.connect(self._release)

    def set_row_visible(self, visible: bool) -> None:
        row = self.slider.parentWidget()
        assert row
        row.setVisible(visible)

    def event(self, event: QEvent) -> bool:
        if not isinstance(event, QKeyEvent):
            return super().event(event)
        if not (by := _STEPS_OF_KEYS.get(event.key())):
            return self.slider.take_key(event) or super().event(event)
        if event.type() == QEvent.Type.KeyPress:
            if not self.slider.is_held:
                self.editingFinished.emit()  # it steps from what has been typed
            if self.isVisible():
                self.slider.step(by)
        elif event.type() == QEvent.Type.KeyRelease and not event.isAutoRepeat():
            self.slider.release()
        event.accept()
        return True

    def focusOutEvent(self, event: QFocusEvent) -> None:
        self.slider.release()
        super().focusOutEvent(event)

    def _grab(self) -> None:
        self._waits = self.waits_for_release
        if not self._waits:
            self.grabbed.emit()

    def _move(self, value: float) -> None:
        if self._waits:
            self.setText(str(value))
            self.setModified(True)
        else:
            self.moved.emit(value)

    def _release(self, keep: bool) -> None:
        if self._waits:
            self.setModified(keep and self.isModified())
            self.editingFinished.emit()
        else:
            self.released.emit(keep)
