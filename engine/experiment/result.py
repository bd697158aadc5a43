"""What an experiment has found, as numpy arrays."""

import math
from dataclasses import dataclass

import numpy as np

from ..core.arrays import Floats, Ints
from ..simulation.scenario import Scenario


@dataclass(frozen=True)
class Measure:
    """One quantity at each of `Result.rounds`, which is the last axis of `mean` and `se`."""

    mean: Floats
    se: Floats
    """The standard error of the mean; NaN with one run."""
    runs: int

    def interval(self) -> tuple[Floats, Floats]:
        """The 95% confidence interval of the mean."""
        half_width = t_95(self.runs) * self.se
        return self.mean - half_width, self.mean + half_width


@dataclass(frozen=True)
class Regret(Measure):
    singles: Floats
    """The curves of the first runs, (rounds, runs)."""
    final: Floats
    """Every run's regret at the last round reached, (runs,)."""

    def band(self, rows: Ints) -> tuple[Floats, Floats]:
        """The 5% and 95% quantiles of `singles`, at those indices of `Result.rounds`."""
        low, high = np.quantile(self.singles[rows], (0.05, 0.95), axis=1)
        return low, high

    def notable_runs(self) -> dict[str, int]:
        """The runs with the least, the median and the most final regret, counted from 1."""
        order = np.argsort(self.final, kind="stable") + 1
        return {
            "best": int(order[0]),
            "median": int(order[(len(order) - 1) // 2]),
            "worst": int(order[-1]),
        }

    def minus(self, other: "Regret") -> tuple[float, float]:
        """The mean difference at the last round and its standard error, pairing run with run."""
        differences = self.final - other.final
        if self.runs == 1:
            return float(differences[0]), math.nan
        spread = (differences - differences[0]).std(ddof=1)
        return float(differences.mean()), float(spread / math.sqrt(self.runs))


@dataclass(frozen=True)
class PolicyResult:
    name: str
    regret: Regret
    realised_regret: Regret
    reward: Measure
    """Per round, over the rounds since the one before in `Result.rounds`."""
    best_arm: Measure
    """The share of those rounds' pulls that went to a best arm."""
    average_reward: Measure
    """Per round, over all the rounds so far."""
    pulls: Measure
    """(arms, rounds)"""
    candidate: Measure
    """The share of runs in which the arm was a candidate in that round, (arms, rounds)."""

    def regret_of_kind(self, realised: bool) -> Regret:
        return self.realised_regret if realised else self.regret


@dataclass(frozen=True)
class Result:
    scenario: Scenario
    rounds: Ints
    """The rounds measured so far: at most about 1,100, ending with the last one reached."""
    policies: tuple[PolicyResult, ...]

    @property
    def reached(self) -> int:
        return int(self.rounds[-1])

    def __getitem__(self, name: str) -> PolicyResult:
        return dict(zip(self.scenario.names, self.policies, strict=True))[name]


def t_95(runs: int) -> float:
    """The half-width of a 95% confidence interval in standard errors, by Student's t."""
    from scipy.special import stdtrit  # slow to import

    return float(stdtrit(runs - 1, 0.975)) if runs > 1 else math.nan
