"""A small experiment that follows the edits."""

from dataclasses import replace

from PySide6.QtWidgets import QWidget

from engine.figures import counted
from engine.scenario import Scenario
from engine.study import Study

from ..experiment.curves import plots_of
from ..experiment.findings import Findings
from ..experiment.model import Lab
from ..kit.canvas import Card
from ..kit.layout import DOWN, arrange
from ..plots.view import PlotView

_ROUNDS, _RUNS = 5000, 64


class Preview(Card):
    """In a drag, one experiment ends before the next starts, so the curves never blink out."""

    def __init__(self, parent: QWidget, lab: Lab) -> None:
        super().__init__(parent)
        self.plot = PlotView(self, "Regret preview")
        arrange(self, DOWN, self.plot)
        self._started_for: Scenario | None = None
        self._lab = lab
        self._findings: Findings | None = None
        self._drawn: object = None

    def follow(self, scenario: Scenario) -> bool:
        """Returns whether there is more to come."""
        lab = self._lab
        running = lab.job is not None and not lab.job.ended
        lab.new_problem()
        running = running or (lab.job is not None and not lab.job.ended)  # without a failed policy
        if not running and lab.job:
            self._findings = lab.findings()
        if not running and scenario is not self._started_for:
            self._started_for, running = scenario, True
            small = replace(
                scenario, rounds=min(scenario.rounds, _ROUNDS), runs=min(scenario.runs, _RUNS)
            )
            lab.open(Study.of(small))
            lab.start()
        self._draw(running, lab.problem)
        return running

    def _draw(self, updating: bool, problem: str) -> None:
        findings = self._findings or self._lab.findings()
        state = id(findings.results[0]), updating, self.look
        if state != self._drawn:
            self._drawn = state
            title = (
                f"Mean pseudo-regret, {counted(findings.scenario.runs, 'run')}"
                + " (updating…)" * updating
            )
            self.plot.show_plot(replace(plots_of(findings, self.look)[0], title=problem or title))
