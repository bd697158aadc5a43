"""Title, caption, rounds, runs, seed and ties."""

from dataclasses import replace

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from banditorium.engine.core import limits
from banditorium.engine.core.section import LONGEST_TEXT, one_line
from banditorium.engine.simulation.scenario import ROUNDS, RUNS, SEED, TIES, Scenario
from banditorium.engine.study.study import Study

from ...models.slow_seeds import learns_slowly
from ...models.steps import Steps, counts
from ...widgets.controls import Entry, Tabs
from .rows import SettingsSection

_ROUNDS, _RUNS, _SEEDS = counts(10, 100_000), counts(1, 10_000), 50


class RunSection(SettingsSection):
    seed_typed = Signal(object)
    caption_typed = Signal(str)

    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        self.add_heading("The run")
        self._title = Entry(self, "Title", ems=15)
        self._title.setMaxLength(LONGEST_TEXT)
        self._title.entered.connect(self._rename)
        self.add_row(self.caption("Title"), self._title)
        self._caption = Entry(self, "Caption", ems=15)
        self._caption.setMaxLength(LONGEST_TEXT)
        self._caption.entered.connect(lambda typed: self.caption_typed.emit(one_line(typed)))
        self._caption_row = self.add_row(self.caption("Caption"), self._caption)
        self._rounds = self.add_number(
            "Rounds", "Rounds", ROUNDS, lambda it, n: replace(it, rounds=n)
        )
        self._runs = self.add_number(
            "Runs to average", "Runs", RUNS, lambda it, n: replace(it, runs=n)
        )
        self._seed = self.add_number(
            "Seed", "Seed", SEED, lambda it, n: replace(it, seed=n), take=self.seed_typed.emit
        )
        self._ties = Tabs(self, ("At random", "First arm"))
        self._ties.chosen.connect(
            lambda index: self.revised.emit(replace(self.scenario, ties=TIES[index]))
        )
        self.add_row(self.caption("Ties"), self._ties)

    def show_scenario(self, scenario: Scenario) -> None:
        self.scenario = scenario
        self._title.show_value(scenario.title)
        self._rounds.show_value(f"{scenario.rounds:,}")
        self._runs.show_value(f"{scenario.runs:,}")
        self._seed.show_value(str(scenario.seed))
        self._rounds.slider.show_value(_ROUNDS, scenario.rounds)
        self._runs.slider.show_value(_RUNS, scenario.runs)
        self._seed.slider.show_value(_seeds_near(scenario.seed), scenario.seed)
        self._seed.waits_for_release = learns_slowly(scenario)
        self._ties.show_chosen(TIES.index(scenario.ties))

    def show_caption(self, study: Study) -> None:
        """A built-in's comes and goes by itself."""
        self._caption_row.setVisible(not study.built_in)
        self._caption.show_value(study.caption)

    def _rename(self, typed: str) -> None:
        self.revised.emit(replace(self.scenario, title=one_line(typed) or self.scenario.title))


def _seeds_near(seed: int) -> Steps:
    """They reach one past each multiple of 50, so that the arrow keys can go on from there."""
    first = seed // _SEEDS * _SEEDS
    return tuple(range(max(first - 1, 0), min(first + _SEEDS, limits.SEED) + 1))
