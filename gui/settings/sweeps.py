"""What is swept, and over which values."""

from dataclasses import replace
from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QMenu, QWidget

from engine.errors import InputError, located
from engine.reading.sweep import parse_values
from engine.scenario import Scenario
from engine.sweep import Sweep, suggested, sweepable

from ..kit.canvas import apply_look
from ..kit.controls import Button, Entry, MenuButton, menu_text
from .rows import Section


class SweepsSection(Section):
    swept = Signal(object)
    """All the sweeps that are wanted, as a tuple."""

    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        self._sweeps: tuple[Sweep, ...] = ()
        self._built_for: object = None
        self._values: list[Entry] = []

    def show_sweeps(self, sweeps: tuple[Sweep, ...], scenario: Scenario) -> None:
        self._sweeps, self.scenario = sweeps, scenario
        captions = [
            f"Values of {sweepable(scenario)[sweep.over]}"
            + f" for {sweep.policy}" * bool(sweep.policy)
            for sweep in sweeps
        ]
        if captions != self._built_for:
            self._built_for = captions
            self._build(captions)
        for entry, sweep in zip(self._values, sweeps, strict=True):
            entry.show_value(", ".join(f"{value:.15g}" for value in sweep.values))

    def _build(self, captions: list[str]) -> None:
        self.clear()
        self._values = []
        self.add_heading("The sweep")
        for index, caption in enumerate(captions):
            remove = Button(self, "✗", partial(self._replace, index), tip="Remove the sweep")
            remove.setAccessibleName("Remove the sweep")
            self.add_row(self.caption(caption), remove)
            entry = Entry(self, caption, ems=19)
            entry.entered.connect(partial(self._enter, index))
            self.add_row(entry, None)
            self._values.append(entry)
        self.add_row(MenuButton(self, "Sweep a value", self._offer), None)
        apply_look(self, self.look)

    def _offer(self, menu: QMenu) -> None:
        for over, name in sweepable(self.scenario).items():
            words = name if over.startswith("bandit.") or name == over else f"{name} ({over})"
            menu.addAction(menu_text(words), partial(self._add, over))

    def _add(self, over: str) -> None:
        """It takes the place of any sweep of the same policies."""
        new = suggested(over, self.scenario)
        taken = set(new.players(self.scenario))
        others = (old for old in self._sweeps if taken.isdisjoint(old.players(self.scenario)))
        self.swept.emit((*others, new))

    def _enter(self, index: int, typed: str) -> None:
        try:
            with located("Sweep"):
                self._replace(index, replace(self._sweeps[index], values=parse_values(typed)))
        except InputError as error:
            self.failed.emit(str(error))

    def _replace(self, index: int, *sweeps: Sweep) -> None:
        self.swept.emit((*self._sweeps[:index], *sweeps, *self._sweeps[index + 1 :]))
