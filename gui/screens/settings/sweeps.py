"""What is swept, and over which values."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QMenu, QWidget

from banditorium.engine.errors import InputError, located
from banditorium.engine.io.reading.sweep import parse_values
from banditorium.engine.simulation.scenario import Scenario
from banditorium.engine.sweep import Sweep, suggested, sweepable

from ...widgets.canvas import apply_theme
from ...widgets.controls import Entry, MenuButton, menu_text
from .rows import SettingsSection

_ALL = "all policies"


class SweepsSection(SettingsSection):
    swept = Signal(object)
    """A function that gives all the sweeps that are wanted. It may have bandits to build."""

    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        self._sweeps: tuple[Sweep, ...] = ()
        self._values: list[Entry] = []

    def show_sweeps(self, sweeps: tuple[Sweep, ...], scenario: Scenario) -> None:
        self._sweeps, self.scenario = sweeps, scenario
        shape = [
            (f"Values of {sweepable(scenario)[sweep.over]}", sweep.policy, self._choices(sweep))
            for sweep in sweeps
        ]
        if self.must_rebuild(shape):
            self._build(shape)
        for entry, sweep in zip(self._values, sweeps, strict=True):
            entry.show_value(", ".join(f"{value:.15g}" for value in sweep.values))

    def _build(self, shape: list[tuple[str, str, list[str]]]) -> None:
        self._values = []
        self.add_heading("The sweep")
        for index, (caption, policy, choices) in enumerate(shape):
            whose = MenuButton(self, f"for {policy or _ALL}", partial(self._offer_policies, index))
            remove = self.remove_button("Remove the sweep", partial(self._replace, index))
            self.add_row(self.caption(caption), whose, remove)
            whose.setVisible(bool(policy) or len(choices) > 1)
            entry = Entry(self, caption, ems=19)
            entry.entered.connect(partial(self._enter, index))
            self.add_row(entry, None)
            self._values.append(entry)
        self.add_row(MenuButton(self, "Sweep a value", self._offer), None)
        apply_theme(self, self.theme)

    def _offer(self, menu: QMenu) -> None:
        for over, name in sweepable(self.scenario).items():
            words = name if over.startswith("bandit.") or name == over else f"{name} ({over})"
            menu.addAction(menu_text(words), partial(self._add, over))

    def _choices(self, sweep: Sweep) -> list[str]:
        """The names of the policies that it can be narrowed to."""
        places = replace(sweep, policy="").players(self.scenario)
        return [self.scenario.names[place] for place in places]

    def _offer_policies(self, index: int, menu: QMenu) -> None:
        sweep = self._sweeps[index]
        for name in ("", *self._choices(sweep)):
            narrow = partial(self._narrow, sweep, name)
            menu.addAction(menu_text(name or _ALL.capitalize()), narrow)

    def _add(self, over: str) -> None:
        sweeps, scenario = self._sweeps, self.scenario
        self.swept.emit(lambda: _joined(sweeps, suggested(over, scenario), scenario))

    def _narrow(self, sweep: Sweep, policy: str) -> None:
        others = [other for other in self._sweeps if other != sweep]
        self.swept.emit(partial(_joined, others, replace(sweep, policy=policy), self.scenario))

    def _enter(self, index: int, typed: str) -> None:
        try:
            with located("Sweep"):
                self._replace(index, replace(self._sweeps[index], values=parse_values(typed)))
        except InputError as error:
            self.failed.emit(str(error))

    def _replace(self, index: int, *sweeps: Sweep) -> None:
        wanted = *self._sweeps[:index], *sweeps, *self._sweeps[index + 1 :]
        self.swept.emit(lambda: wanted)


def _joined(sweeps: Sequence[Sweep], new: Sweep, scenario: Scenario) -> tuple[Sweep, ...]:
    """`new` takes the place of any sweep of the same policies."""
    taken = set(new.players(scenario))
    return *(old for old in sweeps if taken.isdisjoint(old.players(scenario))), new
