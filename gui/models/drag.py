"""One drag of a number in Settings, and the study at each of its values."""

from collections.abc import Callable
from dataclasses import dataclass

from banditorium.engine.core.number_format import plain
from banditorium.engine.simulation.scenario import Scenario
from banditorium.engine.study.study import Study

from ..document import Document
from . import titles
from .steps import Steps

SECONDS_A_VALUE = 0.07
"""A moving hand's values are taken this often. What is not played by then is shown unfinished."""


@dataclass(frozen=True)
class DraggedNumber:
    symbol: str
    steps: Steps
    start: float | str
    """A word, such as "decaying", is no step."""
    revise: Callable[[Scenario, float], Scenario]

    def words(self, value: float | str) -> str:
        return f"{self.symbol} = {value if isinstance(value, str) else plain(value)}"


class Drag:
    """Each value revises the study as it was at the start, so the way there leaves no trace."""

    def __init__(self, number: DraggedNumber, document: Document) -> None:
        self.number, self.value = number, number.start
        self.origin, self.panel = document.study, document.panel
        self._studies = {number.start: self.origin}

    @property
    def study(self) -> Study:
        return self.study_at(self.value)

    def study_at(self, value: float | str) -> Study:
        """Raises InputError if the value does not fit."""
        if value not in self._studies:
            assert not isinstance(value, str)
            scenario = self.number.revise(self.origin.panels[self.panel], value)
            scenario = titles.after_edit(scenario, self.origin, self.panel)
            self._studies[value] = self.origin.revised(self.panel, scenario)
        return self._studies[value]

    def nearest_steps(self) -> list[float]:
        """All the steps, by their distance from the value."""
        steps = self.number.steps
        here = 0 if isinstance(self.value, str) else steps.index(self.value)
        return [steps[i] for i in sorted(range(len(steps)), key=lambda i: abs(i - here))]
