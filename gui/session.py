"""The study that is open, which keeps the Stage and the Experiment on the same scenario."""

from dataclasses import replace

from engine import limits
from engine.scenario import Scenario
from engine.study import Study

from .experiment.model import Lab
from .stage.model import Stage


class Session:
    """Each change asks the Stage first. If it refuses, nothing has changed."""

    def __init__(self, study: Study, panel: int = 0, run: int = 1) -> None:
        self.stage = Stage(study.panels[panel], run)
        self.lab = Lab(study, panel)
        self.experimenting = study.plot is not None

    @property
    def study(self) -> Study:
        return self.lab.study

    def open(self, study: Study) -> None:
        self.stage.open(study.panels[0])
        self.lab.open(study)
        self.experimenting |= study.plot is not None

    def revise(self, scenario: Scenario) -> None:
        self.stage.revise(scenario)
        self.lab.revise(self.study.revised(self.lab.panel, scenario))

    def new_seed(self) -> None:
        scenario = self.stage.scenario
        self.revise(replace(scenario, seed=(scenario.seed + 1) % (limits.SEED + 1)))

    def choose_panel(self, panel: int) -> None:
        if panel != self.lab.panel:
            self.stage.open(self.study.panels[panel])
            self.lab.panel = panel

    def switch(self, experimenting: bool) -> None:
        self.experimenting = experimenting
        if experimenting:
            self.stage.playhead.pause()

    def watch(self, panel: int, policy: int, run: int) -> None:
        """One of the experiment's runs, at the round that the experiment has reached."""
        result = self.lab.findings().results[panel]
        self.stage.open(self.study.panels[panel], run)
        self.stage.view(self.stage.policies[policy])
        self.stage.jump(result.reached if result else 0)
        self.stage.realised = self.lab.options.realised
        self.lab.panel, self.lab.policy = panel, policy
        self.experimenting = False

    def close(self) -> None:
        self.stage.close()
        self.lab.close()
