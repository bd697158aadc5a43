"""The Bernoulli arms. Their chances are the truth, so they stay hidden until it is revealed."""

from functools import lru_cache, partial

import numpy as np
from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from banditorium.engine.bandits import Bandit, Bernoulli
from banditorium.engine.bandits.analysis import Analysis
from banditorium.engine.bandits.specs.kinds import ARMS, CHANCE_OF_WINNING
from banditorium.engine.core import limits
from banditorium.engine.core.arrays import Floats
from banditorium.engine.core.number_format import plain
from banditorium.engine.core.problem import default_arm_names
from banditorium.engine.simulation.bandit_edits import with_bandit
from banditorium.engine.simulation.scenario import Scenario

from ...models.steps import HUNDREDTHS, counts
from ...signals import batch
from ...widgets.canvas import apply_theme
from ...widgets.controls import Button, Label
from .rows import SettingsSection
from .slider import SteppedEntry

_MOST_LISTED = 12
_COUNTS = counts(2, 50)


class ArmsSection(SettingsSection):
    """The chances are a section of their own, so that the count's slider outlives their rows."""

    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        self._run = 1
        self.add_heading("The arms")
        self._count = self.add_number("Number of arms", "Arms", ARMS, self._resized)
        self.chances = _Chances(self)
        self.box.addWidget(self.chances)

    def show_scenario(self, scenario: Scenario, run: int, truth: Analysis, revealed: bool) -> None:
        self.scenario, bandit = scenario, scenario.bandit
        if not self._count.slider.is_held:
            self._run = run
        independent = bandit.set_by_win_chances and not bandit.changes
        self._count.set_row_visible(independent)
        self._count.show_value(str(bandit.problem.arms))
        self._count.slider.show_value(_COUNTS, bandit.problem.arms)
        # With fewer rows, a sidebar that is scrolled to its end would move under the hand.
        self.chances.setMinimumHeight(self.chances.height() * self._count.slider.is_held)
        self.chances.show_means(scenario, truth.means, independent, revealed)

    def _resized(self, scenario: Scenario, arms: int) -> Scenario:
        means = scenario.analysis(self._run).means
        return _with_means(scenario, np.concatenate((means, _spare_means(scenario.bandit)))[:arms])


class _Chances(SettingsSection):
    reveal = Signal(bool)

    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        self._entries: list[SteppedEntry] = []
        self._means: Floats = np.empty(0)

    def show_means(
        self, scenario: Scenario, means: Floats, independent: bool, revealed: bool
    ) -> None:
        self.scenario, self._means = scenario, means
        names = scenario.bandit.problem.names
        if self.must_rebuild((independent, names, revealed)):
            self._build(independent, names, revealed)
        for entry, mean in zip(self._entries, means.tolist(), strict=False):
            entry.show_value(plain(mean))
            entry.slider.show_value(HUNDREDTHS, mean)

    def _build(self, independent: bool, names: tuple[str, ...], revealed: bool) -> None:
        self._entries = []
        if not independent:
            self._add_note("Edit them on the Bandit screen.")
            self.add_row(
                Button(self, "Replace with secret Bernoulli arms", self._draw_secret), None
            )
        else:
            buttons = [Button(self, "New secret arms", self._draw_secret)]
            if revealed and len(names) > _MOST_LISTED:
                self._add_note("Edit them on the Bandit screen.")
            elif revealed:
                self._entries = [
                    self.add_number(
                        f"{name} wins", name, CHANCE_OF_WINNING, partial(self._with_mean, arm)
                    )
                    for arm, name in enumerate(names)
                ]
            else:
                self._add_note("Their chances are secret.")
                buttons.append(Button(self, "Reveal and edit", lambda: self.reveal.emit(True)))
            self.add_row(*buttons, None)
        self.box.addStretch()
        apply_theme(self, self.theme)

    def _add_note(self, text: str) -> None:
        note = Label(self, text)
        note.setObjectName("quiet")
        self.box.addWidget(note)

    @batch()
    def _draw_secret(self) -> None:
        self.reveal.emit(False)
        self.revised.emit(_with_means(self.scenario, _secret_means(len(self._means))))

    def _with_mean(self, arm: int, scenario: Scenario, mean: float) -> Scenario:
        means = self._means.copy()
        means[arm] = mean
        return _with_means(scenario, means)


def _with_means(old: Scenario, means: Floats) -> Scenario:
    names = old.bandit.problem.names[: len(means)]
    names += default_arm_names(len(means))[len(names) :]
    unit = old.bandit.unit * old.bandit.set_by_win_chances
    return with_bandit(old, _bernoulli(names, tuple(means.tolist()), unit))


@lru_cache(maxsize=256)
def _bernoulli(names: tuple[str, ...], means: tuple[float, ...], unit: str) -> Bernoulli:
    """The same arms are the same object, so their results are known again."""
    bandit = Bernoulli(names, np.array(means))
    bandit.unit = unit
    return bandit


@lru_cache(maxsize=1)
def _spare_means(bandit: Bandit) -> Floats:
    """For arms that are added to it. They stay the same all through a drag."""
    return _secret_means(limits.ARMS)


def _secret_means(arms: int) -> Floats:
    """Fresh ones each time, so that not even the lecturer knows them."""
    return np.random.default_rng().integers(5, 96, arms) / 100
