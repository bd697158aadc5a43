"""The rows that the sidebar is made of."""

from collections.abc import Callable
from functools import partial
from typing import Any, Protocol

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QWidget

from banditorium.engine.errors import InputError, located
from banditorium.engine.simulation.scenario import Scenario

from ...models.drag import DraggedNumber
from ...widgets.controls import Button, Entry, Label
from ...widgets.layout import ACROSS, DOWN, Stack
from .slider import Slider, SteppedEntry


class Field(Protocol):
    def parse(self, typed: str) -> object: ...


class SettingsSection(Stack):
    """Part of the sidebar. It mirrors `scenario`, and asks for a revised one."""

    revised = Signal(Scenario)
    failed = Signal(str)
    grabbed = Signal(DraggedNumber)
    moved = Signal(object)
    released = Signal(bool)
    scenario: Scenario

    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent, DOWN, gap=0.3)
        self._shape: object = None

    def forward_to(self, owner: QWidget) -> None:
        """`owner` has the same signals."""
        for name in ("revised", "failed", "grabbed", "moved", "released"):
            getattr(self, name).connect(getattr(owner, name))

    def add_heading(self, text: str) -> None:
        self.box.addWidget(Label(self, text, bold=True, size=1.1))

    def must_rebuild(self, shape: object) -> bool:
        """Whether its rows were made for another `shape`. If so, they are gone."""
        differs, self._shape = shape != self._shape, shape
        if differs:
            self.clear()
        return differs

    def remove_button(self, name: str, on_click: Callable[[], object]) -> Button:
        button = Button(self, "✗", on_click, tip=name)
        button.setAccessibleName(name)
        return button

    def add_row(self, *widgets: QWidget | tuple[QWidget, int] | None) -> Stack:
        row = Stack(self, ACROSS, *widgets, gap=0.3)
        self.box.addWidget(row)
        return row

    def caption(self, text: str) -> tuple[Label, int]:
        label = Label(self, text)
        label.setWordWrap(True)
        label.setMinimumWidth(1)
        return label, 1

    def add_number(
        self,
        caption: str,
        symbol: str,
        field: Field,
        revise: Callable[[Scenario, Any], Scenario],
        may_be_blank: bool = False,
        take: Callable[[Any], None] | None = None,
    ) -> SteppedEntry:
        """A field with a slider under it. `symbol` names it in a plot's heading.

        A typed value goes to `take`, if that is given.
        """
        entry = SteppedEntry(self, caption)
        self.follow_drags(entry, symbol, revise)
        row = self.typed_row(entry, field, take or partial(self.ask_for, revise), may_be_blank)
        self.box.addWidget(Stack(self, DOWN, row, entry.slider, gap=0))
        return entry

    def follow_drags(
        self,
        source: Slider | SteppedEntry,
        symbol: str,
        revise: Callable[[Scenario, Any], Scenario],
    ) -> None:
        slider = source if isinstance(source, Slider) else source.slider
        source.grabbed.connect(
            lambda: self.grabbed.emit(DraggedNumber(symbol, slider.steps, slider.value, revise))
        )
        source.moved.connect(self.moved)
        source.released.connect(self.released)

    def ask_for(self, revise: Callable[[Scenario, Any], Scenario], value: object) -> None:
        self.revised.emit(revise(self.scenario, value))

    def typed_row(
        self, entry: Entry, field: Field, take: Callable[[Any], None], may_be_blank: bool
    ) -> Stack:
        """For a blank field, `take` is given None."""
        caption = entry.accessibleName()
        entry.setAlignment(Qt.AlignmentFlag.AlignRight)

        def enter(typed: str) -> None:
            try:
                with located(caption):
                    take(None if may_be_blank and not typed.strip() else field.parse(typed))
            except InputError as error:
                self.failed.emit(str(error))

        entry.entered.connect(enter)
        return Stack(self, ACROSS, self.caption(caption), entry, gap=0.3)
