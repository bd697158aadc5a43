"""Everything that the Experiment shows at one instant. Each panel is a function of this."""

from dataclasses import dataclass, replace
from functools import cached_property

from engine.bandits import Table
from engine.experiment import Result
from engine.scenario import Scenario
from engine.study import PLOTS, PlotOptions, Study
from engine.theory import Theory

_MOST_STATES_DRAWN = 100
_APPLIES_TO = {
    "realised": ("regret", "distribution"),
    "interval": ("regret", "reward", "best-arm", "pulls", "competitive"),
    "band": ("regret",),
    "singles": ("regret",),
    "theory": ("regret",),
    "log_x": ("regret", "reward", "best-arm", "pulls", "competitive", "distribution"),
    "log_y": ("regret", "pulls"),
}


@dataclass(frozen=True, eq=False)
class Findings:
    study: Study
    results: tuple[Result | None, ...]
    theories: tuple[Theory, ...]
    wanted: PlotOptions
    panel: int = 0
    policy: int = 0
    """The one that others are compared with, and whose runs the buttons open."""

    @property
    def scenario(self) -> Scenario:
        return self.study.panels[self.panel]

    @cached_property
    def plots(self) -> tuple[str, ...]:
        """Those that have something to show."""
        bandits = [panel.bandit for panel in self.study.panels]
        useful = {
            "competitive": any(player.policy.candidate_words for player in self.scenario.players),
            "functions": all(
                isinstance(b, Table) and b.states <= _MOST_STATES_DRAWN for b in bandits
            ),
        }
        return tuple(plot for plot in PLOTS if useful.get(plot, True))

    @property
    def show(self) -> str:
        return self.wanted.show if self.wanted.show in self.plots else PLOTS[0]

    def offers(self, option: str) -> bool:
        return self.show in _APPLIES_TO.get(option, PLOTS)

    @cached_property
    def options(self) -> PlotOptions:
        """The wanted options, less those that mean nothing for the plot in view."""
        wanted = self.wanted
        return replace(
            wanted,
            show=self.show,
            spread=wanted.spread if self.offers(wanted.spread) else "none",
            singles=wanted.singles and self.offers("singles"),
            theory=wanted.theory and self.offers("theory"),
            log_x=wanted.log_x and self.offers("log_x"),
            log_y=wanted.log_y and self.offers("log_y"),
        )

    @property
    def regret_name(self) -> str:
        return "realised regret" if self.wanted.realised else "pseudo-regret"

    def is_like(self, other: "Findings | None") -> bool:
        return (
            other is not None
            and self.study is other.study
            and all(
                mine is theirs for mine, theirs in zip(self.results, other.results, strict=True)
            )
            and len(self.theories) == len(other.theories)
            and (self.wanted, self.panel, self.policy) == (other.wanted, other.panel, other.policy)
        )
